package isel

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// pickedByte is where one byte of a value comes from. With no source it is zero.
type pickedByte struct {
	source mir.Reg
	index  uint8
}

// shuffle is a value as four picked bytes, and what computing it as it stands would take.
type shuffle struct {
	bytes [4]pickedByte
	// An or often fuses with a mask or a shift, so the two are counted apart.
	ors, moves int
}

const shuffleDepth = 5

// bytesOf follows a value through the masks, shifts and ors of whole bytes that only it reads.
func (p *Pass) bytesOf(r mir.Reg, depth int) shuffle {
	in := p.defOf(r)
	if in != nil && depth > 0 && !p.isScalar(r) && p.absorbable(r, in.Op) != nil {
		if s, ok := p.shuffleOf(in, depth); ok {
			return s
		}
	}
	s := shuffle{bytes: whole(r)}
	for i := range s.bytes {
		if p.known.Of(r).Zero>>(8*i)&0xff == 0xff {
			s.bytes[i] = pickedByte{}
		}
	}
	return s
}

func (p *Pass) shuffleOf(in *mir.Instr, depth int) (s shuffle, ok bool) {
	if len(in.Ops) < 2 || !in.Reg(1).IsVirtual() || p.typeOf(in.Reg(1)).Bits() > 32 || p.typeOf(in.Reg(1)) == mir.S1 {
		return s, false
	}
	var amount int64
	if len(in.Ops) > 2 && in.Ops[2].IsUse() {
		amount, ok = p.constant(in.Reg(2))
	}
	down, mask := 0, int64(-1)
	switch aligned := ok && amount%8 == 0 && amount >= 0 && amount < 32; {
	case in.Op == isa.G_TRUNC || in.Op == isa.G_ANYEXT || in.Op == isa.G_BITCAST:
		return p.bytesOf(in.Reg(1), depth), true
	case in.Op == isa.G_OR:
		return p.bytesOf(in.Reg(1), depth-1).or(p.bytesOf(in.Reg(2), depth-1))
	case in.Op == isa.G_BUILD_VECTOR:
		for i := range 2 {
			from, high := p.halfOf(in.Reg(1 + i))
			half, _ := p.bytesOf(from, depth-1).moved(2*(toIndex(high)-i), 0xffff<<(16*i))
			s, _ = s.or(half)
		}
		s.ors, s.moves = s.ors-2, s.moves+1
		return s, true
	case in.Op == isa.G_ZEXT:
		mask = 0xffff
	case in.Op == isa.G_AND && ok:
		mask = amount
	case in.Op == isa.G_SHL && aligned && p.typeOf(in.Dst()) == mir.S32:
		down = -int(amount / 8)
	case in.Op == isa.G_LSHR && aligned && p.typeOf(in.Dst()) == mir.S32:
		down = int(amount / 8)
	case in.Op == isa.G_UBFX && aligned:
		width, _ := p.constant(in.Reg(3))
		down, mask = int(amount/8), 1<<width-1
	default:
		return s, false
	}
	s, ok = p.bytesOf(in.Reg(1), depth-1).moved(down, mask)
	s.moves++
	return s, ok
}

func whole(r mir.Reg) [4]pickedByte { return [4]pickedByte{{r, 0}, {r, 1}, {r, 2}, {r, 3}} }

// moved shifts right by some bytes and then masks. It declines a mask that cuts a byte.
func (s shuffle) moved(down int, mask int64) (shuffle, bool) {
	from := s.bytes
	for i := range s.bytes {
		s.bytes[i] = pickedByte{}
		switch kept := mask >> (8 * i) & 0xff; {
		case kept == 0 || i+down < 0 || i+down > 3:
		case kept == 0xff:
			s.bytes[i] = from[i+down]
		default:
			return s, false
		}
	}
	return s, true
}

func (s shuffle) or(other shuffle) (shuffle, bool) {
	for i, b := range other.bytes {
		if s.bytes[i].source == 0 {
			s.bytes[i] = b
		} else if b.source != 0 {
			return s, false
		}
	}
	s.ors, s.moves = s.ors+other.ors+1, s.moves+other.moves
	return s, true
}

