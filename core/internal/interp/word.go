package interp

import (
	"cmp"
	"math/big"
	"math/bits"
)

// maxWidth is that of the widest scalar.
const maxWidth = 128

// word is a 128-bit integer. A narrower value is held zero-extended.
type word struct{ lo, hi uint64 }

func signedWord(n int64) word { return word{uint64(n), uint64(n >> 63)} }

func (a word) isZero() bool    { return a == word{} }
func (a word) not() word       { return word{^a.lo, ^a.hi} }
func (a word) and(b word) word { return word{a.lo & b.lo, a.hi & b.hi} }
func (a word) or(b word) word  { return word{a.lo | b.lo, a.hi | b.hi} }
func (a word) xor(b word) word { return word{a.lo ^ b.lo, a.hi ^ b.hi} }
func (a word) neg() word       { return word{}.sub(a) }
func (a word) bit(i uint) bool { return a.shr(i).lo&1 != 0 }

func (a word) add(b word) word {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return word{lo, a.hi + b.hi + carry}
}

func (a word) sub(b word) word {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	return word{lo, a.hi - b.hi - borrow}
}

func (a word) mul(b word) word {
	hi, lo := bits.Mul64(a.lo, b.lo)
	return word{lo, hi + a.lo*b.hi + a.hi*b.lo}
}

func (a word) divide(b word) (quotient, remainder word) {
	if a.hi|b.hi == 0 {
		return word{lo: a.lo / b.lo}, word{lo: a.lo % b.lo}
	}
	quotient = wordOf(new(big.Int).Quo(a.big(), b.big()))
	return quotient, a.sub(quotient.mul(b))
}

func (a word) shl(n uint) word {
	if n >= 64 {
		return word{0, a.lo << (n - 64)}
	}
	return word{a.lo << n, a.hi<<n | a.lo>>(64-n)}
}

func (a word) shr(n uint) word {
	if n >= 64 {
		return word{a.hi >> (n - 64), 0}
	}
	return word{a.lo>>n | a.hi<<(64-n), a.hi >> n}
}

func (a word) sar(n uint) word {
	if int64(a.hi) < 0 {
		return a.not().shr(n).not()
	}
	return a.shr(n)
}

func (a word) truncate(width uint) word {
	if width <= 64 {
		return word{lo: a.lo & (1<<width - 1)}
	}
	return word{a.lo, a.hi & (1<<(width-64) - 1)}
}

// extend copies bit width-1 into all higher ones.
func (a word) extend(width uint) word { return a.shl(maxWidth - width).sar(maxWidth - width) }

// magnitude returns the absolute value of a signed integer, and whether it is negative.
func (a word) magnitude(width uint) (word, bool) {
	if a.bit(width - 1) {
		return a.neg().truncate(width), true
	}
	return a, false
}

func (a word) compare(b word) int { return cmp.Or(cmp.Compare(a.hi, b.hi), cmp.Compare(a.lo, b.lo)) }

func (a word) compareSigned(b word, width uint) int {
	sign := signBit(width)
	return a.xor(sign).compare(b.xor(sign))
}

// length counts the bits up to the highest one that is set.
func (a word) length() uint {
	if a.hi != 0 {
		return 64 + uint(bits.Len64(a.hi))
	}
	return uint(bits.Len64(a.lo))
}

func (a word) big() *big.Int {
	n := new(big.Int).SetUint64(a.hi)
	return n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(a.lo))
}

// wordOf returns the low bits of a number that is not negative.
func wordOf(n *big.Int) word { return word{n.Uint64(), new(big.Int).Rsh(n, 64).Uint64()} }

func signBit(width uint) word { return word{lo: 1}.shl(width - 1) }
func allOnes(width uint) word { return word{}.not().truncate(width) }

// cell is one scalar. A vector or an aggregate is a run of cells.
type cell struct {
	word
	state cellState
}

type cellState uint8

const (
	defined cellState = iota
	// anyNaN is a quiet NaN whose sign and payload are not specified.
	anyNaN
	// poisoned stands for undef too, and for what freeze makes of either.
	poisoned
)

var poison = cell{state: poisoned}

func number(n uint64) cell { return cell{word: word{lo: n}} }

func boolean(b bool) cell {
	if b {
		return number(1)
	}
	return number(0)
}

// known returns the low bits of a value that must be defined for its use.
func (c cell) known(use string) uint64 {
	if c.state != defined {
		reject("poison or undef reaches %s", use)
	}
	return c.lo
}
