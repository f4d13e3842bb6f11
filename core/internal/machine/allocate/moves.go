package allocate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/sorting"
	"github.com/gfxc/gfxc/core/internal/target"
)

// slotStride parts the slots of one kind: scalar and vector ones alternate.
const slotStride = 2

func scalarSlot(n int) place { return mir.NumUnits + place(slotStride*n) }
func vectorSlot(n int) place { return scalarSlot(n) + 1 }

func (p place) slot() int    { return int(p-mir.NumUnits) / slotStride }
func (p place) reg() mir.Reg { return mir.Physical(p.unit(), 1) }

func (p place) file() live.File {
	switch {
	case p == nowhere:
		return live.Constants
	case p >= mir.NumUnits:
		return live.ScalarSlots + live.File(p&1)
	}
	return live.FileOf(p.unit().Bank())
}

// A move copies one dword. If src is nowhere, it copies the constant bits.
type move struct {
	dst, src place
	bits     int32
	// value is what the assigner is to find at dst from then on, or 0.
	value live.Value
	// parked is set if the AGPR in the move stands for a slot.
	parked bool
}

// stackSlot returns the place on the stack that the move reads or writes, or 0.
func (mv move) stackSlot() place {
	if p := max(mv.dst, mv.src); p.file() == live.VectorSlots {
		return p
	}
	return 0
}

// mover turns parallel copies into instructions. None of them changes SCC or VCC.
type mover struct {
	f         *mir.Func
	spillArea mir.Operand
	reasons   *spillReasons
	pending   []move
	// readers counts the pending moves from each place, and writer is one past the index of the one to it.
	readers, writer []int32
	b               mir.Builder
	// known are the registers that still hold a constant, needed or not, and constants gives those.
	// Only trusted ones can be known: the others may change behind the mover's back.
	known, trusted mir.UnitSet
	constants      [mir.NumUnits]int32
	// last is the latest instruction that was made, and lastMove the first dword that it moves.
	last      *mir.Instr
	lastMove  move
	lastWidth int
}

func (m *mover) reset(files *files, reasons *spillReasons) {
	m.f, m.spillArea, m.reasons, m.pending, m.last = files.f, files.spillArea, reasons, m.pending[:0], nil
	m.known, m.trusted = mir.UnitSet{}, files.homes
	for _, r := range m.f.Spare.Vectors {
		m.trusted.Add(r)
	}
	m.readers, m.writer = slab.Zeroed(m.readers, mir.NumUnits), slab.Zeroed(m.writer, mir.NumUnits)
}

func (m *mover) add(dst, src place, v live.Value) {
	m.pending = append(m.pending, move{dst: dst, src: src, value: v})
}

func (m *mover) addConstant(dst place, bits int32, v live.Value) {
	m.pending = append(m.pending, move{dst: dst, src: nowhere, bits: bits, value: v})
}

// flush emits the pending moves as if they all happened at once.
func (m *mover) flush(b mir.Builder) {
	m.b = b
	if slices.ContainsFunc(m.pending, func(mv move) bool { return mv.stackSlot() != 0 }) {
		sorting.Stable(m.pending, func(x, y move) int { return int(x.stackSlot() - y.stackSlot()) })
	}
	for i, mv := range m.pending {
		if need := int(max(mv.dst, mv.src)) + 1; need > len(m.readers) {
			m.readers, m.writer = slab.Grown(m.readers, need), slab.Grown(m.writer, need)
		}
		if mv.dst != mv.src && !m.isDone(mv) {
			if m.writer[mv.dst] = int32(i + 1); mv.src != nowhere {
				m.readers[mv.src]++
			}
		}
	}
	for progress := true; progress; {
		// Sweeps in order keep the dwords of most tuples together, so that they can be fused.
		progress = m.sweep() && len(m.pending) <= 8
	}
	for _, mv := range m.pending {
		m.unwind(mv.dst)
	}
	for _, mv := range m.pending {
		if m.writer[mv.dst] != 0 {
			m.rotate(mv.dst)
		}
	}
	m.pending = m.pending[:0]
}

func (m *mover) isDone(mv move) bool {
	return mv.src == nowhere && mv.dst < mir.NumUnits && m.known.Has(mv.dst.unit()) && m.constants[mv.dst] == mv.bits
}

