package emit

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Before code object 5 the runtime cannot size a dynamic stack, so a kernel asks for these many bytes.
const (
	assumedCallStack   = 16384
	assumedAllocaStack = 4096
)

// totals are what a function needs together with all that it calls.
type totals struct {
	sgprs, vgprs, agprs, scratch     int
	vcc, flatScratch                 bool
	dynamic, recursive, callsUnknown bool
}

// cover makes t enough for a callee too, but for the stack, which adds up instead.
func (t *totals) cover(callee totals) {
	t.sgprs, t.vgprs, t.agprs = max(t.sgprs, callee.sgprs), max(t.vgprs, callee.vgprs), max(t.agprs, callee.agprs)
	t.vcc, t.flatScratch = t.vcc || callee.vcc, t.flatScratch || callee.flatScratch
	t.dynamic, t.recursive = t.dynamic || callee.dynamic, t.recursive || callee.recursive
	t.callsUnknown = t.callsUnknown || callee.callsUnknown
}

func (t *totals) dynamicStack() bool { return t.dynamic || t.recursive || t.callsUnknown }
func (t *totals) usesScratch() bool  { return t.scratch > 0 || t.dynamicStack() }

// addUp sets every function's totals, and returns the most registers that any callable one uses.
func (w *moduleWriter) addUp(codes []*Code) (most totals) {
	callees := w.callGraph(codes)
	for _, c := range codes {
		if !c.abi.IsEntry() {
			most.cover(totals{sgprs: c.total.sgprs, vgprs: c.total.vgprs, agprs: c.total.agprs})
		}
	}
	order := addStacks(codes, callees)
	unknown := totals{sgprs: most.sgprs, vgprs: most.vgprs, agprs: most.agprs, vcc: true, flatScratch: w.t.Has(target.Flat)}
	for changed := true; changed; {
		changed = false
		for _, i := range order {
			total := &codes[i].total
			before := *total
			for _, callee := range callees[i] {
				total.cover(codes[callee].total)
			}
			if total.callsUnknown {
				total.cover(unknown)
			}
			changed = changed || *total != before
		}
	}
	for _, c := range codes {
		c.setFigures(w.version)
	}
	return most
}

// callGraph starts each function's totals at its own usage, and returns its callees by index.
func (w *moduleWriter) callGraph(codes []*Code) [][]int {
	index := make(map[string]int, len(codes))
	for i, c := range codes {
		index[c.Name] = i
	}
	for _, alias := range w.m.Aliases {
		if f := w.m.FunctionOf(alias.Aliasee); f != nil && !f.IsDeclaration() {
			index[alias.Name] = index[f.Name]
		}
	}
	callees := make([][]int, len(codes))
	for i, c := range codes {
		u := &c.usage
		c.total = totals{
			sgprs: u.SGPRs, vgprs: u.VGPRs, agprs: u.AGPRs, scratch: u.FrameSize,
			vcc: u.VCC, flatScratch: u.FlatScratch, dynamic: u.DynamicStack, callsUnknown: u.IndirectCalls,
		}
		for _, name := range u.Callees {
			if callee, defined := index[name]; defined {
				callees[i] = append(callees[i], callee)
			} else {
				c.total.callsUnknown = true
			}
		}
	}
	return callees
}

// addStacks adds to each frame that of its deepest chain of calls, marks the calls that close a
// cycle, and returns the functions with callees first.
func addStacks(codes []*Code, callees [][]int) (order []int) {
	const unseen, open, done = 0, 1, 2
	state, next := make([]uint8, len(codes)), make([]int, len(codes))
	var path []int
	for root := range codes {
		if state[root] == unseen {
			path, state[root] = append(path, root), open
		}
		for len(path) > 0 {
			i := path[len(path)-1]
			c := codes[i]
			if next[i] == len(callees[i]) {
				path, state[i], order = path[:len(path)-1], done, append(order, i)
				continue
			}
			switch callee := callees[i][next[i]]; state[callee] {
			case unseen:
				path, state[callee] = append(path, callee), open
				continue
			case open:
				c.total.recursive = true
			case done:
				c.total.scratch = max(c.total.scratch, c.usage.FrameSize+codes[callee].total.scratch)
			}
			next[i]++
		}
	}
	return order
}

func (c *Code) setFigures(version int) {
	t, total := c.target, &c.total
	if c.abi.IsEntry() {
		total.sgprs = max(total.sgprs, c.abi.InputSGPRs)
		if !c.Kernel {
			total.vgprs = max(total.vgprs, c.abi.InputVGPRs)
		}
		if version < 5 && t.OS == target.HSA {
			total.scratch += assumedCallStack*bit(total.recursive || total.callsUnknown) + assumedAllocaStack*bit(total.dynamic)
		}
	}
	c.VGPRs, c.AGPRs, c.ScratchBytes, c.LowerBound = total.vgprs, total.agprs, total.scratch, total.callsUnknown
	c.SGPRs = total.sgprs + c.extraSGPRs()
	if !c.abi.IsEntry() {
		return
	}
	if t.Has(target.SGPRInitBug) {
		c.SGPRs = t.AddressableSGPRs()
	}
	if c.ScratchBytes > t.MaxScratch() {
		diag.Fail(c.pos(), "%s needs %d bytes of stack for each lane, and %s allows %d", c.Name, c.ScratchBytes, t.Name, t.MaxScratch())
	}
	least, most := c.abi.WorkgroupSizes()
	c.Occupancy, c.WorkgroupSize = t.Occupancy(c.allocatedVGPRs(), c.SGPRs, c.LDSBytes, least, most)
	c.PaddingVGPRs = c.allocatedVGPRs() - max(t.TotalVGPRs(c.VGPRs, c.AGPRs), 1)
}

func (c *Code) pos() diag.Pos { return c.symbol().Pos }

func (c *Code) symbol() *ir.Symbol {
	if c.ir == nil {
		return &ir.Symbol{Name: c.Name}
	}
	return &c.ir.Symbol
}

func (c *Code) extraSGPRs() int { return c.target.ExtraSGPRs(c.total.vcc, c.total.flatScratch) }

// allocatedVGPRs returns what a wave is charged: at least one, and enough to keep the occupancy
// at the most that the function asks for.
func (c *Code) allocatedVGPRs() int {
	t := c.target
	n := max(t.TotalVGPRs(c.VGPRs, c.AGPRs), 1)
	if c.abi.MaxWaves < t.MaxWaves() {
		n = max(n, min(t.VGPRsForWaves(c.abi.MaxWaves+1)+1, t.VGPRsForWaves(c.abi.MaxWaves)))
	}
	return n
}
