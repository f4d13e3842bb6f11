package emu

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
)

func (d *decoder) scalarInstruction(name string) {
	switch {
	case strings.Contains(name, "load_"), strings.HasPrefix(name, "store_"):
		d.scalarMemory(name)
	case d.waitInstruction(name), d.controlInstruction(name):
	case strings.Contains(name, "_saveexec"), strings.Contains(name, "_wrexec"):
		d.execUpdate(name)
	case strings.HasPrefix(name, "movrel"):
		d.scalarArithmetic("mov" + name[strings.IndexByte(name, '_'):])
		d.relativeMove(name)
	default:
		d.scalarArithmetic(name)
	}
}

func (d *decoder) lookup(name string, scalar bool) {
	var ok bool
	if d.op, ok = alu.Lookup(name, scalar, d.m.target); !ok {
		d.notEmulated()
	}
}

// explicitSources returns how many sources the operation's assembly names.
func (d *decoder) explicitSources() int {
	if d.op.Has(alu.Accumulates) {
		return d.op.Sources - 1
	}
	return d.op.Sources
}

func (d *decoder) scalarArithmetic(name string) {
	d.class, d.run = salu, (*wave).runScalar
	d.lookup(name, true)
	if !d.op.Has(alu.NoResult) {
		d.dst.width = d.op.ResultBits()
		d.dst.operand = d.scalarRegisters(dwordsOf(d.dst.width), writesScalar)
	}
	for i := range d.explicitSources() {
		d.src[i] = d.scalarSource(d.op.Src[i], readsScalar)
	}
	if d.op.Has(alu.Accumulates) {
		d.src[d.op.Sources-1] = d.dst.operand
		d.touch(d.dst.reg, int(d.dst.count), readsScalar)
	}
	if strings.HasPrefix(name, "cvt_hi") {
		d.src[0].selectField(16, 16)
	}
}

func (w *wave) runScalar(in *inst) { w.setScalar(&in.dst.operand, w.evaluateScalar(in)) }

// evaluateScalar returns the result of an operation on scalar sources, and sets SCC if it should.
func (w *wave) evaluateScalar(in *inst) uint64 {
	for i := range in.op.Sources {
		w.sources[i][0] = w.scalar(&in.src[i])
	}
	var scc uint64
	if in.op.Has(alu.FlagIn) {
		scc = uint64(w.s[asm.SCC])
	}
	scc = in.op.Apply(w.env(), &w.results[0], &w.sources, 1, scc)
	if in.op.Has(alu.FlagOut) {
		w.s[asm.SCC] = uint32(scc)
	}
	return w.results[0][0] & (1<<in.dst.width - 1)
}

// execUpdate decodes the instructions that combine a source with EXEC, and keep its old or new value.
func (d *decoder) execUpdate(name string) {
	d.class, d.run = salu, (*wave).runSaveExec
	if strings.Contains(name, "_wrexec") {
		d.run = (*wave).runWriteExec
	}
	d.lookup(name[:strings.IndexByte(name, '_')]+name[strings.LastIndexByte(name, '_'):], true)
	dwords := dwordsOf(d.op.Dst.Bits)
	d.dst = destination{operand: d.scalarRegisters(dwords, writesScalar), width: d.op.Dst.Bits}
	d.src[0] = d.scalarSource(d.op.Dst, readsScalar)
	d.src[1] = operand{reg: asm.Exec, count: uint8(dwords)}
	d.touch(asm.Exec, dwords, readsScalar|writesScalar)
}

func (w *wave) runSaveExec(in *inst) {
	exec := &in.src[1]
	before := w.scalar(exec)
	w.setScalar(exec, w.evaluateScalar(in))
	w.setScalar(&in.dst.operand, before)
}

func (w *wave) runWriteExec(in *inst) {
	after := w.evaluateScalar(in)
	w.setScalar(&in.src[1], after)
	w.setScalar(&in.dst.operand, after)
}