func (m *mover) isReady(p place) bool { return p != nowhere && m.writer[p] != 0 && m.readers[p] == 0 }

func (m *mover) sweep() (progress bool) {
	for _, mv := range m.pending {
		if m.isReady(mv.dst) {
			m.perform(mv.dst)
			progress = true
		}
	}
	return progress
}

// unwind emits the move to a place if nothing reads that any more, and then those that it held up.
func (m *mover) unwind(p place) {
	for m.isReady(p) {
		p = m.perform(p)
	}
}

func (m *mover) perform(dst place) (src place) {
	mv := m.retire(dst)
	m.emit(mv)
	return mv.src
}

func (m *mover) retire(dst place) move {
	mv := m.pending[m.writer[dst]-1]
	if m.writer[dst] = 0; mv.src != nowhere {
		m.readers[mv.src]--
	}
	return mv
}

// rotate emits a cycle of moves: by exchanges if it is all VGPRs, and otherwise through a temporary.
func (m *mover) rotate(start place) {
	allVGPRs := start.file() == live.VGPRs
	for p := m.pending[m.writer[start]-1].src; p != start; p = m.pending[m.writer[p]-1].src {
		allVGPRs = allVGPRs && p.file() == live.VGPRs
	}
	temporary := place(m.f.Spare.Mask.Unit())
	if !allVGPRs {
		if start.file().IsVector() {
			temporary = place(m.f.Spare.Vectors[0].Unit())
		}
		m.emit(move{dst: temporary, src: start})
	}
	mv := m.retire(start)
	for ; mv.src != start; mv = m.retire(mv.src) {
		if allVGPRs {
			m.exchange(mv.dst.reg(), mv.src.reg())
		} else {
			m.emit(mv)
		}
	}
	if !allVGPRs {
		m.emit(move{dst: mv.dst, src: temporary})
	}
}

func (m *mover) exchange(x, y mir.Reg) {
	m.known.Remove(x)
	m.known.Remove(y)
	if isa.V_SWAP_B32.On(m.f.Target) {
		m.b.Machine(isa.V_SWAP_B32, mir.Def(x), mir.Def(y), mir.Use(y), mir.Use(x))
		return
	}
	for _, dst := range [...]mir.Reg{x, y, x} {
		m.b.Machine(isa.V_XOR_B32_e32, mir.Def(dst), mir.Use(x), mir.Use(y))
	}
}

// relay returns the temporary that a move has to pass through, or nowhere if one instruction does it.
func (m *mover) relay(mv move) place {
	t, from, to := m.f.Target, mv.src.file(), mv.dst.file()
	inline := from == live.Constants && isa.IsInline(t, isa.I32, int64(mv.bits))
	unified := t.Has(target.GFX90AInsts)
	switch {
	case from == live.ScalarSlots && to != live.SGPRs, to == live.ScalarSlots && from != live.SGPRs && !inline:
		return place(m.f.Spare.Scalar.Unit())
	case from == live.VGPRs || to == live.VGPRs || !from.IsVector() && !to.IsVector():
		return nowhere
	case to == live.AGPRs && (inline || unified && from != live.Constants):
		return nowhere
	case to == live.VectorSlots && from == live.AGPRs && unified:
		return nowhere
	}
	return place(m.f.Spare.Vectors[len(m.f.Spare.Vectors)-1].Unit())
}

func (mv move) source() mir.Operand {
	if mv.src == nowhere {
		return mir.Imm(int64(mv.bits))
	}
	return mir.Use(mv.src.reg())
}

func (m *mover) emit(mv move) {
	if relay := m.relay(mv); relay != nowhere {
		if first := (move{dst: relay, src: mv.src, bits: mv.bits}); !m.isDone(first) {
			m.emit(first)
		}
		m.emit(move{dst: mv.dst, src: relay})
		return
	}
	from, to := mv.src.file(), mv.dst.file()
	switch {
	case to == live.ScalarSlots:
		m.f.Usage.SGPRSpills++
	case to == live.VectorSlots:
		m.f.Usage.VGPRSpills++
	case from == live.Constants && m.trusted.Has(mv.dst.unit()):
		m.known.Add(mv.dst.reg())
		m.constants[mv.dst] = mv.bits
	default:
		m.known.Remove(mv.dst.reg())
	}
	if m.fuse(mv) {
		return
	}
	m.last, m.lastMove, m.lastWidth = m.single(mv, from, to), mv, 1
	m.reasons.explain(m.f, m.last, mv)
}

