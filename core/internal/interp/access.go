package interp

import "github.com/gfxc/gfxc/core/internal/ir"

func (d *decoder) memoryInstruction(o *operation) action {
	switch o.Op {
	case ir.Alloca:
		size := d.module.SizeOf(o.Elem)
		return func(w *item, cells []cell) {
			cells[o.result.start] = number(w.addPrivate(size * cells[o.args[0].start].known("an alloca")))
		}
	case ir.GetElementPtr:
		return d.elementPointer(o)
	case ir.Load:
		l, a := d.accessOf(o, o.args[0], o.Type)
		return func(w *item, cells []cell) { l.read(w.reach(a, cells[o.args[0].start]), o.result.of(cells)) }
	case ir.Store:
		l, a := d.accessOf(o, o.args[1], o.args[0].typ)
		return func(w *item, cells []cell) { w.store(l, a, cells[o.args[1].start], o.args[0].of(cells)) }
	case ir.AtomicRMW:
		return d.atomicUpdate(o)
	}
	return d.compareExchange(o)
}

func (d *decoder) accessOf(o *operation, pointer slot, t ir.Type) (layout, access) {
	l := layoutOf(d.module, t)
	return l, access{d.module.AddrSpace(pointer.typ), l.size, o.Align(), o.Op != ir.Load, o.Ordering != ir.NotAtomic}
}

func (w *item) store(l layout, a access, pointer cell, value []cell) {
	if pointer.lo>>32 == globalAperture {
		for _, c := range value {
			if c.state == anyNaN {
				reject("the bits of a computed NaN reach global memory")
			}
			c.known("global memory")
		}
	}
	l.write(w.reach(a, pointer), value)
}

// move copies bytes, whether defined or not.
func (w *item) move(to, from cell, toSpace, fromSpace uint32, size uint64) {
	target := w.reach(access{space: toSpace, size: size, align: 1, writes: true}, to)
	source := w.reach(access{space: fromSpace, size: size, align: 1}, from)
	copy(target.data, source.data)
	copy(target.states, source.states)
}

func (d *decoder) elementPointer(o *operation) action {
	type index struct {
		slot
		width         uint
		scale, offset uint64
	}
	var indices []index
	t := o.Elem
	for i, arg := range o.args[1:] {
		next := index{slot: arg, width: widthOf(d.module, arg.typ)}
		switch {
		case i == 0:
			next.scale = d.module.SizeOf(t)
		case d.module.Kind(t) == ir.StructKind:
			t, next.offset = d.module.Member(t, d.template[arg.start].lo)
		default:
			t, next.scale = d.module.Member(t, 1)
		}
		indices = append(indices, next)
	}
	space, width := d.module.AddrSpace(o.Type), widthOf(d.module, o.Type)
	return func(w *item, cells []cell) {
		for i := range o.result.count {
			pointer := o.args[0].at(cells, i)
			for _, index := range indices {
				n := index.at(cells, i)
				pointer = w.advance(pointer, n.extend(index.width).lo*index.scale+index.offset, space, width, o.Flags)
				pointer.state = max(pointer.state, n.state)
			}
			cells[o.result.start+i] = pointer
		}
	}
}

func (w *item) advance(pointer cell, distance uint64, space uint32, width uint, flags ir.Flags) cell {
	sum, wraps, _ := checkedAdd(pointer.word, word{lo: distance}.truncate(width), width)
	if flags&ir.NUW != 0 && wraps {
		return poison
	}
	if flags&ir.InBounds != 0 && distance != 0 {
		before, _ := w.find(space, pointer.lo)
		if after, _ := w.find(space, sum.lo); before == nil || after != before {
			return poison
		}
	}
	return cell{sum, pointer.state}
}

var atomicNames = [...]string{
	ir.RMWAdd: "add", ir.RMWSub: "sub", ir.RMWAnd: "and", ir.RMWNand: "nand", ir.RMWOr: "or", ir.RMWXor: "xor",
	ir.RMWMax: "smax", ir.RMWMin: "smin", ir.RMWUMax: "umax", ir.RMWUMin: "umin",
	ir.RMWUIncWrap: "uinc_wrap", ir.RMWUDecWrap: "udec_wrap", ir.RMWUSubCond: "usub_cond", ir.RMWUSubSat: "usub.sat",
	ir.RMWFAdd: "fadd", ir.RMWFSub: "fsub", ir.RMWFMax: "maxnum", ir.RMWFMin: "minnum",
	ir.RMWFMaximum: "maximum", ir.RMWFMinimum: "minimum", ir.RMWFMaximumNum: "maximumnum", ir.RMWFMinimumNum: "minimumnum",
}

