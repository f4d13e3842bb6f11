package prepare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// ldsLayout gives addresses to the variables in LDS and GDS.
//
// A variable that a callable function names gets one address in all the kernels that can reach it: the
// lowest that is free in each of them. So functions need no table to find their variables, at the price
// of some padding in a kernel that shares variables with a larger one. A kernel's own variables follow,
// and then dynamic LDS.
type ldsLayout struct {
	*preparer
	calls  *callGraph
	frames []*frame
	// users lists the frames in which a callable function names a variable, and common those variables.
	users  map[*ir.Global][]*frame
	common []*ir.Global
}

// frame is the LDS and GDS of one kernel or shader.
type frame struct {
	*ir.Needs
	// entry is nil for the frame of the functions that no kernel of this module reaches.
	entry *ir.Function
	// dynamic lists the variables of no size that it names itself, and sharesDynamic says that a callee names one.
	dynamic       []*ir.Global
	sharesDynamic bool
}

func (fr *frame) size(g *ir.Global) *uint64 {
	if g.AddrSpace == ir.RegionSpace {
		return &fr.GDSSize
	}
	return &fr.LDSSize
}

func (p *preparer) layOutLDS(calls *callGraph) {
	l := ldsLayout{preparer: p, calls: calls}
	for _, node := range calls.nodes {
		if f := node.f; f.IsEntry() && !f.IsDeclaration() {
			f.LDSSize, f.GDSSize = reserved(f, "amdgpu-lds-size"), reserved(f, "amdgpu-gds-size")
			l.frames = append(l.frames, &frame{Needs: &f.Needs, entry: f})
		}
	}
	l.findCommon()
	l.reserveFixed()
	l.placeCommon()
	for _, fr := range l.frames {
		l.placeOwn(fr)
	}
	l.placeDynamic()
	for _, fr := range l.frames {
		l.checkSize(fr)
	}
}

func reserved(f *ir.Function, attribute string) uint64 {
	least, _, _ := strings.Cut(f.Attrs.Get(attribute), ",")
	n, _ := strconv.ParseUint(least, 10, 32)
	return n
}

func (l *ldsLayout) isDynamic(g *ir.Global) bool {
	return g.AddrSpace == ir.LocalSpace && l.m.SizeOf(g.Type) == 0 && g.Init == ir.None
}

// align lets a large variable be accessed in wide pieces.
func (l *ldsLayout) align(g *ir.Global) uint64 {
	align := l.m.GlobalAlign(g)
	for l.options.Optimize && align < 16 && align < l.m.SizeOf(g.Type) {
		align *= 2
	}
	return align
}

func (l *ldsLayout) findCommon() {
	nodes := l.calls.nodes
	if !slices.ContainsFunc(nodes, func(n callNode) bool { return len(n.variables) > 0 && !n.f.IsEntry() }) {
		return
	}
	l.users = map[*ir.Global][]*frame{}
	reachedBy := make([]*frame, len(nodes))
	for _, fr := range l.frames {
		l.reach(fr, []int32{int32(fr.entry.ID)}, reachedBy)
	}
	var unreached []int32
	for id, node := range nodes {
		if reachedBy[id] == nil && !node.f.IsEntry() {
			unreached = append(unreached, int32(id))
		}
	}
	rest := &frame{Needs: &ir.Needs{}}
	l.reach(rest, unreached, reachedBy)
	l.frames = append(l.frames, rest)
}

// reach adds a frame to the users of the variables of all that some functions can call.
func (l *ldsLayout) reach(fr *frame, work []int32, reachedBy []*frame) {
	for indirect := false; len(work) > 0; {
		id := work[len(work)-1]
		work = work[:len(work)-1]
		if reachedBy[id] == fr {
			continue
		}
		reachedBy[id] = fr
		node := &l.calls.nodes[id]
		work = append(work, l.calls.Succs(id)...)
		if !indirect && (node.callsIndirect || node.f.IsDeclaration()) {
			indirect = true
			for _, other := range l.calls.nodes {
				if other.f.AddressTaken && !other.f.IsEntry() {
					work = append(work, int32(other.f.ID))
				}
			}
		}
		if !node.f.IsEntry() {
			for _, g := range node.variables {
				l.addUser(g, fr)
			}
		}
	}
}

func (l *ldsLayout) addUser(g *ir.Global, fr *frame) {
	users := l.users[g]
	if len(users) == 0 {
		l.common = append(l.common, g)
	}
	if len(users) == 0 || users[len(users)-1] != fr {
		l.users[g] = append(users, fr)
	}
}

// reserveFixed honours the addresses that an earlier compiler has chosen, and makes a kernel a user of the
// common variables that only its own body names.
func (l *ldsLayout) reserveFixed() {
	for _, fr := range l.frames {
		if fr.entry == nil {
			continue
		}
		for _, g := range l.calls.nodes[fr.entry.ID].variables {
			if l.fix(g, fr); l.users[g] != nil && !slices.Contains(l.users[g], fr) {
				l.users[g] = append(l.users[g], fr)
			}
		}
	}
	for _, g := range l.common {
		l.fix(g, l.users[g]...)
	}
}

