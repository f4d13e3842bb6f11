package fold

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// DeadCode removes the instructions whose results reach no effect. It marks from the effects and
// sweeps the rest, so a cycle of phis that only feeds itself goes too.
type DeadCode struct {
	// needed and sccFrom are indexed by instruction ID. sccFrom is the writer of the SCC that a reader sees.
	needed  []bool
	sccFrom []*mir.Instr
	// defs is indexed by virtual register.
	defs []*mir.Instr
	work []*mir.Instr
}

// Run removes the dead code of a function.
func (d *DeadCode) Run(f *mir.Func) {
	d.needed = slab.Zeroed(d.needed, f.NumInstrs())
	d.sccFrom = slab.Zeroed(d.sccFrom, f.NumInstrs())
	d.defs, d.work = slab.Zeroed(d.defs, len(f.Regs)), slab.Room(d.work, f.NumInstrs())
	for _, b := range f.Blocks {
		d.findEffects(f, b)
	}
	for len(d.work) > 0 {
		in := d.work[len(d.work)-1]
		d.work = d.work[:len(d.work)-1]
		for _, o := range in.Ops {
			if o.Reg.IsVirtual() && !o.IsDef() {
				d.need(d.defs[o.Reg])
			}
		}
		d.need(d.sccFrom[in.ID])
	}
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			if !d.needed[in.ID] {
				in.Remove()
			}
		}
	}
}

func (d *DeadCode) need(in *mir.Instr) {
	if in != nil && !d.needed[in.ID] {
		d.needed[in.ID], d.work = true, append(d.work, in)
	}
}

func (d *DeadCode) findEffects(f *mir.Func, b *mir.Block) {
	var sccWriter *mir.Instr
	for in := b.First; in != nil; in = in.Next {
		effect, defines, seen := hasEffect(in), false, sccWriter
		for _, o := range in.Ops {
			defines = defines || o.IsDef()
			switch {
			case o.Reg == mir.SCC && o.IsDef():
				sccWriter = in
			case o.Reg == mir.SCC:
				d.sccFrom[in.ID] = seen
			case !o.IsDef():
			case !o.Reg.IsVirtual():
				effect = effect || o.Flags&mir.FlagDead == 0 || o.Reg.Overlaps(mir.EXEC)
			case d.defs[o.Reg] != nil: // pasted MIR may define a register twice
				d.need(in)
				d.need(d.defs[o.Reg])
			default:
				d.defs[o.Reg] = in
			}
		}
		if effect || !defines {
			d.need(in)
		}
	}
	if isLiveOut(f, b, mir.SCC) {
		d.need(sccWriter)
	}
}

func hasEffect(in *mir.Instr) bool {
	traits := in.Op.Desc().Traits
	return traits&(isa.SideEffects|isa.MayStore|isa.Terminator|isa.Hint) != 0 ||
		traits&isa.MayLoad != 0 && (in.Mem == nil || !in.Mem.IsSimple()) ||
		in.Flags&mir.Bundled != 0 || in.Next != nil && in.Next.Flags&mir.Bundled != 0
}

// isLiveOut is false for SCC and VCC in all code that gfxc selects, but pasted MIR may carry them over an edge.
func isLiveOut(f *mir.Func, b *mir.Block, r mir.Reg) bool {
	return f.Pasted != nil && slices.ContainsFunc(b.Succs, func(s *mir.Block) bool {
		in := s.First
		for in != nil && !in.Reads(r) && !in.Writes(r) {
			in = in.Next
		}
		return in != nil && in.Reads(r) || slices.ContainsFunc(s.LiveIns, r.Overlaps)
	})
}
