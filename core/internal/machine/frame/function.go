package frame

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// saves lists what a function has to give back as it found it. SGPRs are kept in the lanes of VGPRs,
// the holders. Those and the VGPRs of whole-wave code are saved with all lanes on, as the caller may have
// values in the lanes that are off. In a whole-wave function every VGPR that changes is a holder, except
// those of the result, which are the vectors and are given back in the lanes that were off.
type saves struct {
	all                       mir.UnitSet
	scalars, vectors, holders []mir.Reg
	// area holds the holders and then the vectors.
	area mir.Operand
}

func (p *Pass) chooseSaves() {
	f, s := p.f, &p.saves
	callerSaved := f.CallerSaved(f.ABI.CallConv)
	if !f.ABI.IsChain() {
		callerSaved.Remove(mir.ReturnAddress)
		p.base = mir.StackPointer
	}
	s.all = p.written
	s.all.Union(&p.clobbered)
	if p.realigns() {
		s.all.Add(f.Spare.Base)
	}
	if p.base != 0 && p.movesStackPointer() {
		p.base = mir.FramePointer
		s.all.Add(mir.FramePointer)
	}
	changed, results := s.all, mir.UnitSet{}
	s.all.Subtract(&callerSaved)
	s.all.Remove(mir.StackPointer)
	for _, exit := range p.exits {
		for _, o := range exit.Ops {
			if o.Reg != 0 && o.IsImplicit() && o.Reg.Unit() >= mir.FirstVGPR {
				results.Add(o.Reg)
			}
		}
	}
	s.all.Subtract(&results)
	if changed.Subtract(&results); len(p.exits) == 0 {
		s.all, changed = mir.UnitSet{}, mir.UnitSet{}
	}
	s.scalars = appendUnits(s.scalars[:0], &s.all, mir.FirstSGPR, mir.Unit(f.Target.AddressableSGPRs()))
	lanes := f.Spare.LanesUsed + len(s.scalars)
	s.holders = append(s.holders[:0], f.Spare.Lanes[:(lanes+f.Target.WaveSize-1)/f.Target.WaveSize]...)
	wholeWave := f.Spare.WholeWave
	s.holders = appendUnits(s.holders, &p.written, wholeWave.Unit(), wholeWave.Unit()+mir.Unit(wholeWave.Dwords()))
	for _, r := range s.holders {
		s.all.Remove(r)
		changed.Remove(r)
	}
	if f.ABI.CallConv == ir.AMDGPUGfxWholeWave {
		s.holders = appendUnits(s.holders, &changed, mir.FirstVGPR, mir.FirstAGPR)
		s.vectors = appendUnits(s.vectors[:0], &results, mir.FirstVGPR, mir.FirstAGPR)
	} else {
		s.vectors = appendUnits(s.vectors[:0], &s.all, mir.FirstVGPR, mir.NumUnits)
	}
	for _, r := range s.holders {
		s.all.Add(r)
	}
	if n := len(s.holders) + len(s.vectors); n > 0 {
		s.area = f.NewFrameObject(mir.FrameObject{Kind: mir.IncomingArgument, Offset: uint32(p.argumentBytes()), Size: 4 * uint32(n), Align: 4})
	}
}

func appendUnits(list []mir.Reg, set *mir.UnitSet, first, end mir.Unit) []mir.Reg {
	for u := first; u < end; u++ {
		if set.Has(u) {
			list = append(list, mir.Physical(u, 1))
		}
	}
	return list
}

// insert runs code that adds to a prologue or an epilogue, and takes note of the new instructions. Their
// frame operands are relative to the incoming stack pointer, which s32 then holds.
func (p *Pass) insert(b mir.Builder, code func(*mir.Builder)) {
	prev, base := b.Previous(), mir.StackPointer
	if p.f.ABI.StartsStack() {
		base = 0
	}
	code(&b)
	for in := b.Block.Following(prev); in != b.Next; in = in.Next {
		if i := frameOperand(in); i >= 0 {
			p.foldAddress(in, i, base, false)
		}
	}
	for in := b.Block.Following(prev); in != b.Next; in = in.Next {
		in.Flags |= mir.FrameSetup
		p.note(in)
	}
}

func (p *Pass) addPrologueAndEpilogues() {
	f := p.f
	start := f.At(f.Blocks[0], f.Blocks[0].First)
	start.Pos = f.Pos
	if f.ABI.IsChain() && f.Spare.Resource != 0 {
		// That is where the resource is at both ends, wherever it is in between.
		f.Spare.Resource = mir.ChainResource
	}
	p.insert(start, p.prologue)
	for _, exit := range p.exits {
		p.insert(f.Before(exit), p.epilogue)
	}
}

