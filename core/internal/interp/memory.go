package interp

import (
	"encoding/binary"
	"slices"

	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// Each object lies in the middle of its own stretch of addresses, so an address names its object.
// The high half of a flat address says which memory the low half is in.
const (
	stretchBits   = 22
	maxObjectSize = 1 << (stretchBits - 2)

	globalAperture   = 1
	ldsAperture      = 2
	privateAperture  = 3
	functionAperture = 4

	// segmentNull is the null pointer of LDS and of private memory.
	segmentNull = 1<<32 - 1
)

type byteState uint8

const (
	fullByte byteState = iota
	// partialByte is the last of a value whose width is not a multiple of eight.
	partialByte
	undefinedByte
)

type object struct {
	address   uint64 // within its aperture
	data      []byte
	states    []byteState
	histories []history
	readOnly  bool
}

type memory struct{ global, lds []*object }

func (o *object) forget() {
	o.histories = nil
	for i := range o.states {
		o.states[i] = undefinedByte
	}
}

func (m *machine) addObject(list *[]*object, data []byte) *object {
	if len(data) > maxObjectSize || len(*list) >= 1<<(32-stretchBits)-1 {
		reject("the program needs more memory than the interpreter has")
	}
	o := &object{address: uint64(len(*list))<<stretchBits + maxObjectSize, data: data}
	o.states = make([]byteState, len(data))
	if m.Contrary {
		o.address += 0x51100
	}
	*list = append(*list, o)
	return o
}

func (m *machine) addGlobal(data []byte) uint64 {
	return globalAperture<<32 | m.addObject(&m.memory.global, data).address
}

func (m *machine) addLDS(size int) uint64 {
	return m.addObject(&m.memory.lds, make([]byte, size)).address
}

func (w *item) addPrivate(size uint64) uint64 {
	o := w.addObject(&w.private, make([]byte, min(size, maxObjectSize+1)))
	o.forget()
	return o.address
}

func (m *memory) clearLDS() {
	for _, o := range m.lds {
		o.forget()
	}
}

func (m *memory) requireDefined() {
	for _, o := range m.global {
		if slices.ContainsFunc(o.states, func(s byteState) bool { return s != fullByte }) {
			reject("global memory is left with unspecified bits")
		}
	}
}

func (m *machine) placeGlobals() {
	m.addresses = map[*ir.Global]uint64{}
	for _, g := range m.module.Globals {
		size := int(m.module.SizeOf(g.Type))
		switch {
		case g.AddrSpace != ir.LocalSpace:
			m.addresses[g] = m.addGlobal(make([]byte, size))
		case size == 0:
			m.addresses[g] = m.addLDS(m.launch.LDS)
		default:
			m.addresses[g] = m.addLDS(size)
		}
	}
	w := &item{machine: m}
	for _, g := range m.module.Globals {
		if g.AddrSpace == ir.LocalSpace || g.Init == ir.None || m.module.IsUndef(g.Init) {
			continue
		}
		d := newDecoder(m, nil)
		init := d.operand(g.Init)
		o, _ := w.find(g.AddrSpace, m.addresses[g])
		layoutOf(m.module, g.Type).write(place{o.data, o.states}, init.of(d.template))
		o.readOnly = g.Constant
	}
}

// placeDispatch fills the sizes of the launch into the dispatch packet and the hidden arguments.
func (m *machine) placeDispatch() {
	packet, hidden := make([]byte, 64), make([]byte, 256)
	for i, size := range m.launch.Block {
		binary.LittleEndian.PutUint16(packet[4+2*i:], uint16(size))
		binary.LittleEndian.PutUint32(packet[12+4*i:], uint32(size*m.launch.Grid[i]))
		binary.LittleEndian.PutUint32(hidden[4*i:], uint32(m.launch.Grid[i]))
		binary.LittleEndian.PutUint16(hidden[12+2*i:], uint16(size))
	}
	m.dispatchPacket, m.hiddenArgs = m.addGlobal(packet), m.addGlobal(hidden)
}

// placeArguments gives args their own copies of the buffers, and returns the parameters' values.
func (m *machine) placeArguments(kernel *ir.Function, args []launch.Arg) []cell {
	var params []cell
	for i := range args {
		arg, param := &args[i], &kernel.Params[i]
		arg.Data = slices.Clone(arg.Data)
		switch {
		case arg.Kind == launch.Buffer || param.Attrs.Has(ir.ByRef):
			params = append(params, number(m.addGlobal(arg.Data)))
		case arg.Kind == launch.LDS:
			params = append(params, number(m.addLDS(arg.LDSBytes)))
		default:
			l := layoutOf(m.module, param.Type)
			if uint64(len(arg.Data)) < l.size {
				reject("argument %d is smaller than its parameter", i)
			}
			value := make([]cell, len(l.fields))
			l.read(place{arg.Data, make([]byteState, len(arg.Data))}, value)
			params = append(params, value...)
		}
	}
	return params
}

func apertureOf(space uint32) uint64 {
	switch space {
	case ir.LocalSpace:
		return ldsAperture
	case ir.PrivateSpace:
		return privateAperture
	}
	return globalAperture
}

func isSegment(space uint32) bool { return apertureOf(space) != globalAperture }

func castPointer(address uint64, from, to uint32) cell {
	switch {
	case isSegment(from) && address == segmentNull:
		return number(0)
	case isSegment(from):
		return number(apertureOf(from)<<32 | address)
	case isSegment(to) && address == 0:
		return number(segmentNull)
	case to != ir.FlatSpace && address != 0 && address>>32 != apertureOf(to):
		return poison
	case isSegment(to):
		return number(uint64(uint32(address)))
	}
	return number(address)
}

// find returns the object that an address is in or just past, or nil, and the offset into it.
func (w *item) find(space uint32, address uint64) (*object, uint64) {
	aperture := apertureOf(space)
	if space == ir.FlatSpace {
		aperture = address >> 32
	} else if !isSegment(space) && address>>32 != globalAperture {
		return nil, 0
	}
	var list []*object
	switch aperture {
	case globalAperture:
		list = w.memory.global
	case ldsAperture:
		list = w.memory.lds
	case privateAperture:
		list = w.private
	}
	low := uint64(uint32(address))
	if i := int(low >> stretchBits); i < len(list) && low-list[i].address <= uint64(len(list[i].data)) {
		return list[i], low - list[i].address
	}
	return nil, 0
}

// place is some bytes of an object.
type place struct {
	data   []byte
	states []byteState
}

// access describes what an instruction does to memory, apart from where.
type access struct {
	space          uint32
	size, align    uint64
	writes, atomic bool
}

func (w *item) reach(a access, pointer cell) place {
	address := pointer.known("an address")
	o, offset := w.find(a.space, address)
	switch {
	case o == nil || a.size > uint64(len(o.data))-offset:
		reject("an access is out of bounds")
	case address%a.align != 0:
		reject("an access is less aligned than it says")
	case a.writes && o.readOnly:
		reject("a store writes to a constant")
	}
	if w.FindRaces {
		w.watch(o, offset, a)
	}
	return place{o.data[offset:][:a.size], o.states[offset:][:a.size]}
}

// layout says where each cell of a value lies in memory.
type layout struct {
	size   uint64
	fields []field
}

type field struct {
	offset, width uint // in bits
	// padded is set if the field ends its scalar or vector inside a byte.
	padded bool
}

func layoutOf(m *ir.Module, t ir.Type) layout {
	return layout{m.StoreSize(t), appendFields(nil, m, t, 0)}
}

func appendFields(fields []field, m *ir.Module, t ir.Type, offset uint) []field {
	if m.IsAggregate(t) {
		for i := range m.Type(t).Len {
			member, at := m.Member(t, i)
			fields = appendFields(fields, m, member, offset+8*uint(at))
		}
		return fields
	}
	width, end := widthOf(m, t), offset+uint(m.Bits(t))
	for ; offset < end; offset += width {
		fields = append(fields, field{offset, width, offset+width == end && end%8 != 0})
	}
	return fields
}

func (l layout) read(from place, value []cell) {
	for i, f := range l.fields {
		value[i] = f.read(from)
	}
}

func (f field) read(from place) cell {
	var c cell
	end := f.offset + f.width
	for at := f.offset; at < end; at = at&^7 + 8 {
		state := from.states[at/8]
		if state == undefinedByte || state == partialByte && f.width%8 == 0 {
			return poison
		}
		c.word = c.or(word{lo: uint64(from.data[at/8] >> (at % 8))}.shl(at - f.offset))
	}
	if f.padded && from.data[end/8]>>(end%8) != 0 {
		return poison
	}
	c.word = c.truncate(f.width)
	return c
}

func (l layout) write(to place, value []cell) {
	for i, f := range l.fields {
		f.write(to, value[i])
	}
}

// write relies on the fields that share a byte being written in order.
func (f field) write(to place, c cell) {
	end := f.offset + f.width
	for at := f.offset; at < end; at = at&^7 + 8 {
		if at%8 == 0 {
			to.data[at/8], to.states[at/8] = 0, fullByte
		}
		to.data[at/8] |= byte(c.shr(at-f.offset).lo << (at % 8))
		if c.state != defined {
			to.states[at/8] = undefinedByte
		}
	}
	if f.padded {
		to.states[end/8] = max(to.states[end/8], partialByte)
	}
}
