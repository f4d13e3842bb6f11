// Package emit prints assembly as llc lays it out and llvm-mc accepts it.
//
// Print turns one finished function into text, and may run for several at once. Module then adds up
// resources over the call graph and puts the texts among their symbols, descriptors, data and metadata.
// Where llc leaves totals to the assembler as expressions, Module writes the numbers.
package emit

import (
	"bytes"
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/codesize"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Code is a printed function.
type Code struct {
	Name   string
	Kernel bool
	// CodeBytes and LDSBytes are the function's own. Module sets the other figures, which include callees.
	CodeBytes, LDSBytes int
	// SGPRs includes VCC and the other special registers. ScratchBytes is per lane.
	VGPRs, AGPRs, SGPRs, ScratchBytes int
	// Occupancy is in waves per SIMD, and 0 for a function that is only called.
	// WorkgroupSize is a permitted size at which it holds.
	Occupancy, WorkgroupSize int
	// PaddingVGPRs are claimed but not used, to keep the occupancy down to what the function asks for.
	PaddingVGPRs int
	// LowerBound is set if the function reaches a callee that is not known.
	LowerBound bool
	// FirstLine and LastLine bound the function in the module, and BodyLine follows its label.
	FirstLine, LastLine, BodyLine int
	// Origins gives the place in the input of each line from BodyLine on, if reasons were asked for.
	Origins []diag.Pos

	number     int
	body       []byte
	instrLines []int32
	ir         *ir.Function
	target     *target.Target
	abi        mir.ABI
	usage      mir.Usage
	total      totals
}

// LineOf returns the line of the instruction with an ID, or 0 if it has none.
func (c *Code) LineOf(id int32) int {
	if int(id) >= len(c.instrLines) || c.instrLines[id] == 0 {
		return 0
	}
	return c.BodyLine + int(c.instrLines[id]) - 1
}

// Printer prints functions. Its zero value is ready, and it keeps its buffers from one to the next.
type Printer struct {
	text
	f         *mir.Func
	t         *target.Target
	code      *Code
	labels    []int32 // by block ID: its place in the layout
	isLabel   []bool
	names     []string // by opcode: the mnemonic on namesOf
	namesOf   *target.Target
	private   map[string]bool // the private symbols of privateOf
	privateOf *ir.Module
	// pcBase is the code offset that the last s_getpc_b64 gave.
	pcBase int
}

// Print prints one function with a new Printer.
func Print(f *mir.Func, number int) *Code { return new(Printer).Print(f, number) }

// Print prints a function that has passed every stage. Its number makes its labels unique in the module.
func (p *Printer) Print(f *mir.Func, number int) *Code {
	c := &Code{
		Name: f.Name, Kernel: f.ABI.IsKernel(), LDSBytes: f.ABI.LDSSize,
		number: number, ir: f.IR, target: f.Target, abi: f.ABI, usage: f.Usage,
	}
	p.f, p.t, p.code, p.buf = f, f.Target, c, p.buf[:0]
	if p.namesOf == nil || p.namesOf.Set != p.t.Set {
		p.names, p.namesOf = slab.Zeroed(p.names, int(isa.NumOps)), p.t
	}
	if f.Explaining() {
		c.instrLines = make([]int32, f.NumInstrs())
	}
	p.findLabels()
	p.preloadHeader()
	for _, b := range f.Blocks {
		start := len(p.buf)
		p.blockHeader(b)
		p.record(nil, start)
		for in := b.First; in != nil; in = in.Next {
			const usualLine = 128
			p.buf = slab.Room(p.buf, usualLine)
			start = len(p.buf)
			p.instruction(in)
			p.record(in, start)
			c.CodeBytes += codesize.Of(f, in)
		}
	}
	c.body = slices.Clone(p.buf)
	return c
}

// record notes where the lines written since start came from.
func (p *Printer) record(in *mir.Instr, start int) {
	c := p.code
	if c.instrLines == nil || start == len(p.buf) {
		return
	}
	var pos diag.Pos
	if in != nil {
		pos, c.instrLines[in.ID] = in.Pos, int32(len(c.Origins)+1)
	}
	for range bytes.Count(p.buf[start:], []byte{'\n'}) {
		c.Origins = append(c.Origins, pos)
	}
}

func (p *Printer) findLabels() {
	p.labels = slab.Zeroed(p.labels, p.f.NumBlocks())
	p.isLabel = slab.Zeroed(p.isLabel, p.f.NumBlocks())
	for i, b := range p.f.Blocks {
		p.labels[b.ID] = int32(i)
		for in := b.First; in != nil; in = in.Next {
			if in.Op.Has(isa.Branch) {
				p.isLabel[in.Ops[0].Imm] = true
			}
		}
	}
}

func (p *Printer) label(id int64) {
	p.put(".LBB")
	p.dec(int64(p.code.number))
	p.char('_')
	p.dec(int64(p.labels[id]))
}

func (p *Printer) blockHeader(b *mir.Block) {
	if p.isLabel[b.ID] {
		p.label(int64(b.ID))
	} else {
		p.put("; %bb.")
		p.dec(int64(p.labels[b.ID]))
	}
	p.char(':')
	if b.Name == "" || isDigit(b.Name[0]) {
		p.char('\n')
	} else {
		p.comment("%", b.Name)
	}
}

// preloadHeader writes the 256 bytes that firmware skips if it preloads kernel arguments. Older
// firmware runs them, so they load the same registers.
func (p *Printer) preloadHeader() {
	abi := &p.f.ABI
	if abi.PreloadDwords == 0 {
		return
	}
	for i := range abi.PreloadDwords {
		p.put("\ts_load_dword ")
		p.register(mir.SGPRs(abi.UserSGPRs-abi.PreloadDwords+i, 1))
		p.put(", ")
		p.register(abi.KernargPtr)
		p.put(", ")
		p.hex(uint64(4 * i))
		p.char('\n')
	}
	p.put("\ts_waitcnt lgkmcnt(0)\n\ts_branch ")
	p.label(int64(p.f.Blocks[0].ID))
	p.put("\n\t.p2align\t8\n")
	p.isLabel[p.f.Blocks[0].ID] = true
	p.code.CodeBytes = 256
	p.record(nil, 0)
}