func (l *ldsLayout) fix(g *ir.Global, frames ...*frame) {
	if g.Init != ir.None && !l.m.IsUndef(g.Init) {
		diag.Fail(g.Pos, "@%s cannot have an initializer, since nothing sets up LDS at launch; make it poison and store to it", g.Name)
	}
	if address, ok := l.m.TupleInt(l.m.Attached(g.Attachments, ir.MDAbsoluteSymbol), 0); ok {
		g.LDSOffset = int64(uint32(address))
		for _, fr := range frames {
			*fr.size(g) = max(*fr.size(g), uint64(g.LDSOffset)+l.m.SizeOf(g.Type))
			fr.UsesDynamicLDS = fr.UsesDynamicLDS || l.isDynamic(g)
		}
	}
}

// byPacking orders variables so that they need little padding.
func (l *ldsLayout) byPacking(a, b *ir.Global) int {
	return cmp.Or(cmp.Compare(l.align(b), l.align(a)), cmp.Compare(l.m.SizeOf(b.Type), l.m.SizeOf(a.Type)))
}

func (l *ldsLayout) end(g *ir.Global, address uint64) uint64 {
	return min(address+l.m.SizeOf(g.Type), ir.MaxSize)
}

func (l *ldsLayout) placeCommon() {
	sorting.Stable(l.common, func(a, b *ir.Global) int {
		return cmp.Or(cmp.Compare(len(l.users[b]), len(l.users[a])), l.byPacking(a, b))
	})
	for _, g := range l.common {
		if g.LDSOffset >= 0 {
			continue
		}
		address := uint64(0)
		for _, fr := range l.users[g] {
			address = ir.AlignUp(max(address, *fr.size(g)), l.align(g))
			fr.sharesDynamic = fr.sharesDynamic || l.isDynamic(g)
		}
		if !l.isDynamic(g) {
			g.LDSOffset, g.Align = int64(address), l.align(g)
			for _, fr := range l.users[g] {
				*fr.size(g) = l.end(g, address)
			}
		}
	}
}

func (l *ldsLayout) placeOwn(fr *frame) {
	if fr.entry == nil || len(l.calls.nodes[fr.entry.ID].variables) == 0 {
		return
	}
	variables := l.calls.nodes[fr.entry.ID].variables
	sorting.Stable(variables, l.byPacking)
	fr.LDSOffsets = make(map[*ir.Global]uint32, len(variables))
	for _, g := range variables {
		switch {
		case g.LDSOffset >= 0:
		case l.isDynamic(g):
			fr.dynamic = append(fr.dynamic, g)
		default:
			g.Align = l.align(g)
			address := ir.AlignUp(*fr.size(g), g.Align)
			fr.LDSOffsets[g], *fr.size(g) = uint32(address), l.end(g, address)
		}
	}
}

// placeDynamic puts all the dynamic variables of a kernel at one address, the end of its static LDS.
func (l *ldsLayout) placeDynamic() {
	commonAddress, align := uint64(0), uint64(1)
	for _, fr := range l.frames {
		for _, g := range fr.dynamic {
			fr.LDSSize = ir.AlignUp(fr.LDSSize, l.align(g))
			align = max(align, l.align(g))
		}
		if fr.sharesDynamic {
			commonAddress = max(commonAddress, fr.LDSSize)
		}
	}
	shared := slices.DeleteFunc(l.common, func(g *ir.Global) bool { return g.LDSOffset >= 0 })
	for _, g := range shared {
		align = max(align, l.align(g))
	}
	commonAddress = ir.AlignUp(commonAddress, align)
	for _, g := range shared {
		g.LDSOffset = int64(commonAddress)
	}
	for _, fr := range l.frames {
		if fr.sharesDynamic {
			fr.LDSSize = commonAddress
		}
		fr.UsesDynamicLDS = fr.UsesDynamicLDS || fr.sharesDynamic || len(fr.dynamic) > 0
		for _, g := range fr.dynamic {
			fr.LDSOffsets[g] = uint32(fr.LDSSize)
		}
	}
}

func (l *ldsLayout) checkSize(fr *frame) {
	f := fr.entry
	if f == nil {
		return
	}
	if limit := l.t.MaxLDS(); fr.LDSSize > uint64(limit) {
		l.messages.Add(diag.Error, f.Pos, "@%s needs %d bytes of LDS, past the limit of %d on %s", f.Name, fr.LDSSize, limit, l.t.Name)
	} else if fr.UsesDynamicLDS {
		l.messages.Add(diag.Note, f.Pos, "@%s uses dynamic LDS, whose size is given at launch; its LDS figure and occupancy leave that out", f.Name)
	}
}
