package allocate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// assigner walks the code, tracks what each register holds, and rewrites the instructions.
type assigner struct {
	f     *mir.Func
	code  *live.Code
	plan  *planner
	files *files
	moves mover

	holder [mir.NumUnits]live.Value
	where  []place
	// dying is set to step for the values whose last use is the current step.
	dying []int32
	step  int32
	// read is the point at which the current step reads.
	read int32
	// bases are the first registers of the current step's operands.
	bases    []place
	clobbers mir.UnitSet
	layout   layout

	edges
}

func (a *assigner) run(code *live.Code, plan *planner, files *files, reasons *spillReasons) {
	a.f, a.code, a.plan, a.files = code.F, code, plan, files
	a.moves.reset(files, reasons)
	a.where = slab.Zeroed(a.where, len(code.Values))
	a.dying, a.step = slab.Zeroed(a.dying, len(code.Values)), 0
	a.startEdges()
	for i := range code.Blocks {
		b := &code.Blocks[i]
		a.enter(int32(i))
		for j := range b.Steps {
			if j == b.Tail {
				a.inTail = true
			}
			a.read = b.ReadPoint(j)
			a.assign(&b.Steps[j])
		}
		a.leave(b)
	}
	a.placeSplitBlocks()
}

func (a *assigner) fileOf(v live.Value) live.File { return a.code.Values[v].File }

func (a *assigner) inRegister(v live.Value) bool { return a.fileOf(v) < live.RegisterFiles }

// survives reports whether a value, which may be 0, is needed after the current step.
func (a *assigner) survives(v live.Value) bool { return v != 0 && a.dying[v] != a.step }

func (a *assigner) put(v live.Value, p place) {
	if a.where[v] = p; a.inRegister(v) {
		a.holder[p] = v
	}
	a.touch(p)
}

func (a *assigner) release(v live.Value) {
	if a.inRegister(v) && a.holder[a.where[v]] == v {
		a.holder[a.where[v]] = 0
	}
}

// before returns a builder for moves that an instruction needs.
func (a *assigner) before(in *mir.Instr) mir.Builder {
	for in.Flags&mir.Bundled != 0 {
		in = in.Prev
	}
	return a.f.Before(in)
}

// applyMovesBefore emits the moves that an instruction needs. If it has a mask of its own, the vector
// moves go ahead of that.
func (a *assigner) applyMovesBefore(in *mir.Instr) {
	if in.HasOwnMask() {
		narrow := in.Prev
		for !narrow.Writes(mir.EXEC) {
			narrow = narrow.Prev
		}
		a.applyVectorMoves(a.f.Before(narrow))
	}
	a.applyMoves(a.before(in))
}

// applyVectorMoves leaves the scalar moves pending.
func (a *assigner) applyVectorMoves(b mir.Builder) {
	all := slices.Clone(a.moves.pending)
	a.moves.pending = slices.DeleteFunc(a.moves.pending, func(m move) bool { return !m.dst.file().IsVector() })
	a.applyMoves(b)
	a.moves.pending = slices.DeleteFunc(all, func(m move) bool { return m.dst.file().IsVector() })
}

func (a *assigner) assign(s *live.Step) {
	if len(s.Uses)+len(s.Defs)+len(s.Operands) == 0 && s.Kind != live.Call {
		if s.Kind == live.Plain {
			a.lowerCopy(s.In)
		}
		return
	}
	a.step++
	for _, use := range s.Uses {
		if use.Last {
			a.dying[use.Value] = a.step
		}
		if a.inTail && a.fileOf(use.Value) != live.Constants {
			a.touch(a.where[use.Value])
		}
	}
	if s.Kind == live.Copy {
		a.copy(s)
		return
	}
	if s.Kind == live.Call {
		a.clobbers = a.f.CallClobbers(s.In)
	}
	a.bases = slab.Zeroed(a.bases, len(s.Operands))
	if !a.followPlan(s) {
		a.rearrange(s)
	}
	a.finish(s)
}

// followPlan finds the operands' registers if the sources are in order and the results' homes are free.
func (a *assigner) followPlan(s *live.Step) bool {
	for i := range s.Operands {
		if o := &s.Operands[i]; !o.Is(live.Written) && !a.findSource(s, i) {
			return false
		}
	}
	for i := range s.Operands {
		if o := &s.Operands[i]; o.Is(live.Written) && !a.findResult(s, i) {
			return false
		}
	}
	if s.Kind == live.Call {
		for u, v := range a.holder {
			if a.survives(v) && a.clobbers.Has(mir.Unit(u)) {
				return false
			}
		}
	}
	return true
}

