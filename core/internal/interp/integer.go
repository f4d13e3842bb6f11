package interp

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// integerOp computes on operands of one width. The caller truncates the result.
type integerOp func(a, b word, width uint) word

// checkedOp also says whether the exact result does not fit as an unsigned and as a signed number.
type checkedOp func(a, b word, width uint) (result word, unsignedWrap, signedWrap bool)

func checkedAdd(a, b word, width uint) (word, bool, bool) {
	sum := a.add(b).truncate(width)
	return sum, sum.compare(a) < 0, sum.xor(a).and(sum.xor(b)).bit(width - 1)
}

func checkedSub(a, b word, width uint) (word, bool, bool) {
	difference := a.sub(b).truncate(width)
	return difference, a.compare(b) < 0, a.xor(b).and(difference.xor(a)).bit(width - 1)
}

func checkedMul(a, b word, width uint) (word, bool, bool) {
	x, xNegative := a.magnitude(width)
	y, yNegative := b.magnitude(width)
	limit := allOnes(width - 1)
	if xNegative != yNegative {
		limit = signBit(width)
	}
	return a.mul(b).truncate(width), productExceeds(a, b, allOnes(width)), productExceeds(x, y, limit)
}

func productExceeds(a, b, limit word) bool {
	if a.length()+b.length() <= maxWidth {
		return a.mul(b).compare(limit) > 0
	}
	most, _ := limit.divide(a)
	return b.compare(most) > 0
}

func checkedShl(a, b word, width uint) (word, bool, bool) {
	n := uint(b.lo)
	result := a.shl(n).truncate(width)
	return result, result.shr(n) != a, result.extend(width).sar(n) != a.extend(width)
}

var checkedOps = [...]checkedOp{ir.Add: checkedAdd, ir.Sub: checkedSub, ir.Mul: checkedMul, ir.Shl: checkedShl}

// integerBinary applies an instruction to operands that are not poison.
func integerBinary(op ir.Op, flags ir.Flags, a, b word, width uint) cell {
	if op >= ir.Shl && op <= ir.AShr && b.compare(word{lo: uint64(width)}) >= 0 {
		return poison
	}
	var result word
	var breaksFlag bool
	switch op {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		var unsignedWrap, signedWrap bool
		result, unsignedWrap, signedWrap = checkedOps[op](a, b, width)
		breaksFlag = unsignedWrap && flags&ir.NUW != 0 || signedWrap && flags&ir.NSW != 0
	case ir.UDiv, ir.SDiv:
		var remainder word
		result, remainder = divide(a, b, width, op == ir.SDiv)
		breaksFlag = flags&ir.Exact != 0 && !remainder.isZero()
	case ir.URem, ir.SRem:
		_, result = divide(a, b, width, op == ir.SRem)
	case ir.LShr, ir.AShr:
		if op == ir.AShr {
			a = a.extend(width)
			result = a.sar(uint(b.lo))
		} else {
			result = a.shr(uint(b.lo))
		}
		breaksFlag = flags&ir.Exact != 0 && result.shl(uint(b.lo)) != a
	case ir.And:
		result = a.and(b)
	case ir.Or:
		result, breaksFlag = a.or(b), flags&ir.Disjoint != 0 && !a.and(b).isZero()
	case ir.Xor:
		result = a.xor(b)
	}
	if breaksFlag {
		return poison
	}
	return cell{word: result.truncate(width)}
}

func divide(a, b word, width uint, signed bool) (quotient, remainder word) {
	if b.isZero() {
		reject("division by zero")
	}
	if !signed {
		return a.divide(b)
	}
	if a == signBit(width) && b == allOnes(width) {
		reject("a signed division overflows")
	}
	x, xNegative := a.magnitude(width)
	y, yNegative := b.magnitude(width)
	quotient, remainder = x.divide(y)
	if xNegative != yNegative {
		quotient = quotient.neg()
	}
	if xNegative {
		remainder = remainder.neg()
	}
	return quotient, remainder
}

func integerCompare(pred ir.Pred, flags ir.Flags, a, b word, width uint) cell {
	if flags&ir.SameSign != 0 && a.xor(b).bit(width-1) {
		return poison
	}
	order := a.compare(b)
	if pred >= ir.IntSGT {
		order = a.compareSigned(b, width)
	}
	switch pred {
	case ir.IntEQ:
		return boolean(order == 0)
	case ir.IntNE:
		return boolean(order != 0)
	case ir.IntUGT, ir.IntSGT:
		return boolean(order > 0)
	case ir.IntUGE, ir.IntSGE:
		return boolean(order >= 0)
	case ir.IntULT, ir.IntSLT:
		return boolean(order < 0)
	}
	return boolean(order <= 0)
}

func resize(op ir.Op, flags ir.Flags, a word, from, to uint) cell {
	result := a.truncate(to)
	switch {
	case op == ir.SExt:
		result = a.extend(from).truncate(to)
	case flags&ir.NNeg != 0 && a.bit(from-1),
		flags&ir.NUW != 0 && result != a,
		flags&ir.NSW != 0 && result.extend(to) != a.extend(from):
		return poison
	}
	return cell{word: result}
}

