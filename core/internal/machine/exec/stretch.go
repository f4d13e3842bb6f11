package exec

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// stretch repeats in more lanes the instructions that one value depends on.
type stretch struct {
	*widener
	mir.Builder
	allLanes bool
	// start widens EXEC, saved is EXEC before that, and savedSCC holds an SCC that is live across the stretch.
	start           *mir.Instr
	saved, savedSCC mir.Operand
	// order lists the instructions to repeat, each after those that it depends on.
	order  []*node
	values map[mir.Reg]*value
}

// A value is a register of the input within a stretch.
type value struct {
	reg   mir.Reg
	reads int
}

// maxDepth bounds the chain of instructions in a stretch.
const maxDepth = 200

func (w *widener) stretchAt(b mir.Builder, allLanes bool) *stretch {
	return &stretch{widener: w, Builder: b, allLanes: allLanes, values: map[mir.Reg]*value{}}
}

// replace puts a stretch in the place of an instruction.
func (s *stretch) replace(n *node) {
	f, free := s.f, s.taken
	s.gather(n, 0)
	for _, o := range n.in.Ops {
		if o.IsDef() && o.Reg.IsVirtual() {
			s.valueOf(o.Reg).reads++
		}
	}
	s.enter()
	s.repeatAll()
	s.leave()
	for _, o := range n.in.Ops {
		switch {
		case !o.IsDef() || !o.Reg.IsVirtual():
		case f.BankOf(o.Reg) == mir.LaneMask:
			// Not a COPY, through which it would pass for a compare that is clear in the inactive lanes.
			maskOp(&s.Builder, isa.S_MOV_B32, mir.Def(o.Reg), mir.Use(s.values[o.Reg].reg))
		default:
			s.Copy(o.Reg, mir.Use(s.values[o.Reg].reg))
		}
	}
	n.in.Remove()
	s.taken = free
}

// copy computes an operand into whole-wave VGPRs.
func (s *stretch) copy(dst mir.Reg, o mir.Operand, source *node) {
	free := s.taken
	s.read(o, source, 0)
	s.enter()
	s.repeatAll()
	s.Copy(dst, s.operand(o))
	s.leave()
	s.taken = free
}

func (s *stretch) enter() {
	f := s.f
	for in := s.Next; in != nil && (in.Reads(mir.SCC) || !in.Writes(mir.SCC)) && s.savedSCC.Reg == 0; in = in.Next {
		if in.Reads(mir.SCC) {
			s.savedSCC = mir.Use(s.Machine(isa.S_CSELECT_B32, mir.Def(f.NewVirtual(mir.SGPR, 1)), mir.Imm(1), mir.Imm(0)).Dst())
		}
	}
	if s.allLanes {
		s.start, s.saved = enterWholeWave(&s.Builder)
	} else {
		s.saved = newMask(&s.Builder, isa.S_MOV_B32, mir.Use(f.Exec()))
		s.start = maskOp(&s.Builder, isa.S_WQM_B32, mir.Def(f.Exec()), mir.Use(f.Exec()))
	}
}

func (s *stretch) leave() {
	maskOp(&s.Builder, isa.S_MOV_B32, mir.Def(s.f.Exec()), s.saved)
	if s.savedSCC.Reg != 0 {
		s.Machine(isa.S_CMP_LG_U32, s.savedSCC, mir.Imm(0))
	}
}

func (s *stretch) valueOf(r mir.Reg) *value {
	if s.values[r] == nil {
		s.values[r] = &value{reg: s.held[r]}
	}
	return s.values[r]
}

// gather adds a node to the order, after what it reads.
func (s *stretch) gather(n *node, depth int) {
	if depth > maxDepth {
		refuse(n.in.Pos, "the chain of instructions is too long")
	}
	for i, o := range n.in.Ops {
		if o.IsUse() && o.Reg.IsVirtual() {
			s.read(o, n.sources[i], depth)
		}
	}
	s.order = append(s.order, n)
}

func (s *stretch) read(o mir.Operand, source *node, depth int) {
	s.valueOf(o.Reg).reads++
	if source != nil && !source.root && source.isRepeated() && source.gathered != s {
		source.gathered = s
		s.gather(source, depth+1)
	}
}

// operand returns what stands for a source inside the stretch.
func (s *stretch) operand(o mir.Operand) mir.Operand {
	if !o.Reg.IsVirtual() {
		return o
	}
	v := s.valueOf(o.Reg)
	if v.reg == 0 && s.f.BankOf(o.Reg).IsVector() {
		v.reg = s.claim(o.Reg, s.Pos)
		for i := 0; i < v.reg.Dwords() && o.Flags&mir.FlagUndef == 0; i++ {
			s.Copy(v.reg.Part(i, 1), input(s.f, s.start, dword(mir.Use(o.Reg), i)))
		}
	}
	switch {
	case v.reg.IsPhysical():
		o.Reg, o.Sub = v.reg.Part(o.Sub.Offset(), s.f.Dwords(o)), mir.Sub{}
	case v.reg != 0:
		o.Reg = v.reg
	}
	return o
}