func (a *assigner) findSource(s *live.Step, i int) bool {
	o := &s.Operands[i]
	base, whole := nowhere, true
	if o.Is(live.Fixed) {
		base = place(o.Unit)
	}
	for j, part := range s.Parts(o) {
		switch {
		case part.Value == 0:
			whole = false
		case base == nowhere:
			if base = a.where[part.Value] - place(j); base < 0 {
				return false
			}
		case a.where[part.Value] != base+place(j):
			return false
		}
	}
	if base == nowhere {
		base = a.anywhere(s, o)
	}
	a.bases[i] = base
	switch {
	case o.Is(live.Fixed), whole && o.Width == 1:
		return true
	case whole:
		return isAligned(o, base) && (base >= place(mir.UnitVCC) || base+place(o.Width) <= place(mir.UnitVCC))
	}
	return isAligned(o, base) && within(o.File, base, int(o.Width), &a.files.homes)
}

func isAligned(o *live.Operand, base place) bool { return base&place(o.Align-1) == 0 }

// anywhere returns registers for a source that is wholly undefined.
func (a *assigner) anywhere(s *live.Step, o *live.Operand) place {
	if o.Is(live.Tied) {
		return a.plan.home(s.Parts(&s.Operands[o.Partner])[0].Value)
	}
	first, end := o.File.Units()
	base := place(first)
	for base < place(end) && !within(o.File, base, int(o.Width), &a.files.usable) {
		base += place(o.Align)
	}
	return base
}

func (a *assigner) findResult(s *live.Step, i int) bool {
	o := &s.Operands[i]
	var base place
	switch {
	case o.Is(live.Fixed):
		base = place(o.Unit)
	case o.Is(live.Tied):
		base = a.bases[o.Partner]
	default:
		base = a.plan.home(s.Parts(o)[0].Value)
	}
	if !o.Is(live.Fixed) && (!isAligned(o, base) || !within(o.File, base, int(o.Width), &a.files.homes)) {
		return false
	}
	a.bases[i] = base
	for _, v := range a.holder[base:][:o.Width] {
		if a.survives(v) {
			return false
		}
	}
	for j := range s.Operands {
		other := &s.Operands[j]
		excluded := j < i
		if !other.Is(live.Written) {
			excluded = o.Is(live.Early) && !(o.Is(live.Tied) && j == int(o.Partner))
		}
		overlap := a.bases[j] < base+place(o.Width) && base < a.bases[j]+place(other.Width)
		if excluded && overlap && !(o.Is(live.Fixed) && other.Is(live.Fixed)) {
			return false
		}
	}
	return true
}

// finish writes the chosen registers into the instruction, and notes what it does to them.
func (a *assigner) finish(s *live.Step) {
	for _, use := range s.Uses {
		if use.Last {
			a.release(use.Value)
		}
	}
	if s.Kind == live.Call {
		a.moves.known.Subtract(&a.clobbers)
	}
	fixed := false
	for i := range s.Operands {
		o := &s.Operands[i]
		if !o.Is(live.Fixed) || s.Kind != live.Inputs && s.In.Ops[o.Index].Reg.IsVirtual() {
			a.rewrite(s.In, int(o.Index), mir.Physical(a.bases[i].unit(), int(o.Width)))
		}
		if o.Is(live.Written) {
			a.moves.known.Remove(mir.Physical(a.bases[i].unit(), int(o.Width)))
		}
		for j, part := range s.Parts(o) {
			if a.touch(a.bases[i] + place(j)); o.Is(live.Written) && !part.Last {
				a.put(part.Value, a.bases[i]+place(j))
				fixed = fixed || o.Is(live.Fixed)
			}
		}
		if o.Is(live.Written) && s.Kind != live.Inputs && !slices.ContainsFunc(s.Parts(o), isNeeded) {
			s.In.Ops[o.Index].Flags |= mir.FlagDead
		}
	}
	if fixed {
		a.sendHome(s)
	}
	if s.Kind == live.Plain {
		a.lowerCopy(s.In)
	}
}

func isNeeded(def live.Part) bool { return !def.Last }

func (a *assigner) rewrite(in *mir.Instr, index int, r mir.Reg) {
	if o := in.Ops[index]; o.IsImplicit() {
		for i, part := range in.Ops[:index] {
			if part.Reg == o.Reg && live.Leader(in, i) == index {
				in.Ops[i] = mir.Use(r.Part(part.Sub.Offset(), part.Sub.Dwords()))
			}
		}
	}
	o := &in.Ops[index]
	o.Reg, o.Sub, o.Flags = r, mir.Sub{}, o.Flags&^mir.FlagKilled
}

// lowerCopy replaces a COPY to or from a register that holds no values, such as M0 or EXEC.
func (a *assigner) lowerCopy(in *mir.Instr) {
	if in.Op == isa.COPY || in.Op == isa.V_MOV_B64_PSEUDO || in.Op == isa.S_MOV_B64_IMM_PSEUDO {
		a.moves.lowerCopy(in)
		a.code.Gone = append(a.code.Gone, in)
	}
}

