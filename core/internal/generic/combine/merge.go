package combine

import (
	"cmp"
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/alias"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/sorting"
	"github.com/gfxc/gfxc/core/internal/target"
)

// merger makes one access of several that lie side by side. Within a block it gathers the loads, and the
// stores, that have one base, until something comes that they could not pass. Loads then join at the
// first of them and stores at the last; merged.go writes those.
type merger struct {
	f      *mir.Func
	groups []group
	count  int // accesses seen
	// narrow is set once bytes or shorts have been merged, which leaves masks and shifts to simplify.
	narrow bool
}

// These bound the work for each access.
const (
	maxGroups  = 12
	maxMembers = 64
)

// kind is what the members of a group have in common.
type kind struct {
	base                          mir.Reg
	stores, constant, nonTemporal bool
}

type group struct {
	kind
	members []member
	// passed are the conflicting accesses that have come since the first member.
	passed []access
}

// access is a use of memory. Its base is 0 unless it is a generic load or store.
type access struct {
	mem    *mir.Mem
	base   mir.Reg
	offset int64
}

func (a access) end() int64 { return a.offset + int64(a.mem.Size) }

type member struct {
	access
	in    *mir.Instr
	order int
}

// conflict knows more than alias analysis does where combining has given two addresses one base.
func (m *merger) conflict(a, b access) bool {
	if a.base != 0 && a.base == b.base && !alias.Overlap(a.offset, a.mem.Size, b.offset, b.mem.Size) {
		return false
	}
	return alias.Conflict(m.f, a.mem, b.mem)
}

func (m *merger) run(f *mir.Func) {
	m.f, m.narrow = f, false
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if in.Has(isa.MayLoad | isa.MayStore | isa.SideEffects) {
				m.visit(in)
			}
		}
	}
}

func (m *merger) visit(in *mir.Instr) {
	mem, now := in.Mem, access{mem: in.Mem}
	if in.Op == isa.G_STORE || in.Op == isa.G_LOAD || in.Op == isa.G_ZEXTLOAD || in.Op == isa.G_SEXTLOAD {
		now.base, now.offset = m.f.BaseAndOffset(in.Reg(1))
	}
	simple := mem != nil && mem.IsSimple() && !in.Has(isa.SideEffects)
	for i := len(m.groups) - 1; i >= 0; i-- {
		g := &m.groups[i]
		switch {
		case in.IsTerminator():
		case g.constant && in.Op != isa.SI_CALL:
			continue
		case simple && g.stores && !slices.ContainsFunc(g.members, func(s member) bool { return m.conflict(s.access, now) }):
			continue
		case simple && !g.stores && len(g.passed) < maxMembers:
			if in.Has(isa.MayStore) {
				g.passed = append(g.passed, now)
			}
			continue
		}
		m.close(i)
	}
	if !simple || now.base == 0 {
		return
	}
	t := m.f.TypeOf(in.Reg(0))
	if mem.Size%4 == 0 && t.Bits() == 8*int(mem.Size) || mem.Size <= 2 && t == mir.S32 && in.Op != isa.G_SEXTLOAD {
		m.add(in, now)
	}
}

func (m *merger) add(in *mir.Instr, now access) {
	k := kind{now.base, in.Op == isa.G_STORE, alias.IsConstant(m.f, in.Mem), in.Mem.Flags&mir.MemNonTemporal != 0}
	i := slices.IndexFunc(m.groups, func(g group) bool { return g.kind == k })
	if i >= 0 && (len(m.groups[i].members) == maxMembers ||
		slices.ContainsFunc(m.groups[i].passed, func(store access) bool { return m.conflict(store, now) })) {
		m.close(i)
		i = -1
	}
	if i < 0 {
		if len(m.groups) == maxGroups {
			m.close(0)
		}
		i = len(m.groups)
		m.groups = slices.Grow(m.groups, 1)[:i+1]
		g := &m.groups[i]
		*g = group{k, g.members[:0], g.passed[:0]}
	}
	m.count++
	m.groups[i].members = append(m.groups[i].members, member{now, in, m.count})
}

func (m *merger) close(i int) {
	g := m.groups[i]
	copy(m.groups[i:], m.groups[i+1:])
	m.groups[len(m.groups)-1] = g // its storage serves the next group
	m.groups = m.groups[:len(m.groups)-1]
	sorting.Func(g.members, func(a, b member) int { return cmp.Or(cmp.Compare(a.offset, b.offset), a.order-b.order) })
	for rest := g.members; len(rest) > 1; {
		n, size := m.longestRun(rest)
		if n > 1 && g.stores {
			m.mergeStores(g.base, rest[:n], size)
		} else if n > 1 {
			m.mergeLoads(g.base, rest[:n], size)
		}
		rest = rest[n:]
	}
}

// longestRun returns how many of the first members one access can serve, and its size.
func (m *merger) longestRun(members []member) (count int, size int64) {
	first := members[0]
	const unchanging = mir.MemInvariant | mir.MemNoClobber
	wide, end, wasted := first.in.Op != isa.G_STORE, first.offset, int64(0)
	count = 1
	for i, next := range members {
		mem := next.mem
		// The arguments of a kernel can be read with what lies between them.
		gap := max(0, next.offset-end)
		if wasted += gap; gap > 0 && (first.in.Op == isa.G_STORE || mem.Flags&first.mem.Flags&mir.MemDereferenceable == 0 || wasted > 12) {
			break
		}
		if at := next.offset - first.offset; at%4+int64(min(mem.Size, 4)) > 4 {
			break // it would lie across two registers
		}
		wide = wide && first.mem.Align >= 4 && (mem.Space == target.ConstantSpace || mem.Space == target.GlobalSpace && mem.Flags&unchanging != 0)
		if end = max(end, next.end()); end-first.offset > 64 {
			break
		}
		span := end - first.offset
		if wide && span > 8 && first.mem.Align >= 16 && first.mem.Flags&mem.Flags&mir.MemDereferenceable != 0 {
			span = (span + 15) &^ 15 // the segment is padded
		}
		if m.isLegal(first.mem, span, wide) {
			count, size = i+1, span
		}
	}
	return count, size
}

func (m *merger) isLegal(first *mir.Mem, size int64, wide bool) bool {
	t := m.f.Target
	anyAlignment := first.Space == target.GlobalSpace && t.Has(target.UnalignedAccessMode) && t.Has(target.UnalignedBuffer)
	if size != 2 && size%4 != 0 || int64(first.Align) < min(size, 4) && !anyAlignment {
		return false
	}
	switch first.Space {
	case target.LocalSpace:
		return size <= 8 && (first.Align >= 8 || t.Has(target.UsableDSOffset)) ||
			t.Has(target.DS128) && (size == 16 && first.Align >= 8 || size == 12 && first.Align >= 16)
	case target.RegionSpace:
		return false
	case target.PrivateSpace:
		return size <= 16 && (t.Has(target.FlatScratch) || size <= int64(t.MaxPrivateElement) && int64(first.Align) >= size)
	case target.FlatSpace:
		if !t.Has(target.ScratchInsts) || t.Has(target.LDSMisalignedBug) && int64(first.Align) < size {
			return size <= 4 // the pointer may lead to the stack or to LDS
		}
	}
	return size <= 8 || size == 16 || size == 12 && t.Has(target.Dwordx3) || wide && (size == 32 || size == 64)
}
