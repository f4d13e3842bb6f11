package frame

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// The operands of SI_INIT_STACK.
const (
	initTemporary = iota
	initWaveOffset
	initFlatBase
	initTable
	initResource
)

// The arguments of s_setreg that name all of FLAT_SCR_LO and FLAT_SCR_HI.
const setFlatScratchLo, setFlatScratchHi = 20 | 31<<11, 21 | 31<<11

func (p *Pass) startEntryPoint() {
	f := p.f
	if in := p.initStack; in != nil {
		p.insert(f.Before(in), func(b *mir.Builder) {
			if f.Target.Has(target.FlatScratch) || p.usesFlat || p.calls || len(p.exits) > 0 {
				p.initFlatScratch(b, in)
			}
			if !f.Target.Has(target.FlatScratch) {
				p.initResource(b, in)
			}
		})
		in.Remove()
	}
	start := f.At(f.Blocks[0], f.Blocks[0].First)
	start.Pos = f.Pos
	p.insert(start, p.startStack)
	p.insert(start, p.holdInputs)
}

// startStack points s32 past a frame that starts at 0, if anything needs it.
func (p *Pass) startStack(b *mir.Builder) {
	if p.movesStackPointer() {
		b.Machine(isa.S_MOV_B32, mir.Def(mir.StackPointer), mir.Imm(p.size*p.scale))
	}
}

func halves(r mir.Reg) (low, high mir.Reg) { return r.Part(0, 1), r.Part(1, 1) }

func addWaveOffset(b *mir.Builder, dst, src mir.Reg, init *mir.Instr) {
	b.Machine(isa.S_ADD_U32, mir.Def(dst.Part(0, 1)), mir.Use(src.Part(0, 1)), init.Ops[initWaveOffset])
	b.Machine(isa.S_ADDC_U32, mir.Def(dst.Part(1, 1)), mir.Use(src.Part(1, 1)), mir.Imm(0))
}

// initFlatScratch points FLAT_SCRATCH at the wave's own part of the scratch memory.
func (p *Pass) initFlatScratch(b *mir.Builder, init *mir.Instr) {
	t, temporary, base := p.f.Target, init.Reg(initTemporary), init.Reg(initFlatBase)
	low, high := halves(temporary)
	if t.OS == target.PAL && t.Has(target.FlatScratch) {
		base = temporary
		p.loadFromTable(b, isa.S_LOAD_DWORDX2_IMM, base, init)
		b.Machine(isa.S_AND_B32, mir.Def(high), mir.Use(high), mir.Imm(0xffff))
	}
	switch {
	case base == 0:
	case t.Has(target.GFX10Insts):
		addWaveOffset(b, temporary, base, init)
		b.Machine(isa.S_SETREG_B32, mir.Use(low), mir.Imm(setFlatScratchLo))
		b.Machine(isa.S_SETREG_B32, mir.Use(high), mir.Imm(setFlatScratchHi))
	case t.Has(target.GFX9Insts):
		addWaveOffset(b, mir.FlatScratch, base, init)
	default:
		// Here FLAT_SCRATCH is the size of a lane's stack, and then the wave's offset in units of 256 bytes.
		offset, size := halves(base)
		b.Machine(isa.S_MOV_B32, mir.Def(mir.FlatScratch.Part(0, 1)), mir.Use(size))
		b.Machine(isa.S_ADD_I32, mir.Def(low), mir.Use(offset), init.Ops[initWaveOffset])
		b.Machine(isa.S_LSHR_B32, mir.Def(mir.FlatScratch.Part(1, 1)), mir.Use(low), mir.Imm(8))
	}
}

// initResource makes the buffer resource of the wave's stack, from what the runtime provides.
func (p *Pass) initResource(b *mir.Builder, init *mir.Instr) {
	f, resource := p.f, p.f.Spare.Resource
	word := func(i int) mir.Operand { return mir.Def(resource.Part(i, 1)) }
	switch given := init.Reg(initResource); {
	case given == resource:
	case given.Dwords() == 2:
		// Mesa gives a compute shader the address of the stack, and the others where to find it.
		if base := mir.Def(resource.Part(0, 2)); f.ABI.CallConv == ir.AMDGPUCS {
			b.Machine(isa.S_MOV_B64, base, mir.Use(given))
		} else {
			b.Machine(isa.S_LOAD_DWORDX2_IMM, base, mir.Use(given))
		}
		b.Machine(isa.S_MOV_B32, word(2), mir.Imm(-1))
		b.Machine(isa.S_MOV_B32, word(3), mir.Imm(resourceFlags(f.Target)))
	case given != 0:
		for i := range 4 {
			b.Machine(isa.S_MOV_B32, word(i), mir.Use(given.Part(i, 1)))
		}
	case f.Target.OS == target.PAL:
		p.loadFromTable(b, isa.S_LOAD_DWORDX4_IMM, resource, init)
		if f.Target.WaveSize == 32 {
			// The driver's resource has the index stride of 64 lanes.
			b.Machine(isa.S_BITSET0_B32, word(3), mir.Imm(21), mir.Use(word(3).Reg))
		}
	default:
		for i, name := range [...]string{"SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"} {
			b.Machine(isa.S_MOV_B32, word(i), mir.Indexed(mir.KindSymbol, f.Intern(name), 0))
		}
		b.Machine(isa.S_MOV_B32, word(2), mir.Imm(-1))
		b.Machine(isa.S_MOV_B32, word(3), mir.Imm(resourceFlags(f.Target)))
	}
	addWaveOffset(b, resource, resource, init)
}

// resourceFlags returns the last dword of a resource that interleaves the dwords of a wave's lanes.
func resourceFlags(t *target.Target) int64 {
	const addLaneID, strideShift = 1 << 23, 21
	flags := int64(addLaneID | (1+t.MaskDwords())<<strideShift)
	const elementOfFourBytes, dataFormat = 1 << 19, 0xf000
	const float32Format, resourceLevel, rawBounds = 22 << 12, 1 << 24, 3 << 28
	switch {
	case t.Has(target.GFX11Insts):
		return flags | float32Format | rawBounds
	case t.Has(target.GFX10Insts):
		return flags | float32Format | resourceLevel | rawBounds
	case t.Has(target.GFX9Insts):
		return flags
	case t.Has(target.GFX8Insts):
		return flags | elementOfFourBytes
	}
	return flags | elementOfFourBytes | dataFormat
}

// loadFromTable loads the scratch entry of PAL's global table, which lies in the same 4 GB as the code.
func (p *Pass) loadFromTable(b *mir.Builder, op isa.Op, dst mir.Reg, init *mir.Instr) {
	address := dst.Part(0, 2)
	b.Machine(isa.S_GETPC_B64, mir.Def(address))
	b.Machine(isa.S_MOV_B32, mir.Def(address.Part(0, 1)), init.Ops[initTable])
	load := b.Machine(op, mir.Def(dst), mir.Use(address))
	if p.f.ABI.CallConv == ir.AMDGPUCS {
		load.Set(isa.Offset, 16/p.f.Target.SMEMOffsetUnit())
	}
}