// sendHome moves results from the registers that they were fixed to, where their homes are free.
func (a *assigner) sendHome(s *live.Step) {
	var leaving, claimed mir.UnitSet
	for _, def := range s.Defs {
		if home := a.plan.home(def.Value); !def.Last && home != a.where[def.Value] && !claimed.Has(home.unit()) {
			leaving.Add(a.where[def.Value].reg())
			claimed.Add(home.reg())
		}
	}
	for changed := true; changed; {
		changed = false
		for _, def := range s.Defs {
			at, home := a.where[def.Value], a.plan.home(def.Value)
			if !def.Last && leaving.Has(at.unit()) && a.holder[home] != 0 && !leaving.Has(home.unit()) {
				leaving.Remove(at.reg())
				changed = true
			}
		}
	}
	for _, def := range s.Defs {
		if !def.Last && leaving.Has(a.where[def.Value].unit()) {
			a.moves.add(a.plan.home(def.Value), a.where[def.Value], def.Value)
		}
	}
	b := a.f.After(s.In)
	if s.Kind == live.Inputs {
		b = a.f.Before(s.In)
		if entry := &a.code.Blocks[0]; entry.Head > 1 {
			a.applyVectorMoves(a.f.After(entry.Steps[entry.Head-1].In))
		}
	}
	a.applyMoves(b)
}

// applyMoves emits the pending moves. Each that carries a value gives that value its new place.
func (a *assigner) applyMoves(b mir.Builder) {
	for _, m := range a.moves.pending {
		if a.touch(m.dst); m.value != 0 && m.src != nowhere && a.where[m.value] == m.src {
			a.release(m.value)
		}
	}
	for _, m := range a.moves.pending {
		if m.value != 0 {
			a.put(m.value, m.dst)
		}
	}
	a.moves.flush(b)
}

// addMove adds a move of a value, or of the constant that it is where that is as short.
func (a *assigner) addMove(dst place, src, carried live.Value) {
	constant := a.code.ConstantOf(src)
	bits := a.code.Values[constant].Bits
	if constant == src || constant != 0 && a.where[src] != dst && dst < mir.NumUnits && isa.IsInline(a.f.Target, isa.I32, int64(bits)) {
		a.moves.addConstant(dst, bits, carried)
	} else {
		a.moves.add(dst, a.where[src], carried)
		if parked := a.plan.parked; len(parked) > 0 {
			a.moves.pending[len(a.moves.pending)-1].parked = parked[src] || parked[carried]
		}
	}
}

// copy makes new values from old ones.
func (a *assigner) copy(s *live.Step) {
	for _, use := range s.Uses {
		if use.Last {
			a.release(use.Value)
		}
	}
	var claimed mir.UnitSet
	a.bases = a.bases[:0]
	for _, def := range s.Defs {
		home := a.plan.home(def.Value)
		if a.inRegister(def.Value) {
			if claimed.Has(home.unit()) || a.holder[home] != 0 && len(a.plan.rowFor(def.Value).columns) == 1 {
				home = nowhere
			} else {
				claimed.Add(home.reg())
			}
		}
		a.bases = append(a.bases, home)
	}
	for i, def := range s.Defs {
		dst := a.bases[i]
		if dst == nowhere {
			dst = a.claimFree(def.Value, &claimed)
		} else if a.inRegister(def.Value) && a.holder[dst] != 0 {
			a.moves.add(a.claimFree(a.holder[dst], &claimed), dst, a.holder[dst])
		}
		a.where[def.Value] = nowhere - 1
		a.addMove(dst, s.Uses[i].Value, def.Value)
	}
	a.applyMovesBefore(s.In)
}

// claimFree claims a register that holds nothing for a value that cannot be where it should.
func (a *assigner) claimFree(v live.Value, claimed *mir.UnitSet) place {
	p := a.refuge(v, func(u mir.Unit) bool { return a.holder[u] == 0 && !claimed.Has(u) })
	if p == nowhere {
		a.outOfRegisters(a.f.Pos, a.fileOf(v))
	}
	claimed.Add(p.reg())
	return p
}

// refuge returns the best free register for a value: its home, or else the one that the plan leaves
// alone for longest. It returns nowhere if none is free.
func (a *assigner) refuge(v live.Value, isFree func(mir.Unit) bool) place {
	if home := a.plan.home(v); isFree(home.unit()) {
		return home
	}
	file := a.fileOf(v)
	best, least := nowhere, 0
	for u, end := file.Units(); u < end; u++ {
		if a.files.usable.Has(u) && isFree(u) {
			if cost := a.intrusion(file, u); best == nowhere || cost < least {
				best, least = place(u), cost
			}
		}
	}
	return best
}

// intrusion rates how much a value that is not planned for a register would cost there.
func (a *assigner) intrusion(file live.File, u mir.Unit) int {
	switch {
	case u >= a.plan.limit[file]:
		return 8 * moveCost
	case u >= a.plan.top[file]:
		return 15
	}
	return 7 - a.plan.grids[file].freeRun(u, a.read+1)
}
