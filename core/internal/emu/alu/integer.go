package alu

import "math/bits"

func (o *Operation) applyInteger(result *Lanes, src *[3]Lanes, exec, flags uint64) (flagsOut uint64) {
	first, second := 0, 1
	if o.Has(reversed) {
		first, second = 1, 0
	}
	as, bs, cs := &src[first], &src[second], &src[2]
	aType, bType, cType := o.Src[first], o.Src[second], o.Src[2]
	if o.Sources < 2 {
		bs = &noLanes
	}
	if o.Sources < 3 {
		cs = &noLanes
	}
	for rest := exec; rest != 0; rest &= rest - 1 {
		lane := uint(bits.TrailingZeros64(rest)) & 63
		r, flag := o.integer(aType.Extend(as[lane]), bType.Extend(bs[lane]), cType.Extend(cs[lane]), flags>>lane&1, lane)
		if o.Has(nonzero) {
			flag = o.Dst.Extend(r) != 0
		}
		if o.Clamp && o.Dst.Bits < 64 && o.saturates() {
			r = o.Dst.Saturate(int64(r))
		}
		if result[lane] = r; flag {
			flagsOut |= 1 << lane
		}
	}
	return flagsOut
}

// noLanes stands for a source that an operation does not have.
var noLanes Lanes

func (o *Operation) saturates() bool {
	switch o.op {
	case opAdd, opSub, opMul, opMad, opDot, opDifferences:
		return true
	}
	return false
}

// integer computes on sources widened to 64 bits, so a narrower result is exact until it is stored.
func (o *Operation) integer(a, b, c, flag uint64, lane uint) (r uint64, flagOut bool) {
	shiftMask := uint64(o.Dst.Bits - 1)
	switch o.op {
	case opMove:
		r = a
	case opNot:
		r = ^a
	case opAnd:
		r = a & b
	case opOr:
		r = a | b
	case opXor:
		r = a ^ b
	case opTruthTable:
		r = truthTable(o.Table, a, b, c)
	case opSelect:
		if r = b; flag != 0 {
			r = a
		}
	case opCompare:
		return 0, o.Table&o.order(a, b) != 0
	case opAdd:
		r = a + b + flag
		return r, r != o.Dst.Extend(r)
	case opSub:
		r = a - b - flag
		return r, r != o.Dst.Extend(r)
	case opFixedShiftAdd:
		r = a<<o.Table + b
		return r, r != o.Dst.Extend(r)
	case opAdd3:
		r = a + b + c
	case opXorAdd:
		r = (a ^ b) + c
	case opMul:
		r = a * b
	case opMulHigh:
		r = a * b >> 32
	case opMad:
		r = a*b + c
	case opMadWide:
		return o.addWide(a*b, c)
	case opShiftLeft:
		r = a << (b & shiftMask)
	case opShiftRight:
		r = o.shiftRight(a, b&shiftMask)
	case opShiftAdd:
		r = a<<(b&shiftMask) + c
	case opAddShift:
		r = (a + b) << (c & shiftMask)
	case opShiftOr:
		r = a<<(b&shiftMask) | c
	case opMin:
		if o.order(a, b) == less {
			return a, true
		}
		r = b
	case opMax:
		if o.order(a, b) != less {
			return a, true
		}
		r = b
	case opMin3, opMax3, opMinMax, opMaxMin, opMedian:
		r = uint64(o.pick(int64(a), int64(b), int64(c)))
	case opExtract:
		r = o.extract(a, b&31, c&31)
	case opScalarExtract:
		r = o.extract(a, b&shiftMask, b>>16&127)
	case opTestBit:
		return 0, a>>(b&shiftMask)&1 == uint64(o.Table)
	case opCountBelow:
		r = uint64(bits.OnesCount64(a<<o.Table&(1<<lane-1))) + b
	default:
		r = o.rareInteger(a, b, c)
	}
	return r, false
}

