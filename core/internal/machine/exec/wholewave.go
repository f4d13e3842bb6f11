package exec

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Code that runs in lanes that are switched off may write only VGPRs that hold nothing in any lane.
// Those are Func.Spare.WholeWave, which the allocator leaves alone. Such code is a straight stretch
// with no virtual vector result, and the instruction that starts it reads all its virtual vector
// sources, so that the allocator has no cause to move or reload a VGPR inside it.
//
// A value that one stretch leaves to another is held in such a VGPR: to its last reader if nothing but
// straight code lies between, and otherwise for the whole function.

const (
	// maxWholeWave is the most whole-wave VGPRs that a function can use.
	maxWholeWave = 64
	// lostInCalls has a bit for each of them, from the last down, that a callee need not preserve.
	lostInCalls = 0xff00ff00ff00ff00
)

// wholeWaveRun returns some whole-wave VGPRs, below those that are skipped. They grow downwards from the last VGPR.
func wholeWaveRun(f *mir.Func, skipped, dwords int) mir.Reg {
	end := (skipped + dwords + 1) &^ 1
	reserved := max(f.Spare.WholeWave.Dwords(), end)
	f.Spare.WholeWave = mir.VGPRs(256-reserved, reserved)
	return mir.VGPRs(256-end, dwords)
}

func enterWholeWave(b *mir.Builder) (enter *mir.Instr, saved mir.Operand) {
	saved = newMask(b, isa.S_OR_SAVEEXEC_B32, mir.Imm(-1))
	return b.F.DefOf(saved.Reg), saved
}

// input makes one dword available to the stretch that an instruction starts.
func input(f *mir.Func, enter *mir.Instr, o mir.Operand) mir.Operand {
	if o.Reg.IsVirtual() && f.BankOf(o.Reg).IsVector() {
		implicit := o
		implicit.Flags |= mir.FlagImplicit
		f.AddOps(enter, implicit)
	}
	return o
}

func setInactive(b *mir.Builder, dst mir.Reg, active, inactive, saved mir.Operand) {
	if !inactive.IsImm() && !b.F.BankOf(inactive.Reg).IsVector() || inactive.IsImm() && !isa.IsInline(b.F.Target, isa.I32, inactive.Imm) {
		b.Machine(isa.V_MOV_B32_e32, mir.Def(dst), inactive)
		inactive = mir.Use(dst)
	}
	b.Machine(isa.V_CNDMASK_B32_e64, mir.Def(dst), inactive, active, saved)
}

// constant returns the value of an operand that is one.
func constant(f *mir.Func, o mir.Operand) (int64, bool) {
	for def := f.DefOf(o.Reg); def != nil && o.Sub.IsWhole(); def = f.DefOf(o.Reg) {
		if def.Op != isa.COPY && def.Op != isa.S_MOV_B64_IMM_PSEUDO && def.Op != isa.V_MOV_B64_PSEUDO && (!def.Has(isa.Move) || len(def.Ops) != 2) {
			break
		}
		o = def.Ops[1]
	}
	return o.Imm, o.IsImm()
}

// passOn turns an instruction into a copy of its first source. A uniform result may be due in SGPRs.
func passOn(f *mir.Func, in *mir.Instr) {
	source := in.Ops[1]
	if in.Op, in.Ops = isa.COPY, in.Ops[:2]; f.BankOf(in.Dst()).IsVector() || !f.BankOf(source.Reg).IsVector() {
		return
	}
	b := f.Before(in)
	in.Op, in.Ops = isa.REG_SEQUENCE, in.Ops[:1]
	for i := range f.Dwords(source) {
		scalar := b.Machine(isa.V_READFIRSTLANE_B32, mir.Def(f.NewVirtual(mir.SGPR, 1)), dword(source, i))
		f.AddOps(in, mir.Use(scalar.Dst()), mir.SubIndex(i, 1))
	}
}

// widener gives a function the stretches that its strict marks and parameter loads call for.
type widener struct {
	f *mir.Func
	// nodes are in layout order. byID has them by instruction, and last has the last of each block.
	nodes, byID, last []*node
	calls             bool
	// held maps a register of the input to its whole-wave VGPRs, and incoming maps a phi's result to those that its edges write.
	held, incoming map[mir.Reg]mir.Reg
	// taken has a bit for each whole-wave VGPR that is in use, from the last down.
	taken uint64
	// holding is how many of the last VGPRs include all that ever hold a value.
	holding int
}

