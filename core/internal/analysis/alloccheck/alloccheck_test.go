package alloccheck

import (
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/target"
)

// After the branch, %0 is needed by the else arm alone, and %2 by the wave.
const ifElse = `---
name: f
body: |
  bb.0:
    successors: %bb.1, %bb.2
    %0:vgpr_32 = V_MBCNT_LO_U32_B32_e64 -1, 0, implicit $exec
    %1:sreg_32 = V_CMP_EQ_U32_e64 0, %0, implicit $exec
    %2:sreg_32 = S_AND_SAVEEXEC_B32 %1, implicit-def $exec, implicit-def $scc
    S_CBRANCH_EXECZ %bb.2, implicit $exec
    S_BRANCH %bb.1
  bb.1:
    successors: %bb.2
    %3:vgpr_32 = V_MBCNT_LO_U32_B32_e64 1, 0, implicit $exec
    %4:sreg_32 = V_READFIRSTLANE_B32 %3, implicit $exec
    S_BRANCH %bb.2
  bb.2:
    successors: %bb.3, %bb.4
    %5:vgpr_32 = PHI undef %0, %bb.0, %3, %bb.1
    %6:sreg_32 = S_OR_SAVEEXEC_B32 %2, implicit-def $exec, implicit-def $scc
    $exec_lo = S_XOR_B32 $exec_lo, %6, implicit-def $scc
    S_CBRANCH_EXECZ %bb.4, implicit $exec
    S_BRANCH %bb.3
  bb.3:
    successors: %bb.4
    %7:vgpr_32 = V_NOT_B32_e32 %0, implicit $exec
    S_BRANCH %bb.4
  bb.4:
    %8:vgpr_32 = PHI %5, %bb.2, %7, %bb.3
    $exec_lo = S_OR_B32 $exec_lo, %6, implicit-def $scc
    %9:vgpr_32 = V_NOT_B32_e32 %8, implicit $exec
    S_ENDPGM 0
`

// check gives register number registers[n] to %n, and then lets a test add moves.
func check(t *testing.T, registers [10]int, addMoves func(f *mir.Func)) error {
	gfx1100, err := target.New("", "gfx1100", "")
	if err != nil {
		t.Fatal(err)
	}
	var f mir.Func
	f.Reset("f", gfx1100, mir.Options{})
	file := text.Split(ifElse)
	new(text.Reader).Read(file, &file.Functions[0], &f)
	checker := Record(&f, &mir.UnitSet{})
	for _, b := range f.Blocks {
		for in := b.FirstNonPhi(); in != nil; in = in.Next {
			for i, o := range in.Ops {
				if o.Reg.IsVirtual() && f.BankOf(o.Reg) == mir.VGPR {
					in.Ops[i].Reg = mir.VGPRs(registers[o.Reg-1], 1)
				} else if o.Reg.IsVirtual() {
					in.Ops[i].Reg = mir.SGPRs(registers[o.Reg-1], 1)
				}
			}
		}
	}
	if addMoves != nil {
		addMoves(&f)
	}
	return checker.Check()
}

func moveBefore(place func(f *mir.Func) *mir.Instr) func(*mir.Func) {
	return func(f *mir.Func) {
		b := f.Before(place(f))
		b.Machine(isa.V_MOV_B32_e32, mir.Def(mir.VGPRs(1, 1)), mir.Use(mir.VGPRs(2, 1)))
	}
}

func TestVerdicts(t *testing.T) {
	const stale = "does not hold"
	endOfElse := moveBefore(func(f *mir.Func) *mir.Instr { return f.Blocks[3].Last })
	endOfThen := moveBefore(func(f *mir.Func) *mir.Instr { return f.Blocks[1].Last })
	topOfJoin := moveBefore(func(f *mir.Func) *mir.Instr { return f.Blocks[4].FirstNonPhi() })
	afterNarrowing := moveBefore(func(f *mir.Func) *mir.Instr { return f.Blocks[2].Terminator() })
	for _, c := range []struct {
		name      string
		registers [10]int
		moves     func(*mir.Func)
		fault     string
	}{
		{"plain", [10]int{0, 0, 1, 1, 2, 1, 1, 1, 1, 0}, nil, ""},
		{"the arms share a VGPR", [10]int{0, 0, 1, 0, 2, 0, 1, 0, 0, 0}, nil, ""},
		{"the then arm overwrites the saved mask", [10]int{0, 0, 1, 1, 1, 1, 1, 1, 1, 0}, nil, stale},
		{"a phi lacks its copy", [10]int{0, 0, 1, 1, 2, 1, 1, 2, 1, 0}, nil, stale},
		{"a phi has its copy", [10]int{0, 0, 1, 1, 2, 1, 1, 2, 1, 0}, endOfElse, ""},
		{"the copy is in the other arm", [10]int{0, 0, 1, 1, 2, 1, 1, 2, 1, 0}, endOfThen, stale},
		{"the copy runs when its lanes are off", [10]int{0, 0, 1, 2, 2, 2, 1, 1, 1, 0}, afterNarrowing, stale},
		{"the copy precedes the restore", [10]int{0, 0, 1, 2, 2, 2, 1, 2, 1, 0}, topOfJoin, "before EXEC is restored"},
	} {
		err := check(t, c.registers, c.moves)
		if (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.fault)
		}
	}
}
