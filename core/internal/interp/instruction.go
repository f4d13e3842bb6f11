package interp

import "github.com/gfxc/gfxc/core/internal/ir"

// scalarOp computes one element from operands that are not poison. Absent operands are zero.
type scalarOp func(a, b, c cell) cell

func (op scalarOp) apply(a, b, c cell) cell {
	if max(a.state, b.state, c.state) == poisoned {
		return poison
	}
	return op(a, b, c)
}

func (o *operation) elementwise(op scalarOp) action {
	a, b, c := o.arg(0), o.arg(1), o.arg(2)
	return func(_ *item, cells []cell) {
		for i := range o.result.count {
			cells[o.result.start+i] = op.apply(a.at(cells, i), b.at(cells, i), c.at(cells, i))
		}
	}
}

// instruction decodes anything but a terminator, a phi or a call.
func (d *decoder) instruction(o *operation) action {
	switch o.Op {
	case ir.Select:
		return o.choose
	case ir.Freeze:
		return func(_ *item, cells []cell) { copy(o.result.of(cells), o.args[0].of(cells)) }
	case ir.BitCast:
		return d.bitcast(o)
	case ir.ExtractElement:
		return o.extractElement
	case ir.InsertElement:
		return o.insertElement
	case ir.ShuffleVector:
		return o.shuffle
	case ir.ExtractValue, ir.InsertValue:
		return d.member(o)
	case ir.Alloca, ir.GetElementPtr, ir.Load, ir.Store, ir.AtomicRMW, ir.CmpXchg:
		return d.memoryInstruction(o)
	case ir.Fence:
		return func(*item, []cell) {}
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		run := o.elementwise(d.arithmetic(o))
		return func(w *item, cells []cell) {
			for _, divisor := range o.args[1].of(cells) {
				divisor.known("a divisor")
			}
			run(w, cells)
		}
	}
	if o.Op.IsCast() {
		return o.elementwise(d.conversion(o))
	}
	return o.elementwise(d.arithmetic(o))
}

func (d *decoder) arithmetic(o *operation) scalarOp {
	t := o.args[0].typ
	width := widthOf(d.module, t)
	switch {
	case o.Op == ir.ICmp:
		return func(a, b, _ cell) cell { return integerCompare(o.Pred, o.Flags, a.word, b.word, width) }
	case o.Op == ir.FCmp:
		f := formatOf(d.module, t)
		return func(a, b, _ cell) cell {
			x, y := f.value(a), f.value(b)
			if breaksFlags(o.Flags, x) || breaksFlags(o.Flags, y) {
				return poison
			}
			return floatCompare(o.Pred, x, y)
		}
	case o.Op == ir.FNeg:
		return func(a, _, _ cell) cell { return cell{a.xor(signBit(width)), a.state} }
	case !o.Op.IsBinary():
		reject("%s is not supported", o.Op)
	case o.Op >= ir.FAdd:
		return formatOf(d.module, t).operation(o.Op.String(), o.Flags)
	}
	return func(a, b, _ cell) cell { return integerBinary(o.Op, o.Flags, a.word, b.word, width) }
}

func (d *decoder) conversion(o *operation) scalarOp {
	source := o.args[0].typ
	from, to := widthOf(d.module, source), widthOf(d.module, o.Type)
	switch o.Op {
	case ir.FPTrunc, ir.FPExt:
		old, f := formatOf(d.module, source), formatOf(d.module, o.Type)
		return func(a, _, _ cell) cell { return f.round(old.value(a)) }
	case ir.FPToUI, ir.FPToSI:
		f := formatOf(d.module, source)
		return func(a, _, _ cell) cell {
			if result, fits := toInteger(f.value(a), to, o.Op == ir.FPToSI); fits {
				return cell{word: result}
			}
			return poison
		}
	case ir.UIToFP, ir.SIToFP:
		f := formatOf(d.module, o.Type)
		return func(a, _, _ cell) cell {
			if o.Flags&ir.NNeg != 0 && a.bit(from-1) {
				return poison
			}
			return f.fromInteger(a.word, from, o.Op == ir.SIToFP)
		}
	case ir.AddrSpaceCast:
		old, space := d.module.AddrSpace(source), d.module.AddrSpace(o.Type)
		return func(a, _, _ cell) cell { return castPointer(a.lo, old, space) }
	}
	return func(a, _, _ cell) cell { return resize(o.Op, o.Flags, a.word, from, to) }
}

func (d *decoder) bitcast(o *operation) action {
	from, to := widthOf(d.module, o.args[0].typ), widthOf(d.module, o.Type)
	return func(_ *item, cells []cell) {
		source := o.args[0].of(cells)
		for i := range uint(o.result.count) {
			var c cell
			for at := i * to; at < (i+1)*to; at += from - at%from {
				piece := source[at/from]
				c.word = c.or(piece.shr(at % from).shl(at - i*to).truncate(to))
				if piece.state != defined {
					c.state = poisoned
				}
			}
			o.result.of(cells)[i] = c
		}
	}
}

func (o *operation) choose(_ *item, cells []cell) {
	for i := range o.result.count {
		c := poison
		if condition := o.args[0].at(cells, i); condition.state == defined {
			c = o.args[2-condition.lo].at(cells, i)
		}
		cells[o.result.start+i] = c
	}
}

// isIndex reports whether a value is a defined index below n.
func (c cell) isIndex(n int) bool { return c.state == defined && c.hi == 0 && c.lo < uint64(n) }

func (o *operation) extractElement(_ *item, cells []cell) {
	cells[o.result.start] = poison
	if index := cells[o.args[1].start]; index.isIndex(o.args[0].count) {
		cells[o.result.start] = o.args[0].of(cells)[index.lo]
	}
}

func (o *operation) insertElement(_ *item, cells []cell) {
	result, index := o.result.of(cells), cells[o.args[2].start]
	if !index.isIndex(len(result)) {
		fill(result, poison)
		return
	}
	copy(result, o.args[0].of(cells))
	result[index.lo] = cells[o.args[1].start]
}

func (o *operation) shuffle(_ *item, cells []cell) {
	n := o.args[0].count
	for i, index := range o.args[2].of(cells) {
		c := poison
		if index.isIndex(2 * n) {
			c = o.args[int(index.lo)/n].at(cells, int(index.lo)%n)
		}
		cells[o.result.start+i] = c
	}
}

func (d *decoder) member(o *operation) action {
	indices := o.values[1:]
	if o.Op == ir.InsertValue {
		indices = indices[1:]
	}
	t, skipped := o.args[0].typ, 0
	for _, v := range indices {
		index, _ := d.module.IntValue(v)
		skipped += cellsBefore(d.module, t, int(index))
		t, _ = d.module.Member(t, index)
	}
	if o.Op == ir.ExtractValue {
		return func(_ *item, cells []cell) { copy(o.result.of(cells), o.args[0].of(cells)[skipped:]) }
	}
	return func(_ *item, cells []cell) {
		copy(o.result.of(cells), o.args[0].of(cells))
		copy(o.result.of(cells)[skipped:], o.args[1].of(cells))
	}
}