func (o *Operation) rareInteger(a, b, c uint64) uint64 {
	width := o.Src[0].Bits
	shiftMask := uint64(o.Dst.Bits - 1)
	switch o.op {
	case opMask:
		return (1<<(a&shiftMask) - 1) << (b & shiftMask)
	case opReverse:
		return bits.Reverse64(a) >> (64 - width)
	case opCountOnes:
		return uint64(bits.OnesCount64(a)) + b
	case opCountZeros:
		return uint64(int(width) - bits.OnesCount64(a))
	case opFirstOne:
		return position(bits.TrailingZeros64(a), width)
	case opFirstZero:
		return position(bits.TrailingZeros64(^a), width)
	case opLeadingZeros:
		return position(bits.LeadingZeros64(a<<(64-width)), width)
	case opLeadingSigns:
		return position(bits.LeadingZeros64((a^uint64(int64(a)>>63))<<(64-width)), width)
	case opAlign:
		return (a<<32 | b) >> (c * uint64(o.Table) & 31)
	case opPermute:
		return permuteBytes(a<<32|b, c)
	case opPack:
		return a>>(o.Table&1*16)&0xffff | b>>(o.Table&2*8)<<16
	case opSetBit:
		return b&^(1<<(a&shiftMask)) | uint64(o.Table)<<(a&shiftMask)
	case opAbs:
		return uint64(max(int64(a), -int64(a)))
	case opAbsDifference:
		return uint64(max(int32(a-b), int32(b-a)))
	case opWholeQuads, opQuadMask, opReplicate:
		return o.regroupBits(a)
	case opAverage:
		return averageBytes(a, b, c)
	case opDifferences:
		return o.differences(a, b)<<(o.Table&highHalf*16) + c
	case opQuadDifferences:
		var r uint64
		for i := range 4 {
			r |= (o.differences(a>>(8*i), b) + c>>(16*i)) & 0xffff << (16 * i)
		}
		return r
	case opDot:
		for at := uint(0); at < 32; at += o.Element[0].Bits {
			c += o.Element[0].Extend(a>>at) * o.Element[1].Extend(b>>at)
		}
		return c
	case opRandom:
		return NextRandom(a)
	case opSaturate:
		return o.Dst.Saturate(int64(a))
	case opShiftSaturate:
		return o.Dst.Saturate(int64(a) >> (c & 31))
	}
	panic("alu: an integer row names a float opcode")
}

// NextRandom advances the generator of stochastic rounding.
func NextRandom(x uint64) uint64 { return uint64(uint32(x)<<1 ^ uint32(x)>>31*197) }

func (o *Operation) order(a, b uint64) uint8 {
	switch {
	case a == b:
		return equal
	case o.Src[0].Signed && int64(a) < int64(b), !o.Src[0].Signed && a < b:
		return less
	}
	return greater
}

func (o *Operation) pick(a, b, c int64) int64 {
	switch o.op {
	case opMin3:
		return min(a, b, c)
	case opMax3:
		return max(a, b, c)
	case opMinMax:
		return max(min(a, b), c)
	case opMaxMin:
		return min(max(a, b), c)
	}
	return max(min(a, b), min(max(a, b), c))
}

// addWide returns a 64-bit sum and its bit 64.
func (o *Operation) addWide(a, b uint64) (uint64, bool) {
	sum, top := bits.Add64(a, b, 0)
	if o.Dst.Signed {
		top ^= (a ^ b) >> 63
	}
	switch {
	case o.Clamp && o.Dst.Signed && top != sum>>63:
		sum = 1<<63 - 1 + top
	case o.Clamp && !o.Dst.Signed && top != 0:
		sum = 1<<64 - 1
	}
	return sum, top != 0
}

func (o *Operation) shiftRight(a, amount uint64) uint64 {
	if o.Dst.Signed {
		return uint64(int64(a) >> amount)
	}
	return a >> amount
}

func (o *Operation) extract(a, offset, width uint64) uint64 {
	if width == 0 {
		return 0
	}
	return Type{Bits: uint(min(width, 64)), Signed: o.Dst.Signed}.Extend(o.shiftRight(a, offset))
}

// position returns a bit's index, or -1 if the search ran off the end.
func position(index int, width uint) uint64 {
	if index >= int(width) {
		return 1<<64 - 1
	}
	return uint64(index)
}

// truthTable applies a function of three bits. Bit 4a+2b+c of the table is its value at a, b and c.
func truthTable(table uint8, a, b, c uint64) uint64 {
	t := uint64(table)
	byC := func(pair uint64) uint64 { return -(pair&1)&^c | -(pair>>1&1)&c }
	return (byC(t)&^b|byC(t>>2)&b)&^a | (byC(t>>4)&^b|byC(t>>6)&b)&a
}

func permuteBytes(data, selectors uint64) (r uint64) {
	for at := 0; at < 32; at += 8 {
		var picked uint64
		switch selector := selectors >> at & 0xff; {
		case selector < 8:
			picked = data >> (8 * selector)
		case selector < 12:
			picked = -(data >> (16*(selector-8) + 15) & 1)
		case selector > 12:
			picked = 0xff
		}
		r |= picked & 0xff << at
	}
	return r
}

func (o *Operation) regroupBits(a uint64) (r uint64) {
	for ; a != 0; a &= a - 1 {
		switch bit := bits.TrailingZeros64(a); o.op {
		case opWholeQuads:
			r |= 15 << (bit &^ 3)
		case opQuadMask:
			r |= 1 << (bit / 4)
		default:
			r |= 3 << (2 * bit)
		}
	}
	return r
}

func averageBytes(a, b, rounding uint64) (r uint64) {
	for at := 0; at < 32; at += 8 {
		r |= (a>>at&0xff + b>>at&0xff + rounding>>at&1) >> 1 << at
	}
	return r
}

func (o *Operation) differences(a, reference uint64) (sum uint64) {
	element := o.Element[0]
	for at := uint(0); at < 32; at += element.Bits {
		x, y := element.Extend(a>>at), element.Extend(reference>>at)
		if y != 0 || o.Table&skipsZeroes == 0 {
			sum += max(x, y) - min(x, y)
		}
	}
	return sum
}
