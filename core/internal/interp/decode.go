package interp

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// action runs one instruction for one work-item, on the cells of its frame.
type action func(w *item, cells []cell)

// step is a decoded instruction. It has an action, or it acts on all the lanes that are together.
type step struct {
	pos         diag.Pos
	run         action
	acrossLanes func(lanes []*item)
}

type function struct {
	id    int
	steps []step
	// template is a new frame: the parameters first, and the constants filled in.
	template []cell
	spare    [][]cell
}

// slot is the place of a value in a frame.
type slot struct {
	start, count int
	typ          ir.Type
}

func (s slot) of(cells []cell) []cell { return cells[s.start : s.start+s.count] }

// at returns element i of a vector. A scalar serves for every element.
func (s slot) at(cells []cell, i int) cell {
	switch s.count {
	case 0:
		return cell{}
	case 1:
		return cells[s.start]
	}
	return cells[s.start+i]
}

type decoder struct {
	*machine
	source   *ir.Function
	template []cell
	slots    map[ir.Value]slot
	starts   []int // the first step of each block
}

// operation is an instruction or a constant expression, with its operands placed.
type operation struct {
	ir.Inst
	values []ir.Value
	args   []slot
	result slot
}

func newDecoder(m *machine, source *ir.Function) *decoder {
	return &decoder{machine: m, source: source, slots: map[ir.Value]slot{}}
}

func (m *machine) decoded(source *ir.Function) *function {
	if m.functions[source.ID] == nil {
		m.functions[source.ID] = newDecoder(m, source).decodeFunction()
	}
	return m.functions[source.ID]
}

func (d *decoder) decodeFunction() *function {
	if d.source.IsDeclaration() {
		reject("%s is called but not defined", d.source.Name)
	}
	for i := range d.source.Params {
		d.operand(ir.ParamValue(i))
	}
	fn := &function{id: d.source.ID}
	d.starts = make([]int, len(d.source.Blocks))
	for b, block := range d.source.Blocks {
		d.starts[b] = len(fn.steps)
		for _, v := range block.Insts {
			if in := d.source.Inst(v); in.Op != ir.Phi {
				d.pos = in.Pos
				fn.steps = append(fn.steps, d.decodeStep(d.operation(*in, d.source.Args(in), d.operand(v))))
			}
		}
	}
	fn.template = d.template
	return fn
}

func (d *decoder) operation(in ir.Inst, values []ir.Value, result slot) *operation {
	o := &operation{Inst: in, values: values, args: make([]slot, len(values)), result: result}
	for i, v := range values {
		if !v.IsBlock() {
			o.args[i] = d.operand(v)
		}
	}
	return o
}

func (d *decoder) decodeStep(o *operation) step {
	s := step{pos: o.Pos}
	switch {
	case o.Op.IsTerminator():
		s.run = d.terminator(o)
	case o.Op != ir.Call:
		s.run = d.instruction(o)
	case d.module.AsmOf(o.values[0]) != nil:
		s.run = d.assembly(o)
	case d.source.IntrinsicOf(&o.Inst) == "":
		s.run = d.call(o)
	default:
		callee := d.source.Callee(&o.Inst)
		o.values, o.args = o.values[1:], o.args[1:]
		if isCrossLane(callee) {
			s.acrossLanes = d.crossLane(strings.TrimPrefix(callee.Intrinsic, "amdgcn."), o)
		} else {
			s.run = d.intrinsic(callee.Intrinsic, o)
		}
	}
	return s
}

func widthOf(m *ir.Module, t ir.Type) uint {
	if t == ir.Ptr+ir.BufferFatSpace {
		return 64 // it is held as the global address that it stands for
	}
	width := uint(m.Bits(m.Scalar(t)))
	if width > maxWidth {
		reject("%s is wider than the interpreter's %d bits", m.TypeString(t), maxWidth)
	}
	return width
}

func cellCount(m *ir.Module, t ir.Type) int {
	switch info := m.Type(t); info.Kind {
	case ir.IntKind, ir.FloatKind, ir.PointerKind:
		return 1
	case ir.VectorKind, ir.ArrayKind:
		return int(info.Len) * cellCount(m, info.Elem)
	case ir.StructKind:
		return cellsBefore(m, t, int(info.Len))
	}
	return 0
}

// cellsBefore counts the cells of an aggregate's first n members.
func cellsBefore(m *ir.Module, t ir.Type, n int) int {
	info := m.Type(t)
	if info.Kind != ir.StructKind {
		return n * cellCount(m, info.Elem)
	}
	count := 0
	for _, field := range info.Fields[:n] {
		count += cellCount(m, field)
	}
	return count
}

func (d *decoder) newSlot(t ir.Type) slot {
	s := slot{len(d.template), cellCount(d.module, t), t}
	d.template = append(d.template, make([]cell, s.count)...)
	return s
}

func (d *decoder) operand(v ir.Value) slot {
	s, ok := d.slots[v]
	if ok {
		return s
	}
	if v.IsConst() {
		s = d.newSlot(d.module.Const(v).Type)
		d.evaluate(v, s)
	} else {
		s = d.newSlot(d.source.TypeOf(v))
	}
	d.slots[v] = s
	return s
}

