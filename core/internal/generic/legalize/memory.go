package legalize

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// accessSizes are the bytes that one instruction may move, the most first.
var accessSizes = [...]int{64, 32, 16, 12, 8, 4, 2, 1}

// pieceSize returns how many bytes of an access, from an offset, the next instruction moves.
func (p *Pass) pieceSize(in *mir.Instr, offset int) int {
	total, align := int(in.Mem.Size), max(1, int(in.Mem.Align))
	if offset != 0 {
		align = min(align, offset&-offset)
	}
	if in.Mem.Ordering != mir.NotAtomic {
		if total > 8 || total&(total-1) != 0 || align < total {
			diag.Fail(in.Pos, "an atomic access must be of 1, 2, 4 or 8 bytes and aligned to its size; this one is of %d, aligned to %d", total, align)
		}
		return total
	}
	for _, size := range accessSizes {
		if size <= total-offset && p.canAccess(in, size, align) {
			return size
		}
	}
	return 1
}

func (p *Pass) canAccess(in *mir.Instr, size, align int) bool {
	space := p.Type(in.Reg(1)).Space()
	if space == target.LocalSpace || space == target.RegionSpace {
		return p.canAccessLDS(space, size, align)
	}
	aligned := align >= min(size, 4)
	if space != target.PrivateSpace && space != target.FlatSpace && aligned && in.Op != isa.G_STORE && in.Mem.IsSimple() {
		return true // it may become a scalar load
	}
	if size > 16 || size == 12 && !p.has(target.Dwordx3) {
		return false
	}
	switch space {
	case target.PrivateSpace:
		return p.canAccessStack(size, align)
	case target.FlatSpace:
		if p.hasMisalignedLDSBug() && size > 4 && align < size {
			return false
		}
		if !p.has(target.ScratchInsts) && p.mayHaveStack() {
			return p.canAccessStack(size, align)
		}
		return aligned || p.allowsUnaligned(target.UnalignedScratch)
	}
	return aligned || p.allowsUnaligned(target.UnalignedBuffer)
}

func (p *Pass) allowsUnaligned(feature target.Feature) bool {
	return p.has(target.UnalignedAccessMode) && p.has(feature)
}

func (p *Pass) hasMisalignedLDSBug() bool {
	return p.has(target.LDSMisalignedBug) && !p.F.Target.CUMode
}

func (p *Pass) mayHaveStack() bool {
	return !p.F.ABI.IsEntry() || len(p.F.Frame) > 0 || p.F.Usage.DynamicStack
}

// canAccessStack keeps an access within one element of a stack whose lanes are interleaved.
func (p *Pass) canAccessStack(size, align int) bool {
	if size > 4 && !p.has(target.FlatScratch) {
		return size <= p.F.Target.MaxPrivateElement && align >= size
	}
	return align >= min(size, 4) || p.allowsUnaligned(target.UnalignedScratch)
}

func (p *Pass) canAccessLDS(space, size, align int) bool {
	switch {
	case size > 16, size > 8 && (space == target.RegionSpace || !p.has(target.DS128)):
		return false
	case align >= size:
		return true
	case align < 4:
		return p.allowsUnaligned(target.UnalignedDS) && (size <= 4 || !p.hasMisalignedLDSBug())
	}
	// ds_read2 and ds_write2 move two aligned halves.
	return size != 12 && 2*align >= size && p.has(target.UsableDSOffset)
}

// checkAddress makes sure that instructions exist for the address space of an access.
func (p *Pass) checkAddress(in *mir.Instr) {
	switch address := in.Reg(1); p.Type(address).Space() {
	case target.FlatSpace:
		if !p.has(target.Flat) {
			p.F.Unsupported(in.Pos, "access through a flat pointer (address space 0)")
		}
	case target.Constant32Space:
		in.Ops[1].Reg = p.widenConstantAddress(mir.Pointer(target.ConstantSpace, 64), address, p.Const(mir.S32, int64(p.F.ABI.ConstantHighBits)))
		in.Mem = p.F.NewMem(*in.Mem)
		in.Mem.Space = target.ConstantSpace
	case target.BufferFatSpace, target.BufferResourceSpace, target.BufferStridedSpace:
		diag.Fail(in.Pos, "access through a pointer into address space %d is not supported; use the llvm.amdgcn.raw.ptr.buffer intrinsics", p.Type(address).Space())
	}
}

func (p *Pass) pieceAddress(in *mir.Instr, offset int) mir.Reg {
	base := in.Reg(1)
	return p.Flagged(mir.NoUnsignedWrap|mir.InBounds, isa.G_PTR_ADD, base, p.Const(mir.Scalar(p.Type(base).Bits()), int64(offset)))
}