func second(_, b, _ cell) cell { return b }

func (d *decoder) atomicUpdate(o *operation) action {
	l, a := d.accessOf(o, o.args[0], o.Type)
	op := scalarOp(second)
	if o.RMW != ir.RMWXchg {
		op = d.namedOp(atomicNames[o.RMW], o.Type, o)
	}
	updated := make([]cell, o.result.count)
	return func(w *item, cells []cell) {
		pointer, old := cells[o.args[0].start], o.result.of(cells)
		l.read(w.reach(a, pointer), old)
		for i := range updated {
			updated[i] = op.apply(old[i], o.args[1].at(cells, i), cell{})
		}
		w.store(l, a, pointer, updated)
	}
}

func (d *decoder) compareExchange(o *operation) action {
	l, a := d.accessOf(o, o.args[0], o.args[1].typ)
	return func(w *item, cells []cell) {
		pointer, result := cells[o.args[0].start], o.result.of(cells)
		l.read(w.reach(a, pointer), result)
		equal := result[0].known("a cmpxchg") == cells[o.args[1].start].known("a cmpxchg")
		if result[1] = boolean(equal); equal {
			w.store(l, a, pointer, o.args[2].of(cells))
		}
	}
}

// blockOperation decodes memcpy, memmove and memset.
func (d *decoder) blockOperation(name string, o *operation) action {
	site := d.module.CallSite(o.Site)
	to := access{space: d.module.AddrSpace(o.args[0].typ), align: max(site.Arg(0).Align, 1), writes: true}
	from := access{space: d.module.AddrSpace(o.args[1].typ), align: max(site.Arg(1).Align, 1)}
	return func(w *item, cells []cell) {
		pointer, source, size := cells[o.args[0].start], cells[o.args[1].start], cells[o.args[2].start].known("a length")
		if size == 0 {
			return
		}
		to.size, from.size = size, size
		target := w.reach(to, pointer)
		if name == "memset" {
			for i := range uint(size) {
				field{offset: 8 * i, width: 8}.write(target, source)
			}
			return
		}
		w.reach(from, source)
		distance := castPointer(pointer.lo, to.space, ir.FlatSpace).lo - castPointer(source.lo, from.space, ir.FlatSpace).lo
		if name == "memcpy" && distance != 0 && min(distance, -distance) < size {
			reject("the two sides of a memcpy overlap")
		}
		w.move(pointer, source, to.space, from.space, size)
	}
}

// maskedAccess decodes a load or a store of the elements that a mask enables. It has one pointer, or one
// for each element.
func (d *decoder) maskedAccess(stores bool, pointer, mask, data, result slot) action {
	l := layoutOf(d.module, d.module.Scalar(data.typ))
	a := access{space: d.module.AddrSpace(pointer.typ), size: l.size, align: 1, writes: stores}
	return func(w *item, cells []cell) {
		copy(result.of(cells), data.of(cells))
		for i, enabled := range mask.of(cells) {
			at := pointer.at(cells, i)
			if pointer.count == 1 {
				at.lo += uint64(i) * l.size
			}
			switch {
			case enabled.known("a mask") == 0:
			case stores:
				w.store(l, a, at, data.of(cells)[i:])
			default:
				l.read(w.reach(a, at), result.of(cells)[i:])
			}
		}
	}
}

// loadToLDS copies a dword to the lane's place after an address in LDS. The offset applies to both sides.
func (o *operation) loadToLDS(w *item, cells []cell) {
	const size = 4
	from, to, offset := cells[o.args[0].start], cells[o.args[1].start], cells[o.args[3].start].lo
	if cells[o.args[2].start].lo != size {
		reject("only loads of a dword to LDS are supported")
	}
	from.lo, to.lo = from.lo+offset, to.lo+offset+size*uint64(w.lane)
	w.move(to, from, ir.LocalSpace, ir.GlobalSpace, size)
}