// evaluate writes a constant into the template.
func (d *decoder) evaluate(v ir.Value, s slot) {
	c := d.module.Const(v)
	switch c.Kind {
	case ir.ConstZero, ir.ConstMetadata, ir.ConstAsm:
	case ir.ConstInt, ir.ConstFloat:
		d.template[s.start].word = word{c.Bits, d.module.Word(c, 1)}
	case ir.ConstUndef, ir.ConstPoison:
		fill(s.of(d.template), poison)
	case ir.ConstBytes:
		for i, b := range []byte(d.module.Bytes(c)) {
			d.template[s.start+i] = number(uint64(b))
		}
	case ir.ConstAggregate:
		for _, element := range d.module.ConstArgs(c) {
			from := d.operand(element)
			s.start += copy(d.template[s.start:], from.of(d.template))
		}
	case ir.ConstGlobal:
		d.template[s.start] = number(d.addresses[d.module.GlobalOf(v)])
	case ir.ConstFunction:
		d.template[s.start] = number(functionAddress(d.module.FunctionOf(v)))
	case ir.ConstExpr:
		in := ir.Inst{Op: c.Op, Pred: c.Pred, Flags: c.Flags, Type: c.Type, Elem: c.Elem}
		run := d.instruction(d.operation(in, d.module.ConstArgs(c), s))
		run(&item{machine: d.machine}, d.template)
	default:
		reject("aliases are not supported")
	}
}

func fill(cells []cell, c cell) {
	for i := range cells {
		cells[i] = c
	}
}

// edge returns the action that moves to a block and gives its phis their values, all at once.
func (d *decoder) edge(from ir.BlockID, to ir.Value) action {
	var sources, phis []slot
	for _, v := range d.source.Blocks[to.Block()].Insts {
		in := d.source.Inst(v)
		if in.Op != ir.Phi {
			break
		}
		for args := d.source.Args(in); len(args) > 0; args = args[2:] {
			if args[1] == from.Value() {
				sources, phis = append(sources, d.operand(args[0])), append(phis, d.operand(v))
				break
			}
		}
	}
	var values []cell
	return func(w *item, cells []cell) {
		values = values[:0]
		for _, source := range sources {
			values = append(values, source.of(cells)...)
		}
		rest := values
		for _, phi := range phis {
			rest = rest[copy(phi.of(cells), rest):]
		}
		w.top().pc = d.starts[to.Block()]
		w.reconverge()
	}
}

func (d *decoder) terminator(o *operation) action {
	edges := make([]action, len(o.values))
	for i, v := range o.values {
		if v.IsBlock() {
			edges[i] = d.edge(o.Block, v)
		}
	}
	switch o.Op {
	case ir.Br:
		return edges[0]
	case ir.CondBr:
		return func(w *item, cells []cell) { edges[2-cells[o.args[0].start].known("a branch")](w, cells) }
	case ir.Switch:
		return func(w *item, cells []cell) {
			value, taken := cells[o.args[0].start], edges[1]
			value.known("a branch")
			for i := 2; i < len(edges); i += 2 {
				if cells[o.args[i].start] == value {
					taken = edges[i+1]
				}
			}
			taken(w, cells)
		}
	case ir.Ret:
		value := o.arg(0)
		return func(w *item, cells []cell) { w.leave(value.of(cells)) }
	}
	return func(*item, []cell) { reject("an unreachable instruction is reached") }
}

// arg returns an operand, or an empty slot if there are fewer.
func (o *operation) arg(i int) slot {
	if i < len(o.args) {
		return o.args[i]
	}
	return slot{}
}

func functionAddress(f *ir.Function) uint64 { return functionAperture<<32 | uint64(f.ID)<<8 }

func (m *machine) functionAt(address uint64) *ir.Function {
	for _, f := range m.module.Functions {
		if functionAddress(f) == address {
			return f
		}
	}
	return nil
}

func (d *decoder) call(o *operation) action {
	return func(w *item, cells []cell) {
		callee := w.functionAt(cells[o.args[0].start].known("a call's target"))
		if callee == nil || callee.Type != o.Elem {
			reject("a call's target is not a function of its type")
		}
		params := w.enter(w.decoded(callee), o.result.of(cells))
		for i, arg := range o.args[1:] {
			copy(params, arg.of(cells))
			if attrs := callee.Params[i].Attrs; attrs.Has(ir.ByVal) {
				size := w.module.SizeOf(attrs.Type)
				params[0] = number(w.addPrivate(size))
				w.move(params[0], cells[arg.start], ir.PrivateSpace, ir.PrivateSpace, size)
			}
			params = params[arg.count:]
		}
		w.reconverge()
	}
}

// assembly decodes inline assembly that has no text. Its results are taken to be tied to its first
// operands, in order.
func (d *decoder) assembly(o *operation) action {
	if d.module.AsmOf(o.values[0]).Text != "" {
		reject("inline assembly is not supported")
	}
	return func(_ *item, cells []cell) {
		result := o.result.of(cells)
		for _, arg := range o.args[1:] {
			result = result[copy(result, arg.of(cells)):]
		}
	}
}
