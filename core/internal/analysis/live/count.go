package live

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Count is how many registers of each file hold something that is still needed. VCC counts among the SGPRs.
type Count [RegisterFiles]int

// CountIn returns how many registers of a file a set has.
func CountIn(set *mir.UnitSet, file File) int {
	first, end := file.Units()
	n := 0
	for u := first; u < end; u += 64 {
		n += bits.OnesCount64(set[u/64] << (64 - min(end-u, 64)))
	}
	return n
}

// CountRegisters returns, by instruction ID, the registers of an allocated function that are in use at
// each instruction: those that are live before it or after it, whichever are more.
func CountRegisters(f *mir.Func) []Count {
	counts := make([]Count, f.NumInstrs())
	entries := make([]mir.UnitSet, f.NumBlocks())
	for changed := true; changed; {
		changed = false
		for i := len(f.Blocks) - 1; i >= 0; i-- {
			b := f.Blocks[i]
			var alive mir.UnitSet
			for _, s := range b.Succs {
				alive.Union(&entries[s.ID])
			}
			for in := b.Last; in != nil; in = in.Prev {
				after := alive
				stepBack(f, in, &alive)
				for file := range RegisterFiles {
					counts[in.ID][file] = max(CountIn(&after, file), CountIn(&alive, file))
				}
			}
			changed, entries[b.ID] = changed || alive != entries[b.ID], alive
		}
	}
	return counts
}

func stepBack(f *mir.Func, in *mir.Instr, alive *mir.UnitSet) {
	if in.Op == isa.SI_CALL {
		clobbers := f.CallClobbers(in)
		alive.Subtract(&clobbers)
	}
	for _, o := range in.Ops {
		if o.Reg.IsPhysical() && o.IsDef() {
			alive.Remove(o.Reg)
		}
	}
	for _, o := range in.Ops {
		if o.Reg.IsPhysical() && o.Flags&(mir.FlagDef|mir.FlagUndef) == 0 {
			alive.Add(o.Reg)
		}
	}
}
