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

// maxWholeWave is the most VGPRs that one stretch can use.
const maxWholeWave = 32

// wholeWaveRun returns the first few whole-wave VGPRs. They grow downwards from the last VGPR.
func wholeWaveRun(f *mir.Func, dwords int) mir.Reg {
	reserved := max(f.Spare.WholeWave.Dwords(), (dwords+1)&^1)
	f.Spare.WholeWave = mir.VGPRs(256-reserved, reserved)
	return mir.VGPRs(256-(dwords+1)&^1, dwords)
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

// lowerStrict computes the value of each SI_STRICT_WWM and SI_STRICT_WQM again, in a stretch of its own.
func (p *Pass) lowerStrict() {
	for _, in := range p.strict {
		if in.Op != isa.SI_SET_INACTIVE && in.Block != nil {
			s := stretch{Pass: p, Builder: p.f.Before(in), marker: in, nodes: map[*mir.Instr]*node{}, values: map[mir.Reg]*value{}}
			s.lower()
		}
	}
	for _, in := range p.strict {
		if in.Op == isa.SI_SET_INACTIVE && in.Block != nil {
			passOn(p.f, in)
		}
	}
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

// stretch repeats in more lanes the instructions that one value depends on.
type stretch struct {
	*Pass
	mir.Builder
	marker, enter *mir.Instr
	saved         mir.Operand
	nodes         map[*mir.Instr]*node
	// order lists the instructions to repeat, each after those that it depends on.
	order  []*mir.Instr
	values map[mir.Reg]*value
	// taken has a bit for each whole-wave VGPR that is in use, from the last down.
	taken uint64
}

type node struct {
	repeated bool
	// filled is set if the result depends on SI_SET_INACTIVE, and partial if it has nothing in inactive lanes.
	filled, partial bool
}

// A value is a register of the input within a stretch.
type value struct {
	reg   mir.Reg
	reads int
}

// maxDepth bounds the chain of instructions in a stretch.
const maxDepth = 200

func (s *stretch) lower() {
	f, source := s.f, s.marker.Ops[1]
	if !s.visit(source, 0).repeated {
		passOn(f, s.marker)
		return
	}
	for _, in := range append(s.order, s.marker) {
		for _, o := range in.Ops {
			if !o.IsDef() && o.Reg.IsVirtual() {
				s.valueOf(o.Reg).reads++
			}
		}
	}
	if s.marker.Op == isa.SI_STRICT_WWM {
		s.enter, s.saved = enterWholeWave(&s.Builder)
	} else {
		s.saved = newMask(&s.Builder, isa.S_MOV_B32, mir.Use(f.Exec()))
		s.enter = maskOp(&s.Builder, isa.S_WQM_B32, mir.Def(f.Exec()), mir.Use(f.Exec()))
	}
	for _, in := range s.order {
		s.Pos = in.Pos
		s.repeat(in)
	}
	s.Pos = s.marker.Pos
	maskOp(&s.Builder, isa.S_MOV_B32, mir.Def(f.Exec()), s.saved)
	passOn(f, s.Copy(s.marker.Dst(), s.operand(source)))
	for in := s.enter; in != s.marker; in = in.Next {
		s.keep(in)
	}
	s.remove(s.marker)
}

func (s *stretch) valueOf(r mir.Reg) *value {
	if s.values[r] == nil {
		s.values[r] = new(value)
	}
	return s.values[r]
}

func (s *stretch) refuse(in *mir.Instr, why string) {
	diag.Fail(in.Pos, "this cannot run in whole-wave or strict whole-quad mode: %s", why)
}

// visit decides whether the definition of an operand is repeated. Loads, phis and inputs are not.
func (s *stretch) visit(o mir.Operand, depth int) *node {
	in := s.f.DefOf(o.Reg)
	if in == nil || o.IsDef() {
		return &node{}
	}
	if s.nodes[in] != nil {
		return s.nodes[in]
	}
	n, isVector := &node{}, s.f.BankOf(o.Reg).IsVector()
	s.nodes[in] = n
	switch {
	case depth > maxDepth:
		s.refuse(in, "the chain of instructions is too long")
	case in.Op == isa.SI_SET_INACTIVE:
		if in.Block != s.marker.Block {
			s.refuse(in, "its result is used in another block")
		}
		n.repeated, n.filled, s.order = true, true, append(s.order, in)
		return n
	case in.Op == isa.SI_STRICT_WWM || in.Op == isa.SI_STRICT_WQM || in.Op == isa.SI_WAVE_REDUCE:
		return n
	case in.IsPhi() || in.Has(isa.MayLoad|isa.MayStore|isa.SideEffects):
		n.partial = isVector && in.Op != isa.INLINEASM
		return n
	}
	isPure := true
	for _, source := range in.Ops {
		from := s.visit(source, depth+1)
		n.filled, n.partial = n.filled || from.filled, n.partial || from.partial
		isPure = isPure && (!source.Reg.IsPhysical() || source == mir.Use(s.f.Exec()) || source.Flags&mir.FlagDead != 0)
	}
	isMask := s.f.BankOf(o.Reg) == mir.LaneMask
	n.repeated = isPure && (n.filled || isVector || isMask)
	switch {
	case !n.repeated && n.filled:
		s.refuse(in, "it depends on a physical register")
	case !n.repeated:
		n.partial = false
	case n.partial && in.Has(isa.Convergent):
		s.refuse(in, "it reads other lanes of a value that is loaded or joined; pass that through llvm.amdgcn.set.inactive")
	default:
		s.order = append(s.order, in)
	}
	return n
}

// claim finds whole-wave VGPRs for a register.
func (s *stretch) claim(r mir.Reg, at *mir.Instr) mir.Reg {
	width := s.f.Dwords(mir.Use(r))
	for end := width; end <= maxWholeWave && s.f.BankOf(r) == mir.VGPR; end++ {
		if run := (uint64(1)<<width - 1) << (end - width); s.taken&run == 0 && (width == 1 || end%2 == 0) {
			s.taken |= run
			wholeWaveRun(s.f, end)
			s.valueOf(r).reg = mir.VGPRs(256-end, width)
			return s.values[r].reg
		}
	}
	s.refuse(at, "it needs AGPRs or too many VGPRs")
	return 0
}

func (s *stretch) release(r mir.Reg) {
	if v := s.valueOf(r); v.reads == 0 && v.reg.IsPhysical() {
		end := int(mir.FirstAGPR - v.reg.Unit())
		s.taken &^= (uint64(1)<<v.reg.Dwords() - 1) << (end - v.reg.Dwords())
	}
}

// operand returns what stands for a source inside the stretch.
func (s *stretch) operand(o mir.Operand) mir.Operand {
	if !o.Reg.IsVirtual() {
		return o
	}
	v := s.valueOf(o.Reg)
	if v.reg == 0 && s.f.BankOf(o.Reg).IsVector() {
		s.claim(o.Reg, s.marker)
		for i := range v.reg.Dwords() {
			s.Copy(v.reg.Part(i, 1), input(s.f, s.enter, dword(mir.Use(o.Reg), i)))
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

func (s *stretch) repeat(in *mir.Instr) {
	if in.Op == isa.SI_SET_INACTIVE {
		s.fill(in)
		return
	}
	ops := slices.Clone(in.Ops)
	for i, o := range ops {
		if !o.IsDef() {
			ops[i] = s.operand(o)
		}
	}
	for i, o := range ops {
		switch {
		case !o.IsDef() || !o.Reg.IsVirtual():
		case s.f.BankOf(o.Reg).IsVector():
			ops[i].Reg = s.claim(o.Reg, in)
		default:
			ops[i].Reg = s.f.NewLike(o.Reg)
			s.valueOf(o.Reg).reg = ops[i].Reg
		}
	}
	s.emit(in, ops)
	for _, o := range in.Ops {
		if o.Reg.IsVirtual() {
			if !o.IsDef() {
				s.values[o.Reg].reads--
			}
			s.release(o.Reg)
		}
	}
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
	for i, slot := range in.Op.Desc().Operands {
		if result := slot.TiedTo(); result >= 0 && ops[result].Reg.IsPhysical() {
			s.Copy(ops[result].Reg, ops[i])
			ops[i] = mir.Use(ops[result].Reg)
		}
	}
	s.Emit(in.Op, ops...).Flags = in.Flags
}

// fill expands SI_SET_INACTIVE. Its sources are read as they are, outside the stretch.
func (s *stretch) fill(in *mir.Instr) {
	dst, active := s.claim(in.Dst(), in), in.Ops[1]
	if !s.f.BankOf(active.Reg).IsVector() {
		outside := s.f.Before(s.f.DefOf(s.saved.Reg))
		s.keep(outside.Copy(s.f.NewLike(in.Dst()), active))
		active = mir.Use(outside.Previous().Dst())
	}
	for i := range dst.Dwords() {
		inactive := dword(in.Ops[2], i)
		if bits, ok := constant(s.f, in.Ops[2]); ok {
			inactive = mir.Imm(int64(int32(bits >> (32 * i))))
		}
		setInactive(&s.Builder, dst.Part(i, 1), input(s.f, s.enter, dword(active, i)), input(s.f, s.enter, inactive), s.saved)
	}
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
