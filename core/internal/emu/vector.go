package emu

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (d *decoder) vectorInstruction(name string) {
	d.class = valu
	switch stem, rest, _ := strings.Cut(name, "_"); {
	case name == "nop":
		d.class, d.run = valu|vectorNop, (*wave).runNothing
	case stem == "mfma", stem == "smfmac", stem == "wmma", stem == "swmmac":
		d.matrixInstruction(stem, rest)
	case strings.HasPrefix(name, "cvt_scalef32_"):
		d.scaledInstruction(strings.TrimPrefix(name, "cvt_scalef32_"))
	case d.laneInstruction(name):
	case name == "mqsad_u32_u8":
		d.wideDifferences()
	case strings.HasPrefix(name, "movrel"):
		d.vectorArithmetic("mov_b32")
		d.relativeMove(name)
	case stem == "s":
		d.scalarArithmetic(rest)
		d.class = valu | trans
		d.outputModifiers()
	case stem == "pk":
		d.packedArithmetic(rest)
	default:
		d.vectorArithmetic(name)
	}
	if d.Dual != nil {
		d.dual = d.m.decode(d.Dual)
		if d.dual.dst.count != 1 || d.dst.count != 1 || !d.dst.isVector() || !d.dual.dst.isVector() {
			d.fail("these instructions cannot be paired")
		}
		d.run, d.uses = (*wave).runDual, append(d.uses, d.dual.uses...)
	}
}

func (d *decoder) vectorArithmetic(name string) {
	d.run = (*wave).runVector
	d.lookup(name, false)
	op := &d.op
	mixed := strings.Contains(name, "_mix")
	if mixed {
		d.mixedTypes()
	}
	if strings.HasPrefix(name, "cmpx") {
		d.class |= cmpx
		d.touch(asm.Exec, d.maskDwords(), writesScalar)
	}
	d.vectorOperands()
	d.outputModifiers()
	d.classify(name)
	switch {
	case mixed:
		d.mixedSelects(name)
	case op.Has(alu.Dot) && op.Dst.Bits == 32:
		d.dotModifiers(name)
	case strings.HasSuffix(d.Mnemonic, "_sdwa"), d.Has("src0_sel"):
		d.subwordSelects()
	default:
		d.halfSelects()
	}
	if op.Has(alu.Accumulates) {
		d.src[op.Sources-1] = d.dst.operand
		d.src[op.Sources-1].field.Signed = false
	}
	if strings.HasPrefix(name, "bitop3") {
		op.Table = uint8(d.Int("bitop3", 0))
	}
	if d.dst.shift != 0 {
		d.class |= partialResult
	}
	d.dataParallel()
}

func (d *decoder) classify(name string) {
	op := &d.op
	switch {
	case op.Has(alu.Transcendental):
		d.class |= trans
	case op.Has(alu.Dot):
		d.class |= dot
	case strings.HasPrefix(name, "div_fmas"):
		d.class |= divFMA
	case name == "accvgpr_read_b32":
		d.class |= accRead
	case name == "accvgpr_write_b32":
		d.class |= accWrite
	}
	if op.Has(alu.SlowMultiply) || op.Dst.Float == fp.F64 || op.Src[0].Float == fp.F64 {
		d.class |= slow
	}
}

// vectorOperands takes the result, the mask written, the sources and the mask read, in that order.
// A mask that the text leaves out is VCC.
func (d *decoder) vectorOperands() {
	op, explicit := &d.op, d.explicitSources()
	if !op.Has(alu.NoResult) {
		d.dst.width = op.ResultBits()
		d.dst.operand = d.vectorRegisters(dwordsOf(d.dst.width), writesVector)
	}
	if op.Has(alu.FlagOut) {
		named := len(d.rest) > explicit+1 || len(d.rest) > explicit && !op.Has(alu.FlagIn)
		if named || !d.is(cmpx) {
			d.maskOut = d.maskOperand(named, writesScalar)
		}
	}
	for i := range explicit {
		t, role := op.Src[i], readsScalar|readsVector
		t.Bits = op.SourceBits(i)
		if op.Has(alu.Dot) && i < 2 {
			t.Float = op.Element[i].Float
		} else if op.Has(alu.Dot) {
			role = readsScalar | readsAddend
		}
		d.src[i] = d.source(t, role)
	}
	if op.Has(alu.FlagIn) {
		d.maskIn = d.maskOperand(len(d.rest) > 0, readsMask)
	}
	switch {
	case op.Has(alu.Accumulates) && op.Has(alu.Dot):
		d.touch(d.dst.reg, int(d.dst.count), readsAddend)
	case op.Has(alu.Accumulates):
		d.touch(d.dst.reg, int(d.dst.count), readsVector)
	}
}

func (d *decoder) maskOperand(named bool, role role) operand {
	switch {
	case !named:
		d.touch(asm.VCC, d.maskDwords(), role)
		return operand{reg: asm.VCC, count: uint8(d.maskDwords())}
	case role == readsMask:
		return d.scalarSource(alu.Type{Bits: uint(d.m.lanes)}, role)
	}
	return d.scalarRegisters(d.maskDwords(), role)
}