// widen returns how many whole-wave VGPRs later code must skip.
func (p *Pass) widen() int {
	w := widener{f: p.f, held: map[mir.Reg]mir.Reg{}, incoming: map[mir.Reg]mir.Reg{}}
	w.link(p.pixels.diverged)
	w.findWide()
	w.findNeeds()
	w.reserve()
	var passing []*node
	for _, n := range w.nodes {
		passing = slices.DeleteFunc(passing, func(h *node) bool {
			if h.until.place < n.place {
				eachVectorResult(w.f, h.in, func(r mir.Reg) { w.release(w.held[r]) })
			}
			return h.until.place < n.place
		})
		if n.held && !n.lasts() {
			passing = append(passing, n)
			w.hold(n, w.held)
		}
		if w.lower(n); n == w.last[n.block.ID] {
			w.feedPhis(n.block)
		}
	}
	for _, n := range w.nodes {
		w.finish(n)
	}
	p.uses = p.f.CountUses(p.uses)
	for _, block := range p.f.Blocks {
		for in := block.First; in != nil; in = in.Next {
			if in.IsRemovable() && !in.IsPhi() && p.isUnused(in) {
				p.remove(in)
			}
		}
	}
	return w.holding
}

func refuse(pos diag.Pos, why string) {
	diag.Fail(pos, "this cannot run in whole-wave or strict whole-quad mode: %s", why)
}

func eachVectorResult(f *mir.Func, in *mir.Instr, visit func(mir.Reg)) {
	for _, o := range in.Ops {
		if o.IsDef() && o.Reg.IsVirtual() && f.BankOf(o.Reg).IsVector() {
			visit(o.Reg)
		}
	}
}

// reserve finds the VGPRs of the values that are held for the whole function.
func (w *widener) reserve() {
	if w.calls {
		w.taken = lostInCalls
	}
	avoided := w.taken
	for _, n := range w.nodes {
		if n.held && n.lasts() {
			w.hold(n, w.held)
		}
		if n.held && n.in.IsPhi() {
			w.hold(n, w.incoming)
		}
	}
	w.taken &^= avoided
}

func (w *widener) hold(n *node, homes map[mir.Reg]mir.Reg) {
	eachVectorResult(w.f, n.in, func(r mir.Reg) {
		homes[r] = w.claim(r, n.in.Pos)
		w.holding = max(w.holding, int(mir.FirstAGPR-homes[r].Unit()))
	})
}

// claim finds whole-wave VGPRs for a register.
func (w *widener) claim(r mir.Reg, pos diag.Pos) mir.Reg {
	width := w.f.Dwords(mir.Use(r))
	for end := width; end <= maxWholeWave && w.f.BankOf(r) == mir.VGPR; end++ {
		if run := (uint64(1)<<width - 1) << (end - width); w.taken&run == 0 && (width == 1 || end%2 == 0) {
			w.taken |= run
			wholeWaveRun(w.f, 0, end)
			return mir.VGPRs(256-end, width)
		}
	}
	refuse(pos, "it needs AGPRs, or too many VGPRs")
	return 0
}

func (w *widener) release(r mir.Reg) {
	w.taken &^= (uint64(1)<<r.Dwords() - 1) << (int(mir.FirstAGPR-r.Unit()) - r.Dwords())
}

// lower inserts the stretch of a node, if it has one.
func (w *widener) lower(n *node) {
	f, in := w.f, n.in
	switch {
	case !n.root:
	case in.IsPhi():
		s := w.stretchAt(f.At(n.block, n.block.Body()), n.allLanes)
		s.enter()
		s.fill(w.held[in.Dst()], mir.Use(in.Dst()), mir.Use(w.incoming[in.Dst()]))
		s.leave()
	case n.isArgument():
		b, home := f.Before(in), w.held[in.Dst()]
		for i := range home.Dwords() {
			b.Emit(isa.SI_HOLD_INPUT, mir.Def(home.Part(i, 1)), mir.Imm(int64(in.Reg(1).Unit()-mir.FirstVGPR)+int64(i)))
		}
	default:
		w.stretchAt(f.Before(in), n.allLanes).replace(n)
	}
}

// feedPhis gives each held phi after a block what all lanes would bring to it from there. The active
// lanes go through the phi itself, since they may come by different edges.
func (w *widener) feedPhis(from *mir.Block) {
	for _, to := range from.Succs {
		for phi := to.First; phi.IsPhi(); phi = phi.Next {
			if n, i := w.byID[phi.ID], phi.IncomingIndex(from); n.held && n.sources[i] != nil {
				w.stretchAt(w.f.BeforeTerminator(from), n.allLanes).copy(w.incoming[phi.Dst()], phi.Ops[i], n.sources[i])
			}
		}
	}
}

// finish turns the marks that are left into copies, and lets the readers of a parameter see its whole quad.
func (w *widener) finish(n *node) {
	if n.in.Block == nil {
		return
	}
	for i, source := range n.sources {
		if n.readsParameter(i) {
			n.in.Ops[i].Reg = w.held[source.in.Dst()]
		}
	}
	if n.isMark() || n.in.Op == isa.SI_SET_INACTIVE {
		passOn(w.f, n.in)
	}
}
