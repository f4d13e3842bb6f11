package interp

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// A resource is held as the low 96 bits of the hardware's: an address, a stride and a size. Its flags
// are taken to be a raw buffer's.
const strideShift = 48

func makeResource(base, stride, size cell) cell {
	return cell{word: word{base.lo | stride.lo<<strideShift, size.lo}}
}

// bufferPlace is the operands that locate a buffer access. Those that it lacks are empty.
type bufferPlace struct{ resource, index, offset, scalarOffset slot }

// address returns false for an access that is wholly out of range. Processors differ on one that is
// partly so or has an index, and on whether the scalar offset counts.
func (p bufferPlace) address(cells []cell, size uint64) (cell, bool) {
	known := func(s slot, i int) uint64 { return s.at(cells, i).known("an address") }
	base, limit := known(p.resource, 0), cells[p.resource.start].hi
	if p.resource.count > 1 {
		base, limit = base|known(p.resource, 1)<<32, known(p.resource, 2)
	}
	offset, scalarOffset := known(p.index, 0)*(base>>strideShift)+known(p.offset, 0), known(p.scalarOffset, 0)
	if end := offset + scalarOffset + size; end > 1<<32 || end > limit && (offset < limit || p.index.count > 0) {
		reject("a buffer access is partly out of range")
	}
	return number(base%(1<<strideShift) + offset + scalarOffset), offset < limit
}

// bufferAccess decodes a load, a store or an atomic of a kind such as "raw.ptr", "struct" or "s". Out of
// range it reads zero and writes nothing.
func (d *decoder) bufferAccess(kind, name string, o *operation) action {
	t, data, location := o.Type, slot{}, o.args
	if name != "load" {
		t, data, location = o.args[0].typ, o.args[0], o.args[1:]
	}
	place := bufferPlace{resource: location[0], offset: location[1]}
	if strings.HasPrefix(kind, "struct") {
		place.index, place.offset, place.scalarOffset = location[1], location[2], location[3]
	} else if kind != "s" {
		place.scalarOffset = location[2]
	}
	l := layoutOf(d.module, t)
	operation, atomic := strings.CutPrefix(name, "atomic.")
	a := access{ir.GlobalSpace, l.size, min(l.size, 4), name != "load", atomic}
	var update scalarOp
	switch {
	case operation == "swap":
		update = second
	case atomic:
		update = d.namedOp(operation, t, o)
	case name != "load" && name != "store":
		reject("the buffer operation %s is not supported", name)
	}
	return func(w *item, cells []cell) {
		result := o.result.of(cells)
		pointer, inRange := place.address(cells, l.size)
		if clear(result); !inRange {
			return
		}
		if name == "store" {
			w.store(l, a, pointer, data.of(cells))
			return
		}
		if l.read(w.reach(a, pointer), result); update != nil {
			w.store(l, a, pointer, []cell{update.apply(result[0], cells[data.start], cell{})})
		}
	}
}