func (p *Pass) load(in *mir.Instr) mir.Reg {
	p.checkAddress(in)
	t, total := p.Type(in.Dst()), int(in.Mem.Size)
	extend := zext
	if in.Op == isa.G_SEXTLOAD {
		extend = sext
	}
	if p.pieceSize(in, 0) == total {
		switch {
		case total >= 4 && t.Bits() == 8*total, total < 4 && t == mir.S32 && in.Op != isa.G_LOAD:
			return 0
		case total < 4 && t.IsScalar():
			return p.Resize(extend, t, p.loadPiece(in, in.Op == isa.G_SEXTLOAD, 0, total))
		}
	}
	if t.Bits() > 8*total {
		return p.Op(extend, t, p.part(p.loadPieces(in), 0, mir.Scalar(8*total)))
	}
	return p.part(p.loadPieces(in), 0, t)
}

// loadPieces returns the bytes of a load as an artifact. A join has parts of one size, so the pieces are
// cut to their greatest common divisor.
func (p *Pass) loadPieces(in *mir.Instr) mir.Reg {
	total, grain := int(in.Mem.Size), 0
	for offset := 0; offset < total; offset += p.pieceSize(in, offset) {
		for size := p.pieceSize(in, offset); size != 0; {
			grain, size = size, grain%size
		}
	}
	t, parts := mir.Scalar(8*grain), p.list(total / grain)[:0]
	for offset := 0; offset < total; {
		size := p.pieceSize(in, offset)
		piece := p.loadPiece(in, false, offset, size)
		for at := 0; at < size; at += grain {
			parts = append(parts, p.part(piece, 8*at, t))
		}
		offset += size
	}
	return p.vector(parts)
}

func (p *Pass) loadPiece(in *mir.Instr, signed bool, offset, size int) mir.Reg {
	op := isa.G_LOAD
	if signed {
		op = isa.G_SEXTLOAD
	} else if size < 4 {
		op = isa.G_ZEXTLOAD
	}
	r := p.Value(op, mir.Dwords((size+3)/4), p.pieceAddress(in, offset))
	piece := p.F.DefOf(r)
	piece.Mem = p.F.MemPart(in.Mem, offset, size)
	p.Known.Learn(piece)
	return r
}

func (p *Pass) store(in *mir.Instr) mir.Reg {
	p.checkAddress(in)
	value, total := in.Reg(0), int(in.Mem.Size)
	if p.pieceSize(in, 0) == total {
		in.Ops[0].Reg = p.storedPiece(value, 0, total)
		return 0
	}
	for offset := 0; offset < total; {
		size := p.pieceSize(in, offset)
		piece := p.Emit(isa.G_STORE, mir.Use(p.storedPiece(value, offset, size)), mir.Use(p.pieceAddress(in, offset)))
		piece.Mem = p.F.MemPart(in.Mem, offset, size)
		offset += size
	}
	p.Replace(in)
	return 0
}

// storedPiece returns some bytes of a value. The bits that fill up its last byte are zero.
func (p *Pass) storedPiece(value mir.Reg, offset, size int) mir.Reg {
	t := mir.Dwords((size + 3) / 4)
	switch left := p.Type(value).Bits() - 8*offset; {
	case left < 8*size:
		return p.Join(t, p.dwordsAt(value, 8*offset, left, zext)...)
	case size < 4:
		return p.bits(value, 8*offset, 8*size, anyext)
	case offset == 0 && left == 8*size:
		return p.materialize(value)
	}
	return p.materialize(p.part(value, 8*offset, t))
}

func (p *Pass) atomic(in *mir.Instr) mir.Reg {
	p.checkAddress(in)
	t := p.Type(in.Dst())
	if t == mir.S32 || t == mir.S64 || t == mir.V2S16 {
		return 0
	}
	if t.Bits() != 32 && t.Bits() != 64 || in.Op != isa.G_ATOMICRMW_XCHG && in.Op != isa.G_ATOMIC_CMPXCHG {
		p.F.Unsupported(in.Pos, "an atomic operation on "+t.String())
	}
	for i := 2; i < len(in.Ops); i++ {
		in.Ops[i].Reg = p.integer(in.Reg(i))
	}
	old := p.ValueOf(in.Op, mir.Scalar(t.Bits()), in.Ops[1:]...)
	p.F.DefOf(old).Mem = in.Mem
	return p.Cast(t, old)
}
