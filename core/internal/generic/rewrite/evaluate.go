package rewrite

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/analysis/knownbits"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// evaluate applies an integer operation to sign-extended constants of a width. It declines where the
// result is undefined. A unary operation ignores y.
func evaluate(op isa.Op, width int, x, y int64) (int64, bool) {
	ux, uy := uint64(x)&knownbits.Mask(width), uint64(y)&knownbits.Mask(width)
	switch op {
	case isa.G_ADD, isa.G_PTR_ADD:
		return x + y, true
	case isa.G_SUB:
		return x - y, true
	case isa.G_MUL:
		return x * y, true
	case isa.G_AND:
		return x & y, true
	case isa.G_OR:
		return x | y, true
	case isa.G_XOR:
		return x ^ y, true
	case isa.G_SMIN:
		return min(x, y), true
	case isa.G_SMAX:
		return max(x, y), true
	case isa.G_UMIN:
		return int64(min(ux, uy)), true
	case isa.G_UMAX:
		return int64(max(ux, uy)), true
	case isa.G_UMULH:
		return int64(ux * uy >> width), width <= 32
	case isa.G_SMULH:
		return x * y >> width, width <= 32
	case isa.G_SHL:
		return x << uy, uy < uint64(width)
	case isa.G_LSHR:
		return int64(ux >> uy), uy < uint64(width)
	case isa.G_ASHR:
		return x >> uy, uy < uint64(width)
	case isa.G_ABS:
		return max(x, -x), true
	case isa.G_ZEXT:
		return int64(ux), true
	case isa.G_SEXT, isa.G_ANYEXT, isa.G_TRUNC, isa.G_FREEZE, isa.G_ASSERT_ZEXT, isa.G_ASSERT_SEXT:
		return x, true
	case isa.G_PTRTOINT, isa.G_INTTOPTR:
		return int64(ux), true
	case isa.G_CTPOP:
		return int64(bits.OnesCount64(ux)), true
	case isa.G_CTLZ, isa.G_CTLZ_ZERO_UNDEF:
		return int64(width - bits.Len64(ux)), true
	case isa.G_CTTZ, isa.G_CTTZ_ZERO_UNDEF:
		return int64(min(width, bits.TrailingZeros64(ux))), true
	case isa.G_BITREVERSE:
		return int64(bits.Reverse64(ux) >> (64 - width)), true
	case isa.G_BSWAP:
		return int64(bits.ReverseBytes64(ux) >> (64 - width)), true
	case isa.G_FNEG:
		return x ^ 1<<(width-1), true
	case isa.G_FABS:
		return int64(ux &^ (1 << (width - 1))), true
	}
	if y == 0 {
		return 0, false
	}
	switch op {
	case isa.G_UDIV:
		return int64(ux / uy), true
	case isa.G_UREM:
		return int64(ux % uy), true
	case isa.G_SDIV:
		return x / y, true
	case isa.G_SREM:
		return x % y, true
	}
	return 0, false
}

// span is the values that a register can have, in the order that a predicate compares by.
type span struct{ least, most uint64 }

func spanOf(k knownbits.Bits, width int, signed bool) span {
	if !signed {
		return span{k.One, k.Max(width)}
	}
	// Flipping the sign bit turns the signed order into the unsigned one.
	sign := uint64(1) << (width - 1)
	flipped := knownbits.Bits{Zero: k.Zero&^sign | k.One&sign, One: k.One&^sign | k.Zero&sign}
	reach := uint64(1) << (k.Signed(width) - 1)
	return span{max(flipped.One, sign-reach), min(flipped.Max(width), sign+(reach-1))}
}

// decide returns the outcome of an integer comparison if known bits settle it.
func decide(p mir.Predicate, width int, x, y knownbits.Bits) (holds, settled bool) {
	a, b := spanOf(x, width, p.IsSigned()), spanOf(y, width, p.IsSigned())
	switch p {
	case mir.EQ:
		same := a.least == a.most && a == b
		return same, same || x.One&y.Zero != 0 || x.Zero&y.One != 0
	case mir.ULT, mir.SLT:
		return a.most < b.least, a.most < b.least || a.least >= b.most
	case mir.UGT, mir.SGT:
		return decide(p.Swapped(), width, y, x)
	}
	holds, settled = decide(p.Inverse(), width, x, y)
	return !holds, settled
}
