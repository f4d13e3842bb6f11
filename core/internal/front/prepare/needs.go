package prepare

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/graph"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// callGraph says who refers to what. Its slices are indexed by function ID.
type callGraph struct {
	graph.Graph
	nodes []callNode
}

type callNode struct {
	f *ir.Function
	// variables are those in LDS and GDS that the body names.
	variables     []*ir.Global
	callsIndirect bool
	// firstUse is where the function is first called or has its address taken, or zero.
	firstUse diag.Pos
	// ruledOut holds the inputs that the function's attributes say it does not use.
	ruledOut ir.Inputs
}

// inputAttributes gives, for each bit of ir.Inputs, the attribute's name after "amdgpu-no-".
var inputAttributes = [...]string{
	"workitem-id-x", "workitem-id-y", "workitem-id-z", "workgroup-id-x", "workgroup-id-y", "workgroup-id-z",
	"dispatch-ptr", "queue-ptr", "implicitarg-ptr", "dispatch-id", "lds-kernel-id", "flat-scratch-init",
	"hostcall-ptr", "multigrid-sync-arg", "heap-ptr", "default-queue", "completion-action",
}

func ruledOut(attrs *ir.Attrs) (inputs ir.Inputs) {
	for _, attr := range attrs.Strings {
		if name, ok := strings.CutPrefix(attr.Key, "amdgpu-no-"); ok {
			if bit := slices.Index(inputAttributes[:], name); bit >= 0 {
				inputs |= 1 << bit
			}
		}
	}
	return inputs
}

// needsFinder scans function bodies and initializers.
type needsFinder struct {
	*preparer
	calls *callGraph
	node  *callNode
	// visited holds, for each constant, the latest scan that met it.
	visited []int32
	scan    int32
	// apertures is the input through which a processor without registers for them finds the bases of LDS
	// and scratch, and the queue.
	apertures ir.Inputs
}

// findNeeds fills in the Needs of all functions, apart from their LDS.
func (p *preparer) findNeeds() *callGraph {
	calls := &callGraph{nodes: make([]callNode, p.m.NumFunctionIDs())}
	n := needsFinder{preparer: p, calls: calls, visited: make([]int32, p.m.NumConsts())}
	if !p.t.Has(target.ApertureRegs) {
		if n.apertures = ir.QueuePtr; p.m.CodeObjectVersion() >= 5 {
			n.apertures |= ir.ImplicitArgPtr
		}
	}
	for _, f := range p.m.Functions {
		calls.nodes[f.ID] = callNode{f: f, ruledOut: ruledOut(&f.Attrs)}
		if f.Intrinsic != "" {
			f.Inputs = n.intrinsicInputs(f.Intrinsic)
		} else if f.IsDeclaration() {
			f.Inputs = ir.AllInputs &^ calls.nodes[f.ID].ruledOut
		}
	}
	calls.Reset(len(calls.nodes)+1, int32(len(calls.nodes)))
	for _, f := range p.m.Functions {
		n.body(f)
	}
	n.initializers()
	calls.Finish()
	calls.propagate()
	return calls
}

func (n *needsFinder) intrinsicInputs(name string) ir.Inputs {
	name = strings.TrimPrefix(name, "amdgcn.")
	switch name {
	case "workitem.id.x", "workitem.id.y", "workitem.id.z":
		return ir.WorkItemIDX << (name[len(name)-1] - 'x')
	case "workgroup.id.x", "workgroup.id.y", "workgroup.id.z":
		return ir.WorkgroupIDX << (name[len(name)-1] - 'x')
	case "dispatch.ptr":
		return ir.DispatchPtr
	case "queue.ptr":
		return ir.QueuePtr
	case "dispatch.id":
		return ir.DispatchID
	case "lds.kernel.id":
		return ir.LDSKernelID
	case "implicitarg.ptr":
		return ir.ImplicitArgPtr
	case "is.shared", "is.private":
		return n.apertures
	case "addrspacecast.nonnull":
		return n.apertures | ir.FlatScratch
	case "trap", "ubsantrap":
		if n.t.OS == target.HSA {
			return n.apertures
		}
	}
	return 0
}

func (n *needsFinder) body(f *ir.Function) {
	n.f, n.node = f, &n.calls.nodes[f.ID]
	n.scan++
	for _, param := range f.Params {
		if param.Attrs.Has(ir.ByVal) && !f.IsDeclaration() {
			f.UsesStack = true
			n.cast(ir.PrivateSpace, param.Type)
		}
	}
	for _, block := range f.Blocks {
		for _, v := range block.Insts {
			in := f.Inst(v)
			args := f.Args(in)
			n.pos = in.Pos
			switch in.Op {
			case ir.Alloca:
				f.UsesStack = true
			case ir.AddrSpaceCast:
				n.cast(n.spaceOf(args[0]), in.Type)
			case ir.Call:
				if n.call(in) {
					args = args[1:]
				}
			}
			for _, arg := range args {
				if arg.IsConst() && n.m.Const(arg).Kind >= ir.ConstAggregate {
					n.constant(arg)
				}
			}
		}
	}
}