func (m *mover) single(mv move, from, to live.File) *mir.Instr {
	b := &m.b
	switch {
	case to == live.ScalarSlots:
		r, lane := m.lane(mv.dst)
		return b.Machine(isa.V_WRITELANE_B32, mir.Def(r), mv.source(), lane, mir.Use(r))
	case to == live.VectorSlots:
		return b.StackAccess(mv.source(), m.address(mv.dst))
	}
	dst, op := mir.Def(mv.dst.reg()), isa.V_MOV_B32_e32
	switch {
	case from == live.ScalarSlots:
		r, lane := m.lane(mv.src)
		return b.Machine(isa.V_READLANE_B32, dst, mir.Use(r), lane)
	case from == live.VectorSlots:
		return b.StackAccess(dst, m.address(mv.src))
	case to == live.SGPRs && from == live.VGPRs:
		op = isa.V_READFIRSTLANE_B32
	case to == live.SGPRs:
		op = isa.S_MOV_B32
	case to == live.AGPRs && from == live.AGPRs:
		op = isa.V_ACCVGPR_MOV_B32
	case to == live.AGPRs:
		op = isa.V_ACCVGPR_WRITE_B32_e64
	case from == live.AGPRs:
		op = isa.V_ACCVGPR_READ_B32_e64
	}
	return b.Machine(op, dst, mv.source())
}

func (m *mover) lane(p place) (mir.Reg, mir.Operand) {
	size := m.f.Target.WaveSize
	return m.f.Spare.Lanes[p.slot()/size], mir.Imm(int64(p.slot() % size))
}

func (m *mover) address(p place) mir.Operand {
	return mir.Indexed(mir.KindFrame, m.spillArea.Index(), 4*int32(p.slot()))
}

// lowerCopy emits the moves of a copy that is between physical registers already.
func (m *mover) lowerCopy(in *mir.Instr) {
	b, dst, src := m.f.Before(in), in.Ops[0], in.Ops[1]
	switch {
	case dst == src || dst.Reg == src.Reg:
	case src.Reg == mir.SCC:
		op, set := isa.S_CSELECT_B32, int64(1)
		if dst.Reg.Dwords() == 2 {
			op, set = isa.S_CSELECT_B64, -1
		}
		b.Machine(op, dst, mir.Imm(set), mir.Imm(0))
	case dst.Reg == mir.SCC && src.Reg.Dwords() == 2:
		b.Machine(isa.S_OR_B64, mir.Def(m.f.Spare.Mask), src, src)
	case dst.Reg == mir.SCC:
		b.Machine(isa.S_CMP_LG_U32, src, mir.Imm(0))
	case src.Reg.IsPhysical() && src.Reg.Unit() >= mir.UnitSharedBase && src.Reg.Unit() < mir.UnitSCC:
		m.readAperture(b, dst.Reg, src.Reg)
	default:
		for i := range place(dst.Reg.Dwords()) {
			if src.IsImm() {
				m.addConstant(place(dst.Reg.Unit())+i, int32(src.Imm>>(32*i)), 0)
			} else if int(i) < src.Reg.Dwords() {
				m.add(place(dst.Reg.Unit())+i, place(src.Reg.Unit())+i, 0)
			}
		}
		m.flush(b)
	}
}

// readAperture copies from an aperture register, whose high half only a 64-bit move can read.
func (m *mover) readAperture(b mir.Builder, dst, src mir.Reg) {
	whole := mir.Use(mir.Physical(src.Unit()&^1, 2))
	if dst.Dwords() != 2 || dst.Unit() >= mir.FirstVGPR || dst.Unit()&1 != 0 {
		m.f.Unsupported(b.Pos, "a copy of an aperture register to anything but a pair of SGPRs")
	}
	b.Machine(isa.S_MOV_B64, mir.Def(dst), whole)
}
