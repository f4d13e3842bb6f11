package mir

import (
	"testing"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

// gappy returns a chain of negations with three removed instructions after each.
func gappy(t *testing.T, length int, options Options) *Func {
	chip, err := target.New("amdgcn", "gfx900", "")
	if err != nil {
		t.Fatal(err)
	}
	f := new(Func)
	f.Reset("f", chip, options)
	b := f.AtEnd(f.AppendBlock())
	last := b.Value(isa.G_IMPLICIT_DEF, S32)
	for range length {
		last = b.Value(isa.G_FNEG, S32, last)
		for range 3 {
			f.DefOf(b.Value(isa.G_ZEXT, S64, last)).Remove()
		}
	}
	return f
}

func TestCompactClosesGapsInOrder(t *testing.T) {
	f := gappy(t, 400, Options{})
	if f.Compact(); len(f.Regs) != 402 || f.NumInstrs() != 401 {
		t.Fatalf("%d registers and %d instructions are left", len(f.Regs)-1, f.NumInstrs())
	}
	for in, i := f.Blocks[0].First.Next, 1; in != nil; in, i = in.Next, i+1 {
		if int(in.ID) != i || in.Dst() != Reg(i+1) || f.DefOf(in.Reg(1)) != in.Prev || f.TypeOf(in.Dst()) != S32 {
			t.Fatalf("instruction %d is %+v", i, in)
		}
	}
}

func TestCompactLeavesTheNumbersThatExplanationsUse(t *testing.T) {
	f := gappy(t, 400, Options{Explain: true})
	if f.Compact(); f.NumInstrs() != 1601 {
		t.Errorf("%d instructions are left", f.NumInstrs())
	}
}

func TestGatherKeepsTheCodeAndItsDefinitions(t *testing.T) {
	const length = 10000
	f := gappy(t, length, Options{})
	b, n := f.Blocks[0], 0
	old := b.Last
	if f.Gather(); b.Last == old || b.Last.ID != old.ID {
		t.Fatalf("the last instruction was %+v, and is %+v", old, b.Last)
	}
	for in := b.First.Next; in != nil; in, n = in.Next, n+1 {
		if in.Op != isa.G_FNEG || in.Block != b || f.DefOf(in.Dst()) != in || f.DefOf(in.Reg(1)) != in.Prev {
			t.Fatalf("instruction %d is %+v", n, in)
		}
	}
	if n != length {
		t.Errorf("%d negations are left", n)
	}
}