// permute selects a value that is only bytes of others as v_perm_b32, once for each source past the
// first, where that is shorter.
func (p *Pass) permute(in *mir.Instr) bool {
	if !isa.V_PERM_B32_e64.On(p.t) || p.isScalar(in.Dst()) {
		return false
	}
	s, ok := p.shuffleOf(in, shuffleDepth)
	sources := make([]mir.Reg, 0, len(s.bytes))
	for _, b := range s.bytes {
		if b.source != 0 && !slices.Contains(sources, b.source) {
			sources = append(sources, b.source)
		}
	}
	if ok && len(sources) == 1 && s.bytes == whole(sources[0]) {
		p.move(in.Dst(), p.operand(sources[0]))
		return true
	}
	// Where the selector cannot be a literal, it takes an instruction too.
	steps := max(len(sources)-1, 1)
	if !ok || len(sources) == 0 || max(s.ors, s.moves) <= steps+toIndex(!p.t.Has(target.VOP3Literal)) {
		return false
	}
	const zero = 0x0c
	gathered := p.operand(sources[0])
	for step := 1; step <= steps; step++ {
		next, dst := sources[min(step, len(sources)-1)], in.Dst()
		if step < steps {
			dst = p.temporary(mir.VGPR, 1)
		}
		var selector int64
		for i, b := range s.bytes {
			choice := int64(zero)
			switch at := slices.Index(sources, b.source); {
			case at == step:
				choice = 4 + int64(b.index)
			case at == 0 && step == 1:
				choice = int64(b.index)
			case at >= 0 && at < step:
				choice = int64(i)
			}
			selector |= choice << (8 * i)
		}
		p.plain(isa.V_PERM_B32_e64, dst, p.operand(next), gathered, mir.Imm(selector))
		gathered = mir.Use(dst)
	}
	return true
}

// byteIn returns the byte of a register that a value is the extension of, or none.
func (p *Pass) byteIn(r mir.Reg) (b pickedByte, signed bool) {
	in := p.defOf(r)
	switch {
	case in.Is(isa.G_AND) && p.isConstant(in.Reg(2), 0xff), in.Is(isa.G_SEXT_INREG) && in.Ops[2].Imm == 8:
		b.source = in.Reg(1)
	case (in.Is(isa.G_LSHR) || in.Is(isa.G_ASHR)) && p.isConstant(in.Reg(2), 24):
		b = pickedByte{in.Reg(1), 3}
	case (in.Is(isa.G_UBFX) || in.Is(isa.G_SBFX)) && p.isConstant(in.Reg(3), 8):
		if from, _ := p.constant(in.Reg(2)); from%8 == 0 {
			b = pickedByte{in.Reg(1), uint8(from / 8)}
		}
	}
	return b, in.Is(isa.G_SEXT_INREG) || in.Is(isa.G_ASHR) || in.Is(isa.G_SBFX)
}

// dotProduct selects a sum of the four products of two registers' bytes, and at most one other term.
func (p *Pass) dotProduct(in *mir.Instr) bool {
	if !isa.V_DOT4_U32_U8.On(p.t) {
		return false
	}
	var x, y mir.Reg
	var signed bool
	var seen uint8
	addend := mir.Imm(0)
	terms := append(make([]mir.Reg, 0, 8), in.Reg(1), in.Reg(2))
	for i := 0; i < len(terms); i++ {
		if product := p.absorbable(terms[i], isa.G_MUL); product != nil {
			a, aSigned := p.byteIn(product.Reg(1))
			b, bSigned := p.byteIn(product.Reg(2))
			if a.source != 0 && b.source != 0 && a.index == b.index && aSigned == bSigned && seen>>a.index&1 == 0 &&
				(seen == 0 || aSigned == signed && (a.source == x && b.source == y || a.source == y && b.source == x)) {
				x, y, signed, seen = a.source, b.source, aSigned, seen|1<<a.index
				continue
			}
		}
		// Of a chain of sums the product comes first, so that the sum past the fourth is left whole.
		if sum := p.absorbable(terms[i], isa.G_ADD); sum != nil && len(terms) < cap(terms) && seen != 0xf {
			if terms = append(terms, sum.Reg(1), sum.Reg(2)); p.def(sum.Reg(2), isa.G_MUL) != nil {
				terms[len(terms)-2], terms[len(terms)-1] = sum.Reg(2), sum.Reg(1)
			}
		} else if addend == mir.Imm(0) {
			addend = p.operand(terms[i])
		} else {
			return false
		}
	}
	if seen != 0xf {
		return false
	}
	op, mods := isa.V_DOT4_U32_U8, int64(isa.ModOpSelHi)
	if signed && p.t.Has(target.GFX11Insts) {
		op, mods = isa.V_DOT4_I32_IU8, mods|isa.ModNeg
	} else if signed {
		op = isa.V_DOT4_I32_I8
	}
	p.valuOf(op, in.Dst(), 0, source{p.operand(x), mods}, source{p.operand(y), mods}, source{addend, isa.ModOpSelHi})
	return true
}