func (d *decoder) outputModifiers() {
	d.op.Clamp = d.Has("clamp")
	d.op.Scale = int(d.Int("mul", 1)/2 - d.Int("div", 1)/2)
}

// halfSelects applies op_sel and byte_sel, and settles what a narrow result does to the rest of its register.
func (d *decoder) halfSelects() {
	selects, length := d.bitList("op_sel", 0)
	explicit := d.explicitSources()
	for i := range explicit {
		if selects>>i&1 != 0 {
			d.src[i].selectField(16, 16)
		}
	}
	if d.op.SourceBits(0) == 8 && d.Has("byte_sel") {
		d.src[0].selectField(uint(d.Int("byte_sel", 0)&3)*8, 8)
	}
	high := d.dst.shift != 0 || length > explicit && selects>>(length-1) != 0
	switch {
	case d.op.Has(alu.NoResult):
	case d.dst.width == 8:
		d.dst.insert((selects>>2|uint(d.Int("byte_sel", 0)))&3*8, 8)
	case d.dst.width == 16 && high:
		d.dst.insert(16, 16)
	case d.dst.width == 16 && d.keepsHighHalf():
		d.dst.insert(0, 16)
	}
}

// keepsHighHalf is false up to gfx8. On gfx9 it holds of the instructions that have op_sel.
func (d *decoder) keepsHighHalf() bool {
	return d.has(target.GFX10Insts) ||
		d.has(target.OpSel) && d.op.Has(alu.KeepsHighHalf) && !strings.Contains(d.Mnemonic, "legacy")
}

// subwordSelects applies the modifiers of SDWA.
func (d *decoder) subwordSelects() {
	d.src[0].selectField(d.subword("src0_sel"))
	d.src[1].selectField(d.subword("src1_sel"))
	shift, width := d.subword("dst_sel")
	d.dst.insert(shift, width)
	switch unused, _ := d.Modifier("dst_unused"); unused {
	case "UNUSED_SEXT":
		d.dst.field.Signed, d.dst.keep = true, 0
	case "UNUSED_PAD":
		d.dst.keep = 0
	}
}

func (d *decoder) subword(modifier string) (shift, width uint) {
	switch text, _ := d.Modifier(modifier); text {
	case "BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3":
		return uint(text[5]-'0') * 8, 8
	case "WORD_0", "WORD_1":
		return uint(text[5]-'0') * 16, 16
	case "DWORD", "":
	default:
		d.fail("unknown %s %s", modifier, text)
	}
	return 0, 32
}

// mixedTypes makes the sources that op_sel_hi marks f16; the others are f32.
func (d *decoder) mixedTypes() {
	d.op.Table = alu.MixedPrecision
	halves, _ := d.bitList("op_sel_hi", 0)
	for i := range d.op.Src {
		if halves>>i&1 != 0 {
			d.op.Src[i] = alu.Type{Bits: 16, Float: fp.F16}
		}
	}
}

func (d *decoder) mixedSelects(name string) {
	selects, _ := d.bitList("op_sel", 0)
	for i := range d.src {
		if selects>>i&1 != 0 && d.op.Src[i].Bits == 16 {
			d.src[i].selectField(16, 16)
		}
	}
	if strings.Contains(name, "mixhi") {
		d.dst.insert(16, 16)
	} else if d.dst.width == 16 {
		d.dst.insert(0, 16)
	}
}

// dotModifiers applies the packed modifiers to a dot product. For "iu" types neg_lo means signed.
func (d *decoder) dotModifiers(name string) {
	low, _ := d.bitList("neg_lo", 0)
	high, _ := d.bitList("neg_hi", 0)
	for i := range 2 {
		switch {
		case strings.Contains(name, "_iu"):
			d.op.Element[i].Signed = low>>i&1 != 0
		case d.op.Element[i].Bits == 16 && d.op.Element[i].Float != nil:
			d.src[i].flip |= uint64(low>>i&1<<15 | high>>i&1<<31)
		}
	}
	if d.op.Dst.Float != nil {
		d.src[2].flip |= uint64(low >> 2 & 1 << 31)
		d.src[2].clear |= uint64(high >> 2 & 1 << 31)
	}
	if d.op.Element[0].Bits == 16 && (d.Has("op_sel") || d.Has("op_sel_hi")) {
		d.high, d.run = new(d.src), (*wave).runSelectedDot
		selects, _ := d.bitList("op_sel", 0)
		highSelects, _ := d.bitList("op_sel_hi", 3)
		for i := range 2 {
			d.src[i].selectField(selects>>i&1*16, 16)
			d.high[i].selectField(highSelects>>i&1*16, 16)
			d.high[i].flip >>= 16
		}
	}
}

