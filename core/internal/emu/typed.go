package emu

import (
	"math"
	"strings"

	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/target"
)

// typedAccess is a load or a store that converts between registers and a format in memory.
type typedAccess struct {
	channels int
	// width is that of a channel in the registers, and spacing that of its place there.
	width, spacing uint
	// fixed is the format of a tbuffer instruction. The others take their resource's.
	fixed *bufferFormat
}

// bufferFormat indexes dataFormats and numberFormats.
type bufferFormat struct{ data, number int }

// dataFormats name their channels from the highest bits down. numbers is the set of number formats
// that each has in RDNA's single list of formats, and fewer that from gfx11 on.
var dataFormats = [...]struct {
	name           string
	widths         [4]uint
	numbers, fewer uint8
}{
	{"INVALID", [4]uint{}, 1, 1},
	{"8", [4]uint{8}, 0x3f, 0x3f},
	{"16", [4]uint{16}, 0xbf, 0xbf},
	{"8_8", [4]uint{8, 8}, 0x3f, 0x3f},
	{"32", [4]uint{32}, 0xb0, 0xb0},
	{"16_16", [4]uint{16, 16}, 0xbf, 0xbf},
	{"10_11_11", [4]uint{11, 11, 10}, 0xbf, 0x80},
	{"11_11_10", [4]uint{10, 11, 11}, 0xbf, 0x80},
	{"10_10_10_2", [4]uint{2, 10, 10, 10}, 0x3f, 0x33},
	{"2_10_10_10", [4]uint{10, 10, 10, 2}, 0x3f, 0x3f},
	{"8_8_8_8", [4]uint{8, 8, 8, 8}, 0x3f, 0x3f},
	{"32_32", [4]uint{32, 32}, 0xb0, 0xb0},
	{"16_16_16_16", [4]uint{16, 16, 16, 16}, 0xbf, 0xbf},
	{"32_32_32", [4]uint{32, 32, 32}, 0xb0, 0xb0},
	{"32_32_32_32", [4]uint{32, 32, 32, 32}, 0xb0, 0xb0},
}