func either(first bool, a, b word) word {
	if first {
		return a
	}
	return b
}

// saturating returns an operation that clamps. rises says whether an overflow is upward.
func saturating(op checkedOp, signed bool, rises func(a, b word, width uint) bool) integerOp {
	return func(a, b word, width uint) word {
		result, unsignedWrap, signedWrap := op(a, b, width)
		switch {
		case signed && signedWrap:
			return either(rises(a, b, width), allOnes(width-1), signBit(width))
		case !signed && unsignedWrap:
			return either(rises(a, b, width), allOnes(width), word{})
		}
		return result
	}
}

func always(_, _ word, _ uint) bool            { return true }
func never(_, _ word, _ uint) bool             { return false }
func firstPositive(a, _ word, width uint) bool { return !a.bit(width - 1) }

func reverseBits(a, _ word, width uint) word {
	return word{bits.Reverse64(a.hi), bits.Reverse64(a.lo)}.shr(maxWidth - width)
}

func reverseBytes(a, _ word, width uint) word {
	return word{bits.ReverseBytes64(a.hi), bits.ReverseBytes64(a.lo)}.shr(maxWidth - width)
}

func countOnes(a, _ word, _ uint) word {
	return word{lo: uint64(bits.OnesCount64(a.lo) + bits.OnesCount64(a.hi))}
}

func leadingZeros(a, _ word, width uint) word { return word{lo: uint64(width - a.length())} }

// integerOps are named as intrinsics, reductions and atomic operations name them.
var integerOps = map[string]integerOp{
	"add":        func(a, b word, _ uint) word { return a.add(b) },
	"sub":        func(a, b word, _ uint) word { return a.sub(b) },
	"mul":        func(a, b word, _ uint) word { return a.mul(b) },
	"and":        func(a, b word, _ uint) word { return a.and(b) },
	"or":         func(a, b word, _ uint) word { return a.or(b) },
	"xor":        func(a, b word, _ uint) word { return a.xor(b) },
	"nand":       func(a, b word, _ uint) word { return a.and(b).not() },
	"umin":       func(a, b word, _ uint) word { return either(a.compare(b) < 0, a, b) },
	"umax":       func(a, b word, _ uint) word { return either(a.compare(b) > 0, a, b) },
	"smin":       func(a, b word, width uint) word { return either(a.compareSigned(b, width) < 0, a, b) },
	"smax":       func(a, b word, width uint) word { return either(a.compareSigned(b, width) > 0, a, b) },
	"ucmp":       func(a, b word, _ uint) word { return signedWord(int64(a.compare(b))) },
	"scmp":       func(a, b word, width uint) word { return signedWord(int64(a.compareSigned(b, width))) },
	"uinc_wrap":  func(a, b word, _ uint) word { return either(a.compare(b) >= 0, word{}, a.add(word{lo: 1})) },
	"udec_wrap":  func(a, b word, _ uint) word { return either(a.isZero() || a.compare(b) > 0, b, a.sub(word{lo: 1})) },
	"usub_cond":  func(a, b word, _ uint) word { return either(a.compare(b) >= 0, a.sub(b), a) },
	"abs":        func(a, _ word, width uint) word { return either(a.bit(width-1), a.neg(), a) },
	"cttz":       func(a, b word, width uint) word { return leadingZeros(reverseBits(a, b, width), b, width) },
	"ctlz":       leadingZeros,
	"ctpop":      countOnes,
	"bitreverse": reverseBits,
	"bswap":      reverseBytes,
	"uadd.sat":   saturating(checkedAdd, false, always),
	"usub.sat":   saturating(checkedSub, false, never),
	"ushl.sat":   saturating(checkedShl, false, always),
	"sadd.sat":   saturating(checkedAdd, true, firstPositive),
	"ssub.sat":   saturating(checkedSub, true, firstPositive),
	"sshl.sat":   saturating(checkedShl, true, firstPositive),
}

// poisonRule returns the test for the operands on which an intrinsic is poison.
func poisonRule(name string) func(a, b word, width uint) bool {
	switch name {
	case "ctlz", "cttz":
		return func(a, flag word, _ uint) bool { return a.isZero() && !flag.isZero() }
	case "abs":
		return func(a, flag word, width uint) bool { return a == signBit(width) && !flag.isZero() }
	case "ushl.sat", "sshl.sat":
		return func(_, b word, width uint) bool { return b.compare(word{lo: uint64(width)}) >= 0 }
	}
	return never
}

func funnelShift(left bool, high, low, amount word, width uint) word {
	_, remainder := amount.divide(word{lo: uint64(width)})
	n := uint(remainder.lo)
	if !left {
		n = width - n
	}
	return high.shl(n).or(low.shr(width - n)).truncate(width)
}
