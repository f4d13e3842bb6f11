package interp

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// makeResource holds a raw buffer as its address and its size. The flags are taken to be a raw buffer's.
func makeResource(base, stride, size cell) cell {
	if stride.lo != 0 {
		reject("buffers with a stride are not supported")
	}
	return cell{word: word{base.lo, size.lo}}
}

// bufferAddress returns false for an access that is wholly out of range. Processors differ on one that
// is partly so, and on whether the scalar offset counts.
func bufferAddress(cells []cell, args []slot, size uint64) (cell, bool) {
	resource := cells[args[0].start]
	base, limit := resource.known("an address"), resource.hi
	offset, scalarOffset := cells[args[1].start].known("an address"), cells[args[2].start].known("an address")
	if offset+scalarOffset+size > 1<<32 || offset < limit && offset+scalarOffset+size > limit {
		reject("a buffer access is partly out of range")
	}
	return number(base + offset + scalarOffset), offset < limit
}

// bufferAccess decodes a load, a store or an atomic. Out of range it reads zero and writes nothing.
func (d *decoder) bufferAccess(name string, o *operation) action {
	t, data, location := o.Type, slot{}, o.args
	if name != "load" {
		t, data, location = o.args[0].typ, o.args[0], o.args[1:]
	}
	l := layoutOf(d.module, t)
	a := access{ir.GlobalSpace, l.size, min(l.size, 4), name != "load", strings.HasPrefix(name, "atomic.")}
	var update scalarOp
	if operation, ok := strings.CutPrefix(name, "atomic."); ok {
		update = d.namedOp(operation, t, o)
	} else if name != "load" && name != "store" {
		reject("the buffer operation %s is not supported", name)
	}
	return func(w *item, cells []cell) {
		result := o.result.of(cells)
		pointer, inRange := bufferAddress(cells, location, l.size)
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