func (d *decoder) packedArithmetic(name string) {
	d.run = (*wave).runPacked
	d.lookup(name, false)
	op := &d.op
	width := op.Dst.Bits
	if op.Has(alu.FlagIn|alu.FlagOut) || width > 32 {
		d.notEmulated()
	}
	explicit := d.explicitSources()
	if name == "mov_b32" {
		explicit = 2
	}
	d.dst = destination{operand: d.vectorRegisters(dwordsOf(2*width), writesVector), width: 2 * width}
	for i := range explicit {
		d.src[i] = d.packedSource(alu.Type{Bits: width, Float: op.Src[i].Float})
	}
	if op.Has(alu.Accumulates) {
		d.src[explicit] = d.dst.operand
		d.touch(d.dst.reg, int(d.dst.count), readsVector)
	}
	d.high = new(d.src)
	d.selectHalves(&d.src, "op_sel", 0, "neg_lo")
	d.selectHalves(d.high, "op_sel_hi", 7, "neg_hi")
	if name == "mov_b32" {
		d.high[0] = d.src[1]
	}
	d.outputModifiers()
	d.dataParallel()
}

// packedSource takes a pair of elements. A constant fills no more than its own 32 bits.
func (d *decoder) packedSource(element alu.Type) operand {
	if len(d.rest) > 0 && d.rest[0].Kind == asm.Register {
		element.Bits *= 2
	}
	return d.source(element, readsScalar|readsVector)
}

func (d *decoder) selectHalves(sources *[3]operand, selectName string, otherwise uint, negateName string) {
	selects, length := d.bitList(selectName, otherwise)
	selects |= otherwise >> length << length
	negated, _ := d.bitList(negateName, 0)
	width := d.op.Dst.Bits
	for i := range sources {
		sources[i].selectField(selects>>i&1*width, width)
		sources[i].flip = uint64(negated>>i&1) << (width - 1)
	}
}

// compute evaluates an operation on a set of sources. It returns the lanes that are to be written,
// which DPP may make fewer than EXEC, and the mask that the operation gives.
func (w *wave) compute(in *inst, sources *[3]operand, result *alu.Lanes) (exec, flags uint64) {
	exec = w.exec()
	for i := range in.op.Sources {
		w.fetchRaw(&sources[i], &w.sources[i])
		if i == 0 && in.shuffle != nil {
			exec = w.shuffleLanes(in.shuffle, &w.sources[0], exec)
		}
		w.applyModifiers(&sources[i], &w.sources[i])
	}
	return exec, in.op.Apply(w.env(), result, &w.sources, exec, w.raw(&in.maskIn, 0))
}

func (w *wave) runVector(in *inst) {
	exec, flags := w.compute(in, &in.src, &w.results[0])
	if in.dst.count != 0 {
		w.store(&in.dst, &w.results[0], exec)
	}
	w.setScalar(&in.maskOut, flags)
	if in.is(cmpx) {
		w.setMask(asm.Exec, flags)
	}
}

// runDual reads the sources of both halves of a VOPD pair before it writes either result.
func (w *wave) runDual(in *inst) {
	exec, _ := w.compute(in, &in.src, &w.results[0])
	w.compute(in.dual, &in.dual.src, &w.results[1])
	w.store(&in.dst, &w.results[0], exec)
	w.store(&in.dual.dst, &w.results[1], exec)
}

func (w *wave) runPacked(in *inst) {
	low, high, width := &w.results[0], &w.results[1], in.op.Dst.Bits
	exec, _ := w.compute(in, &in.src, low)
	w.compute(in, in.high, high)
	for lane := range w.lanes {
		low[lane] = low[lane]&(1<<width-1) | high[lane]<<width
	}
	w.store(&in.dst, low, exec)
}

// runSelectedDot runs a dot product whose vectors are put together from selected halves.
func (w *wave) runSelectedDot(in *inst) {
	for lane := range w.lanes {
		for i := range 2 {
			x := w.raw(&in.src[i], lane)
			w.sources[i][lane] = in.src[i].modify(x)&0xffff | in.high[i].modify(x)<<16
		}
		w.sources[2][lane] = in.src[2].modify(w.raw(&in.src[2], lane))
	}
	in.op.Apply(w.env(), &w.results[0], &w.sources, w.exec(), 0)
	w.store(&in.dst, &w.results[0], w.exec())
}

// wideDifferences decodes v_mqsad_u32_u8, which is v_msad_u8 at four byte offsets into its first source.
func (d *decoder) wideDifferences() {
	d.run = (*wave).runWideDifferences
	d.lookup("msad_u8", false)
	d.dst = destination{operand: d.vectorRegisters(4, writesVector), width: 32}
	d.src[0], d.src[1] = d.source(doubleWord, readsScalar|readsVector), d.source(word, readsScalar|readsVector)
	d.src[2] = d.vectorRegisters(4, readsVector)
	d.outputModifiers()
}

func (w *wave) runWideDifferences(in *inst) {
	sources, dst := in.src, in.dst
	sources[2].count, dst.count = 1, 1
	for range 4 {
		exec, _ := w.compute(in, &sources, &w.results[0])
		w.store(&dst, &w.results[0], exec)
		sources[0].shift += 8
		sources[2].reg++
		dst.reg++
	}
}
