package rewrite

import (
	"math/bits"
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// numbering is an open-addressed set of the computations seen so far. It keeps the latest of those that
// are alike, since in dominance order that is the one most likely to be in reach. An instruction stays
// in it after a rule has replaced it, so that a lowering is not done twice.
type numbering struct {
	f     *mir.Func
	slots []computation
	spare []computation
	count int
}

type computation struct {
	in    *mir.Instr
	block int32
	hash  uint32
}

func (n *numbering) reset(f *mir.Func) {
	n.f, n.count = f, 0
	n.slots = slab.Zeroed(n.slots, 2<<bits.Len(uint(len(f.Regs)+16)))
}

func (b *Builder) isNumbered(in *mir.Instr) bool {
	return in.Op != isa.COPY && in.Op != isa.G_FREEZE && b.F.CanMove(in)
}

func (n *numbering) hash(op isa.Op, t mir.Type, sources []mir.Operand) uint32 {
	h := uint64(op)<<32 | uint64(t)
	for _, o := range sources {
		h = (bits.RotateLeft64(h, 23) ^ uint64(o.Reg)<<3 ^ uint64(o.Imm)) * 0x9e3779b97f4a7c15
	}
	return uint32(h * 0x9e3779b97f4a7c15 >> 32)
}

// find returns the slot of a computation, or the empty one where it belongs.
func (n *numbering) find(op isa.Op, t mir.Type, flags mir.Flags, sources []mir.Operand) *computation {
	hash := n.hash(op, t, sources)
	for i := hash; ; i++ {
		slot := &n.slots[int(i)&(len(n.slots)-1)]
		in := slot.in
		if in == nil {
			slot.hash = hash
			return slot
		}
		if slot.hash == hash && in.Op == op && n.f.TypeOf(in.Dst()) == t && (in.Flags^flags)&FloatFlags == 0 &&
			slices.Equal(in.Ops[in.NumDefs():], sources) {
			return slot
		}
	}
}

func (n *numbering) slotOf(in *mir.Instr) *computation {
	return n.find(in.Op, n.f.TypeOf(in.Dst()), in.Flags, in.Ops[in.NumDefs():])
}

func (n *numbering) add(in *mir.Instr, block *mir.Block) { n.put(n.slotOf(in), in, block) }

func (n *numbering) put(slot *computation, in *mir.Instr, block *mir.Block) {
	if slot.in == nil {
		n.count++
	}
	slot.in, slot.block = in, block.ID
	if 2*n.count > len(n.slots) {
		n.grow()
	}
}

func (n *numbering) grow() {
	n.slots, n.spare = slab.Zeroed(n.spare, 2*len(n.slots)), n.slots
	for _, c := range n.spare {
		if c.in == nil {
			continue
		}
		i := c.hash
		for n.slots[int(i)&(len(n.slots)-1)].in != nil {
			i++
		}
		n.slots[int(i)&(len(n.slots)-1)] = c
	}
}

// reuse replaces an instruction by an earlier one that is alike. It takes nothing out of a loop, where
// lanes may have left with different values.
func (b *Builder) reuse(in *mir.Instr, slot *computation) bool {
	earlier := slot.in
	if earlier == nil || earlier == in || earlier.Block == nil && earlier.Flags&^in.Flags != 0 {
		return false
	}
	if here := in.Block.ID; slot.block != here &&
		(!b.flow.Dom.Dominates(slot.block, here) || !b.flow.Cycles.Contains(b.flow.Cycles.Of(slot.block), here)) {
		return false
	}
	earlier.Flags &= in.Flags
	for i := range in.NumDefs() {
		b.Forward(in.Reg(i), b.Resolve(earlier.Reg(i)))
	}
	b.Replace(in)
	return true
}

// share keeps one of each constant and each undefined value, at the top of the entry block. Selection
// makes them again where they are used.
func (b *Builder) share(in *mir.Instr) {
	if in.Op == isa.G_FCONSTANT {
		in.Op = isa.G_CONSTANT
	}
	if in.Op == isa.G_CONSTANT {
		in.Ops[1].Imm = mir.SignExtend(in.Ops[1].Imm, min(64, b.Type(in.Dst()).Bits()))
	}
	entry := b.F.Blocks[0]
	switch earlier := b.numbers.slotOf(in).in; {
	case earlier == in:
	case earlier != nil:
		b.Replace(in, earlier.Dst())
	case in.Block == entry && (in.Prev == nil || isShared(in.Prev)):
		b.numbers.add(in, entry)
		b.Known.Learn(in)
	default:
		b.Replace(in, b.shared(in.Op, b.Type(in.Dst()), in.Ops[1:]...))
	}
}

func isShared(in *mir.Instr) bool { return in.Op == isa.G_CONSTANT || in.Op == isa.G_IMPLICIT_DEF }

func (b *Builder) shared(op isa.Op, t mir.Type, value ...mir.Operand) mir.Reg {
	if earlier := b.numbers.find(op, t, 0, value).in; earlier != nil {
		return earlier.Dst()
	}
	entry := b.F.Blocks[0]
	top := mir.Builder{F: b.F, Block: entry, Next: entry.First, Pos: b.Pos}
	r := top.ValueOf(op, t, value...)
	b.numbers.add(b.F.DefOf(r), entry)
	b.Known.Learn(b.F.DefOf(r))
	return r
}