// numberFormats come in pairs, unsigned and signed.
var numberFormats = [...]string{"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "", "FLOAT"}

const (
	normalized = iota
	scaled
	integral
	floating
)

func (f bufferFormat) size() int {
	widths := dataFormats[f.data].widths
	return int(widths[0]+widths[1]+widths[2]+widths[3]) / 8
}

// unifiedFormat returns an entry of RDNA's list of formats.
func (m *Machine) unifiedFormat(code int) bufferFormat {
	for data, format := range dataFormats {
		if m.target.Has(target.GFX11Insts) {
			format.numbers = format.fewer
		}
		for number := range numberFormats {
			if code -= int(format.numbers >> number & 1); code < 0 {
				return bufferFormat{data, number}
			}
		}
	}
	return bufferFormat{}
}

func (d *decoder) typedTransfer(words string) (dwords int) {
	t := &typedAccess{channels: len(words) - 1 - strings.LastIndexByte(words, '_'), width: 32, spacing: 32}
	if t.channels > 4 {
		d.notEmulated()
	}
	if strings.Contains(words, "d16") {
		if t.width = 16; !d.has(target.UnpackedD16) {
			t.spacing = 16
		}
	}
	if strings.HasPrefix(d.Opcode, "tbuffer") {
		t.fixed = new(d.namedFormat())
	}
	d.access.format, d.access.d16 = t, t.spacing == 16
	return dwordsOf(t.spacing * uint(t.channels))
}

// namedFormat reads format:[BUF_FMT_32_FLOAT], format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT] or a number.
func (d *decoder) namedFormat() bufferFormat {
	f := bufferFormat{data: 1}
	for _, item := range d.List("format") {
		if !strings.HasPrefix(item, "BUF_") {
			code := int(d.Number(item) & 127)
			if d.has(target.GFX10Insts) {
				return d.m.unifiedFormat(code)
			}
			return bufferFormat{code & 15 % len(dataFormats), code >> 4}
		}
		for number, name := range numberFormats {
			if rest, found := strings.CutSuffix(item, "_"+name); found {
				f.number, item = number, rest
			}
		}
		for data := range dataFormats {
			if name := dataFormats[data].name; item == "BUF_FMT_"+name || item == "BUF_DATA_FORMAT_"+name {
				f.data = data
			}
		}
	}
	return f
}

// typedBytes returns the format of an access and the bytes of a lane's element, or nil.
func (w *wave) typedBytes(a *access, lane int) (bufferFormat, []byte) {
	code := int(w.progress.buffer.flags >> flagsFormat & 127)
	f := bufferFormat{code >> 3 % len(dataFormats), code & 7}
	switch {
	case a.format.fixed != nil:
		f = *a.format.fixed
	case w.target.Has(target.GFX11Insts):
		f = w.unifiedFormat(code & 63)
	case w.target.Has(target.GFX10Insts):
		f = w.unifiedFormat(code)
	}
	if f.data == 0 {
		return f, nil
	}
	return f, w.locate(a, lane, 0, 0, f.size())
}

// channelFormat returns the encoding of a float channel. Those of 10 and 11 bits have no sign.
func channelFormat(width uint) *fp.Format {
	if width == 32 {
		return fp.F32
	}
	return &fp.Format{Exponent: 5, Fraction: min(max(width, 6)-5, 10), Bias: 15}
}

func (w *wave) loadTyped(in *inst, lane int) {
	t := in.access.format
	f, data := w.typedBytes(in.access, lane)
	register := channelFormat(t.width)
	one := register.Encode(1, fp.Nearest)
	if f.number/2 == integral {
		one = 1
	}
	// A resource picks each channel from these: 0, 1, and from 4 on those in memory.
	choices := [8]uint64{1: one, 7: one}
	if data == nil {
		choices[7] = 0
	}
	for i, at := 0, uint(0); i < 4 && int(at) < 8*len(data); i++ {
		width := dataFormats[f.data].widths[i]
		code := littleEndian(data[at/8:min(int(at/8)+5, len(data))]) >> (at % 8) & (1<<width - 1)
		choices[4+i], at = unpackChannel(code, width, f.number, register), at+width
	}
	for i := range t.channels {
		choice := 4 + uint32(i)
		if t.fixed == nil {
			choice = w.progress.buffer.flags >> (3 * i) & 7
		}
		w.setItem(&in.dst.operand, lane, i+int(in.dst.shift/16), t.spacing, choices[choice]&(1<<t.width-1))
	}
}

func unpackChannel(code uint64, width uint, number int, register *fp.Format) uint64 {
	integer := alu.Type{Bits: width, Signed: number%2 == 1}
	x := float64(int64(integer.Extend(code)))
	switch number / 2 {
	case integral:
		return integer.Extend(code)
	case normalized:
		x = max(x/float64(integer.Saturate(math.MaxInt64)), -1)
	case floating:
		x = channelFormat(width).Decode(code)
	}
	return register.Encode(x, fp.Nearest)
}

func (w *wave) saveTyped(in *inst, lane int) {
	a, t := in.access, in.access.format
	f, data := w.typedBytes(a, lane)
	for i, at := 0, uint(0); i < t.channels && int(at) < 8*len(data); i++ {
		width := dataFormats[f.data].widths[i]
		value := w.item(&a.data[0], lane, i+int(a.data[0].shift/16), t.spacing)
		field, mask := data[at/8:min(int(at/8)+5, len(data))], (uint64(1)<<width-1)<<(at%8)
		putLittleEndian(field, littleEndian(field)&^mask|packChannel(value, t.width, width, f.number)<<(at%8)&mask)
		at += width
	}
}

func packChannel(value uint64, registerWidth, width uint, number int) uint64 {
	integer := alu.Type{Bits: width, Signed: number%2 == 1}
	x := channelFormat(registerWidth).Decode(value)
	switch number / 2 {
	case integral:
		return integer.Saturate(int64(alu.Type{Bits: registerWidth, Signed: integer.Signed}.Extend(value)))
	case floating:
		if width < 16 && x < 0 {
			return 0
		}
		return channelFormat(width).Encode(x, fp.Nearest)
	case normalized:
		x = math.RoundToEven(max(x, -1) * float64(integer.Saturate(math.MaxInt64)))
	}
	return integer.Truncate(x)
}