// result returns what stands for a result inside the stretch.
func (s *stretch) result(r mir.Reg) mir.Reg {
	v := s.valueOf(r)
	if !s.f.BankOf(r).IsVector() {
		v.reg = s.f.NewLike(r)
	} else if v.reg == 0 {
		v.reg = s.claim(r, s.Pos)
	}
	return v.reg
}

func (s *stretch) repeatAll() {
	pos := s.Pos
	for _, n := range s.order {
		s.Pos = n.in.Pos
		s.repeat(n)
		for _, o := range n.in.Ops {
			if !o.Reg.IsVirtual() {
				continue
			}
			v := s.valueOf(o.Reg)
			if !o.IsDef() {
				v.reads--
			}
			if v.reads == 0 && v.reg.IsPhysical() && s.held[o.Reg] == 0 {
				s.release(v.reg)
			}
		}
	}
	s.Pos = pos
}

func (s *stretch) repeat(n *node) {
	in := n.in
	if in.Op == isa.SI_SET_INACTIVE {
		inactive := in.Ops[2]
		if bits, ok := constant(s.f, inactive); ok {
			inactive = mir.Imm(bits)
		}
		inactive = s.operand(inactive)
		s.fill(s.result(in.Dst()), in.Ops[1], inactive)
		return
	}
	ops := slices.Clone(in.Ops)
	for i, o := range ops {
		if !o.IsDef() {
			ops[i] = s.operand(o)
		}
	}
	for i, o := range in.Ops {
		if result := live.TiedTo(in, i); o.IsUse() && result >= 0 && ops[i].Reg.IsPhysical() && o.Sub.IsWhole() && s.held[o.Reg] == 0 {
			// A tied source that nothing else reads hands its VGPRs to the result.
			if from, to := s.valueOf(o.Reg), s.valueOf(in.Reg(result)); from.reads == 1 && to.reg == 0 {
				from.reg, to.reg = 0, from.reg
			}
		}
	}
	for i, o := range ops {
		if o.IsDef() && o.Reg.IsVirtual() {
			ops[i].Reg = s.result(o.Reg)
		}
	}
	s.emit(in, ops)
}

func (s *stretch) emit(in *mir.Instr, ops []mir.Operand) {
	dst := ops[0].Reg
	if dst.IsPhysical() && (in.Op == isa.REG_SEQUENCE || in.Op == isa.INSERT_SUBREG) {
		if ops = ops[1:]; in.Op == isa.INSERT_SUBREG {
			s.Copy(dst, ops[0])
			ops = ops[1:]
		}
		for ; len(ops) > 1; ops = ops[2:] {
			s.Copy(dst.Part(ops[1].Sub.Offset(), ops[1].Sub.Dwords()), ops[0])
		}
		return
	}
	for i, o := range ops {
		if result := live.TiedTo(in, i); o.IsUse() && result >= 0 && ops[result].Reg.IsPhysical() && o.Reg != ops[result].Reg {
			s.Copy(ops[result].Reg, mir.Operand{Tag: o.Tag, Reg: o.Reg, Sub: o.Sub})
			ops[i].Reg, ops[i].Sub = ops[result].Reg, mir.Sub{}
		}
	}
	made := s.Emit(in.Op, ops...)
	made.Flags, made.Mem = in.Flags, in.Mem
	if in.Op >= isa.SI_WHOLE_QUAD && in.Op <= isa.SI_STRICT_WWM {
		passOn(s.f, made)
	}
}

// fill gives the lanes that were active one value, which is read as it is outside the stretch, and the others another.
func (s *stretch) fill(dst mir.Reg, active, inactive mir.Operand) {
	f := s.f
	if !f.BankOf(active.Reg).IsVector() {
		outside := f.Before(f.DefOf(s.saved.Reg))
		active = mir.Use(outside.Copy(f.NewVirtual(mir.VGPR, dst.Dwords()), active).Dst())
	}
	for i := range dst.Dwords() {
		other := dword(inactive, i)
		if inactive.IsImm() {
			other = mir.Imm(int64(int32(inactive.Imm >> (32 * i))))
		}
		setInactive(&s.Builder, dst.Part(i, 1), input(f, s.start, dword(active, i)), other, s.saved)
	}
}
