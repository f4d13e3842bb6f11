package branches

import (
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/finish/finishtest"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// trace follows control from the entry, taking conditional branches as told, and counts the moves that it passes.
func trace(f *mir.Func, taken ...bool) (moves int) {
	next := map[*mir.Block]*mir.Block{}
	for i, b := range f.Blocks[1:] {
		next[f.Blocks[i]] = b
	}
	for b, in := f.Blocks[0], f.Blocks[0].First; !in.Is(isa.S_ENDPGM); {
		switch {
		case in == nil:
			b = next[b]
			in = b.First
		case in.Has(isa.Branch):
			jumps := in.Op == isa.S_BRANCH
			if !jumps {
				jumps, taken = taken[0], taken[1:]
			}
			if jumps {
				b = f.BlockOf(in.Ops[0])
				in = b.First
			} else {
				in = in.Next
			}
		default:
			moves, in = moves+1, in.Next
		}
	}
	return moves
}

func TestLongBranchesKeepTheirPaths(t *testing.T) {
	const moves = 50000
	f := finishtest.Read(t, "gfx900", "bb.0:\nS_CBRANCH_SCC1 %bb.2, implicit $scc\nbb.1:\n"+
		strings.Repeat("$vgpr0 = V_MOV_B32_e32 1000\n", moves)+"S_CBRANCH_SCC0 %bb.1, implicit $scc\nbb.2:\nS_ENDPGM 0")
	Relax(f)
	r := relaxer{f: f}
	if r.measure(); r.hasBranch(isFar) {
		t.Error("a branch is out of reach")
	}
	if got := [...]int{trace(f, true), trace(f, false, false), trace(f, false, true, false)}; got != [...]int{0, moves, 2 * moves} {
		t.Errorf("the three paths run %v moves", got)
	}
}

func TestOffset3FIsAvoided(t *testing.T) {
	f := finishtest.Read(t, "gfx1010", "bb.0:\nS_CBRANCH_SCC1 %bb.2, implicit $scc\nbb.1:\n"+
		strings.Repeat("$vgpr0 = V_MOV_B32_e32 0\n", 0x3f)+"bb.2:\nS_ENDPGM 0")
	Relax(f)
	if !f.Blocks[1].First.Is(isa.S_NOP) {
		t.Error("the branch still spans 0x3f dwords")
	}
}
