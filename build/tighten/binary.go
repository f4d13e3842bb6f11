package tighten

import "encoding/binary"

// A reader takes the binary format's values from the front of some bytes, and panics at their end.
type reader []byte

func (r *reader) take(n int) []byte {
	taken := (*r)[:n:len(*r)]
	*r = (*r)[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) sized() []byte { return r.take(r.number()) }

// number reads an unsigned LEB128.
func (r *reader) number() int {
	value, n := binary.Uvarint(*r)
	if n <= 0 {
		panic("a number is cut short")
	}
	r.take(n)
	return int(value)
}

// signed reads a signed LEB128.
func (r *reader) signed() (value int64) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		value |= int64(b&0x7f) << shift
		if unused := max(0, 57-shift); b < 0x80 {
			return value << unused >> unused
		}
	}
}

func appendNumber(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSized(out, content []byte) []byte {
	return append(appendNumber(out, len(content)), content...)
}

func appendSigned(out []byte, value int64) []byte {
	for ; value < -64 || value > 63; value >>= 7 {
		out = append(out, byte(value)|0x80)
	}
	return append(out, byte(value)&0x7f)
}