func (n *needsFinder) cast(from uint32, to ir.Type) {
	if n.f == nil || n.m.AddrSpace(to) != ir.FlatSpace {
		return
	}
	switch from {
	case ir.PrivateSpace:
		n.f.Inputs |= n.apertures | ir.FlatScratch
	case ir.LocalSpace:
		n.f.Inputs |= n.apertures
	}
}

func (n *needsFinder) use(f *ir.Function) {
	if node := &n.calls.nodes[f.ID]; node.firstUse == 0 {
		node.firstUse = n.pos
	}
}

// call reports whether the callee is named directly.
func (n *needsFinder) call(in *ir.Inst) bool {
	f, callee := n.f, n.f.Callee(in)
	switch {
	case callee != nil && callee.Intrinsic != "":
		n.use(callee)
		f.Inputs |= callee.Inputs
		f.Kills = f.Kills || callee.Intrinsic == "amdgcn.kill" || callee.Intrinsic == "amdgcn.wqm.demote"
		if callee.Intrinsic == "amdgcn.implicitarg.ptr" {
			const fields = ir.HostcallBuffer | ir.MultigridSync | ir.Heap | ir.DefaultQueue | ir.CompletionAction
			f.Inputs |= fields &^ n.node.ruledOut
		}
		return true
	case n.m.AsmOf(f.Args(in)[0]) != nil:
		return true
	}
	f.HasCalls, f.UsesStack = true, true
	if callee == nil {
		f.Inputs |= ir.AllInputs &^ n.node.ruledOut &^ ruledOut(n.m.CallSite(in.Site).Attrs)
		n.node.callsIndirect = true
		return false
	}
	n.use(callee)
	n.calls.AddEdge(int32(f.ID), int32(callee.ID))
	return true
}

func (n *needsFinder) constant(v ir.Value) {
	if n.visited[v.ConstIndex()] == n.scan {
		return
	}
	n.visited[v.ConstIndex()] = n.scan
	c := n.m.Const(v)
	switch c.Kind {
	case ir.ConstFunction:
		n.use(n.m.FunctionOf(v))
		n.m.FunctionOf(v).AddressTaken = true
	case ir.ConstAlias:
		n.constant(n.m.AliasOf(v).Aliasee)
	case ir.ConstGlobal:
		if g := n.m.GlobalOf(v); n.node != nil && (g.AddrSpace == ir.LocalSpace || g.AddrSpace == ir.RegionSpace) {
			n.node.variables = append(n.node.variables, g)
		}
	case ir.ConstExpr:
		if c.Op == ir.AddrSpaceCast {
			n.cast(n.m.AddrSpace(n.m.Const(n.m.ConstArgs(c)[0]).Type), c.Type)
		}
	}
	for _, arg := range n.m.ConstArgs(c) {
		n.constant(arg)
	}
}

func (n *needsFinder) initializers() {
	n.f, n.node = nil, nil
	n.scan++
	for _, g := range n.m.Globals {
		if n.pos = g.Pos; g.Init != ir.None {
			n.constant(g.Init)
		}
	}
	for _, alias := range n.m.Aliases {
		n.pos = alias.Pos
		n.constant(alias.Aliasee)
	}
}

// propagate hands the needs of callees to their callers. A function is queued again only when it has
// gained something, which can happen a few times at most.
func (c *callGraph) propagate() {
	var work []int32
	for id := range c.nodes {
		work = append(work, int32(id))
	}
	for len(work) > 0 {
		id := work[len(work)-1]
		work = work[:len(work)-1]
		for _, caller := range c.Preds(id) {
			from, to := c.nodes[id].f, c.nodes[caller].f
			inputs := from.Inputs
			if from.IsDeclaration() {
				inputs &^= c.nodes[caller].ruledOut
			}
			if inputs&^to.Inputs != 0 || from.Kills && !to.Kills {
				to.Inputs, to.Kills = to.Inputs|inputs, to.Kills || from.Kills
				work = append(work, caller)
			}
		}
	}
}

// dropUnused removes the declarations that nothing refers to, and the inlined functions that no other
// module needs. Other internal functions stay even if nothing calls them: someone pasted them to see their code.
func (p *preparer) dropUnused(calls *callGraph) {
	p.m.Functions = slices.DeleteFunc(p.m.Functions, func(f *ir.Function) bool {
		if f.IsDeclaration() {
			return calls.nodes[f.ID].firstUse == 0
		}
		discardable := f.Linkage.IsLocal() || f.Linkage == ir.LinkOnceODR
		return discardable && p.inlined[f.ID] && calls.nodes[f.ID].firstUse == 0
	})
}