func (p *Pass) prologue(b *mir.Builder) {
	sp, fp := mir.StackPointer, mir.FramePointer
	p.transferHolders(b, mir.Use)
	p.holdInputs(b)
	for i, r := range p.saves.scalars {
		holder, lane := p.lane(i)
		b.Machine(isa.V_WRITELANE_B32, mir.Def(holder), mir.Use(r), lane, mir.Use(holder))
	}
	p.transferVectors(b, mir.Use)
	switch {
	case p.base == 0:
		p.startStack(b)
		return
	case p.realigns():
		b.Machine(isa.S_MOV_B32, mir.Def(p.f.Spare.Base), mir.Use(sp))
		b.Machine(isa.S_ADD_I32, mir.Def(fp), mir.Use(sp), mir.Imm((p.align-1)*p.scale))
		b.Machine(isa.S_AND_B32, mir.Def(fp), mir.Use(fp), mir.Imm(-p.align*p.scale))
	case p.movesStackPointer():
		b.Machine(isa.S_MOV_B32, mir.Def(fp), mir.Use(sp))
	default:
		return
	}
	b.Machine(isa.S_ADD_I32, mir.Def(sp), mir.Use(sp), mir.Imm(p.size*p.scale))
}

func (p *Pass) epilogue(b *mir.Builder) {
	if p.base != 0 && p.movesStackPointer() {
		b.Machine(isa.S_MOV_B32, mir.Def(mir.StackPointer), mir.Use(p.incomingBase()))
	}
	p.transferVectors(b, mir.Def)
	for i, r := range p.saves.scalars {
		holder, lane := p.lane(i)
		b.Machine(isa.V_READLANE_B32, mir.Def(r), mir.Use(holder), lane)
	}
	p.transferHolders(b, mir.Def)
}

// incomingBase returns the register that holds the incoming stack pointer in the body of a function.
func (p *Pass) incomingBase() mir.Reg {
	if p.realigns() {
		return p.f.Spare.Base
	}
	return p.base
}

func (p *Pass) lane(scalar int) (mir.Reg, mir.Operand) {
	n, size := p.f.Spare.LanesUsed+scalar, p.f.Target.WaveSize
	return p.saves.holders[n/size], mir.Imm(int64(n % size))
}

func (p *Pass) saveSlot(n int) mir.Operand {
	return mir.Indexed(mir.KindFrame, p.saves.area.Index(), 4*int32(n))
}

// transferHolders stores the holders if as makes uses, and loads them if it makes definitions.
func (p *Pass) transferHolders(b *mir.Builder, as func(mir.Reg) mir.Operand) {
	f := p.f
	if len(p.saves.holders) == 0 {
		return
	}
	// The mask of a chain's next function may be in VCC, which is free at any other start or end.
	saved := f.VCC()
	if f.ABI.IsChain() {
		saved = f.Spare.Mask
	}
	b.Machine(f.MaskOp(isa.S_OR_SAVEEXEC_B32), mir.Def(saved), mir.Imm(-1))
	for i, r := range p.saves.holders {
		b.StackAccess(as(r), p.saveSlot(i))
	}
	b.Machine(f.MaskOp(isa.S_MOV_B32), mir.Def(f.Exec()), mir.Use(saved))
}

func (p *Pass) transferVectors(b *mir.Builder, as func(mir.Reg) mir.Operand) {
	t, vectors := p.f.Target, p.saves.vectors
	inverts := p.f.ABI.CallConv == ir.AMDGPUGfxWholeWave && len(vectors) > 0
	if inverts {
		b.Machine(p.f.MaskOp(isa.S_XOR_SAVEEXEC_B32), mir.Def(p.f.VCC()), mir.Imm(-1))
	}
	for i := 0; i < len(vectors); {
		first, width := vectors[i].Unit(), 1
		wide := t.Has(target.FlatScratch) && (first&1 == 0 || !t.Has(target.AlignedVGPRs))
		for wide && width < 4 && i+width < len(vectors) && vectors[i+width].Unit() == first+mir.Unit(width) {
			width++
		}
		b.StackAccess(as(mir.Physical(first, width)), p.saveSlot(len(p.saves.holders)+i))
		i += width
	}
	if inverts {
		b.Machine(p.f.MaskOp(isa.S_MOV_B32), mir.Def(p.f.Exec()), mir.Use(p.f.VCC()))
	}
}
