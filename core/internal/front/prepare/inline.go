package prepare

import (
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/ir"
)

func (p *preparer) wantsInlining(call *ir.Inst, callee *ir.Function) bool {
	if callee == nil || callee.IsDeclaration() || callee.IsEntry() || callee.Linkage.IsInterposable() {
		return false
	}
	site := p.m.CallSite(call.Site).Attrs
	asked := site.Has(ir.AlwaysInline) || callee.Attrs.Has(ir.AlwaysInline) && !site.Has(ir.NoInline)
	return asked && call.Elem == callee.Type && callee.CallConv != ir.AMDGPUGfxWholeWave
}

// inlineAll inlines callees before their callers, so each body is copied in its final form. In a cycle
// of always-inline functions, the call that closes the cycle stays.
func (p *preparer) inlineAll(work []contents) {
	var calls graph.Graph
	root, functions := int32(len(work)), make([]*ir.Function, len(work))
	calls.Reset(len(work)+1, root)
	for _, f := range p.m.Functions {
		if f.IsDeclaration() || work[f.ID]&hasInlineCall == 0 {
			continue
		}
		calls.AddEdge(root, int32(f.ID))
		functions[f.ID] = f
		eachInst(f, ir.Call, func(call *ir.Inst) {
			if callee := f.Callee(call); p.wantsInlining(call, callee) {
				calls.AddEdge(int32(f.ID), int32(callee.ID))
				functions[callee.ID] = callee
			}
		})
	}
	calls.Finish()
	ready := make([]bool, len(work))
	p.inlined = make([]bool, len(work))
	for i := len(calls.RPO) - 1; i > 0; i-- {
		f := functions[calls.RPO[i]]
		if p.open(f); work[f.ID]&hasInlineCall != 0 {
			p.inlineCalls(ready)
			work[f.ID] = p.normalize()
		}
		ready[f.ID] = !hasDynamicAlloca(f)
	}
}

// isStatic reports whether an alloca is made once for each call of its function, with a known size.
func isStatic(f *ir.Function, alloca *ir.Inst) bool {
	_, known := f.Module.IntValue(f.Args(alloca)[0])
	return known && alloca.Block == 0
}

func hasDynamicAlloca(f *ir.Function) (found bool) {
	eachInst(f, ir.Alloca, func(in *ir.Inst) { found = found || !isStatic(f, in) })
	return found
}

func (p *preparer) inlineCalls(ready []bool) {
	p.rewrite(func(v ir.Value, in ir.Inst, args []ir.Value) {
		if callee := p.f.Callee(&in); p.wantsInlining(&in, callee) && ready[callee.ID] {
			c := inlining{editor: &p.editor, callee: callee, values: make([]ir.Value, len(callee.Insts))}
			c.passArguments(args[1:])
			p.replace(v, c.copyBody())
			p.inlined[callee.ID] = true
		}
	})
	p.placeAllocas()
}

// inlining copies one callee to the editor's place.
type inlining struct {
	*editor
	callee *ir.Function
	// values and blocks map the callee's to the caller's.
	values []ir.Value
	blocks []ir.BlockID
}

func (c *inlining) passArguments(args []ir.Value) {
	for i, arg := range args {
		if attrs := c.callee.Params[i].Attrs; attrs.Has(ir.ByVal) {
			copied := c.newAlloca(attrs.Type, max(attrs.Align, c.m.AlignOf(attrs.Type)))
			c.newAllocas = append(c.newAllocas, copied)
			size := c.m.Int(ir.I64, c.m.SizeOf(attrs.Type))
			align := ir.ParamAttrs{Align: attrs.Align}
			call := c.intrinsic("memcpy", ir.Void, copied, arg, size, ir.False)
			c.f.Inst(call).Site = c.m.AddCallSite(ir.CallSite{Args: []ir.ParamAttrs{align, align}})
			if t := c.f.TypeOf(arg); t != c.f.TypeOf(copied) {
				copied = c.op(ir.AddrSpaceCast, t, copied)
			}
			arg = copied
		}
		c.values[ir.ParamValue(i)] = arg
	}
}

// copyBody returns the call's result, and leaves the editor after the copy.
func (c *inlining) copyBody() ir.Value {
	callee := c.callee
	c.blocks = append(c.blocks, c.block)
	for _, block := range callee.Blocks[1:] {
		c.blocks = append(c.blocks, c.newBlock(""))
		c.f.Blocks[len(c.f.Blocks)-1].Pos = block.Pos
	}
	c.copyInstructions()
	if last := callee.Terminator(0); last.Op == ir.Ret {
		c.placeBlock(0)
		return c.returned(last)
	}
	after := c.newBlock("")
	var results []ir.Value
	for b := range ir.BlockID(len(callee.Blocks)) {
		if b > 0 {
			c.startBlock(c.blocks[b])
		}
		c.placeBlock(b)
		if last := callee.Terminator(b); last.Op == ir.Ret {
			results = append(results, c.returned(last), c.block.Value())
			c.op(ir.Br, ir.Void, after.Value())
		}
		c.endBlock()
	}
	c.startBlock(after)
	switch {
	case callee.Result == ir.Void || len(results) == 0:
		return c.m.Poison(callee.Result)
	case len(results) == 2:
		return results[0]
	}
	return c.op(ir.Phi, callee.Result, results...)
}

func (c *inlining) mapped(v ir.Value) ir.Value {
	switch {
	case v.IsLocal():
		return c.values[v]
	case v.IsBlock():
		return c.blocks[v.Block()].Value()
	}
	return v
}

func (c *inlining) returned(ret *ir.Inst) ir.Value {
	if args := c.callee.Args(ret); len(args) > 0 {
		return c.mapped(args[0])
	}
	return c.m.Poison(ir.Void)
}

func (c *inlining) copyInstructions() {
	firstOperand := len(c.f.Operands)
	for _, block := range c.callee.Blocks {
		for _, v := range block.Insts {
			in := *c.callee.Inst(v)
			if in.Op == ir.Ret {
				continue
			}
			// A call may now be given the caller's stack, and scopes held for one run of the callee only.
			in.Flags &^= ir.Tail | ir.MustTail
			if c.m.Attached(in.Attachments, ir.MDNoAlias) != 0 {
				in.Attachments = c.m.Attach(in.Attachments, ir.MDNoAlias, 0)
			}
			c.values[v] = c.create(in, c.callee.Args(&in)...)
		}
	}
	for i := firstOperand; i < len(c.f.Operands); i++ {
		c.f.Operands[i] = c.mapped(c.f.Operands[i])
	}
}

func (c *inlining) placeBlock(b ir.BlockID) {
	for _, v := range c.callee.Blocks[b].Insts {
		switch c.callee.Inst(v).Op {
		case ir.Ret:
		case ir.Alloca:
			c.newAllocas = append(c.newAllocas, c.values[v])
		default:
			c.place(c.values[v])
		}
	}
}
