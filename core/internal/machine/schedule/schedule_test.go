package schedule

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/mir/verify"
	"github.com/gfxc/gfxc/core/internal/target"
)

func scheduled(t *testing.T, options mir.Options, lines ...string) *mir.Func {
	gfx900, _ := target.New("", "gfx900", "")
	file := text.Split("name: f\nbody: |\n  bb.0:\n    %p:vreg_64 = COPY $vgpr0_vgpr1\n    %v:vgpr_32 = COPY $vgpr2\n    " +
		strings.Join(lines, "\n    ") + "\n    S_ENDPGM 0\n")
	f := new(mir.Func)
	f.Reset("f", gfx900, options)
	new(text.Reader).Read(file, &file.Functions[0], f)
	new(Pass).Run(f)
	if fault := new(verify.Verifier).Run(f); fault != nil {
		t.Error(fault)
	}
	return f
}

func TestWhatALoadPasses(t *testing.T) {
	const store = "GLOBAL_STORE_DWORD %p, %v, 0, 0 :: (store (s32) into %ir.p, addrspace 1)"
	const ldsStore = "DS_WRITE_B32_gfx9 %v, %v, 0, 0 :: (store (s32), addrspace 3)"
	const flatStore = "FLAT_STORE_DWORD %p, %v, 0, 0 :: (store (s32), addrspace 3)"
	noQueries, noSpaces := mir.Options{NoSchedulerAlias: true}, mir.Options{NoAddressSpaceAlias: true}
	for _, c := range []struct {
		obstacle, load string
		options        mir.Options
		passes         bool
	}{
		{store, "load (s32)", mir.Options{}, false},
		{store, "load (s32) from %ir.p + 2", mir.Options{}, false},
		{store, "load (s32) from %ir.p + 4", noQueries, true},
		{store, "invariant load (s32)", noQueries, true},
		{ldsStore, "load (s32)", noQueries, true},
		{flatStore, "load (s32)", mir.Options{}, true},
		{flatStore, "load (s32)", noQueries, false},
		{flatStore, "load (s32)", noSpaces, false},
		{strings.Replace(ldsStore, "(store", "(volatile store", 1), "volatile load (s32)", mir.Options{}, false},
		{strings.Replace(ldsStore, "(store", "(store seq_cst", 1), "load (s32)", mir.Options{}, false},
		{"S_BARRIER", "load (s32)", mir.Options{}, false},
		{"S_BARRIER", "invariant load (s32)", mir.Options{}, true},
		{"ATOMIC_FENCE 4, 1", "load (s32)", mir.Options{}, false},
		{"$exec = S_MOV_B64 1", "invariant load (s32)", mir.Options{}, false},
		{"S_SETREG_IMM32_B32 3, 2305", "load (s32)", mir.Options{}, true},
		{"SCHED_BARRIER 0", "load (s32)", mir.Options{}, false},
		{"SCHED_BARRIER 1", "load (s32)", mir.Options{}, false},
		{"SCHED_BARRIER 32", "load (s32)", mir.Options{}, true},
	} {
		f := scheduled(t, c.options, c.obstacle, "%x:vgpr_32 = GLOBAL_LOAD_DWORD %p, 4, 0 :: ("+c.load+", addrspace 1)",
			"%y:vgpr_32 = V_NOT_B32_e32 %x", "S_NOP 0, implicit %y")
		if passed := f.Blocks[0].First.Next.Next.Op == isa.GLOBAL_LOAD_DWORD; passed != c.passes {
			t.Errorf("%+v:\n%s", c, text.String(f))
		}
	}
}

func pressureOf(f *mir.Func) int32 {
	var code live.Code
	code.Build(f, new(mir.UnitSet))
	code.Analyze(false)
	return code.Pressure[live.VGPRs]
}

// Each strategy must reach its aim whether the source has all loads first or each at its use.
func TestStrategies(t *testing.T) {
	const count = 50
	var loads, sums, mixed []string
	for i := range count {
		loads = append(loads, fmt.Sprintf("%%x%d:vgpr_32 = GLOBAL_LOAD_DWORD %%p, %d, 0 :: (load (s32), addrspace 1)", i, 8*i))
		sums = append(sums, fmt.Sprintf("%%s%d:vgpr_32 = V_ADD_U32_e32 %%s%d, %%x%d", i+1, i, i))
		mixed = append(mixed, loads[i], sums[i])
	}
	for _, body := range [][]string{mixed, append(loads, sums...)} {
		lines := append(append([]string{"%s0:vgpr_32 = V_NOT_B32_e32 %v"}, body...), fmt.Sprintf("S_NOP 0, implicit %%s%d", count))
		for _, c := range []struct {
			strategy    mir.Strategy
			least, most int32
		}{{mir.FewestRegisters, 1, 5}, {mir.MostOccupancy, 20, 24}, {mir.MostILP, count, count + 4}} {
			if got := pressureOf(scheduled(t, mir.Options{Strategy: c.strategy}, lines...)); got < c.least || got > c.most {
				t.Errorf("strategy %d needs %d VGPRs, want %d to %d", c.strategy, got, c.least, c.most)
			}
		}
	}
}

func opcodes(f *mir.Func) string {
	var names []string
	for in := f.Blocks[0].First; in != nil; in = in.Next {
		if in.Op.IsMachine() {
			names = append(names, in.Op.String())
		}
	}
	return strings.Join(names, " ")
}

func TestCarryStaysTogether(t *testing.T) {
	f := scheduled(t, mir.Options{}, "%s:sgpr_64 = COPY $sgpr0_sgpr1", "%a:sgpr_32 = S_NOT_B32 %s.sub0",
		"%l:sgpr_32 = S_ADD_U32 %s.sub0, 4", "%h:sgpr_32 = S_ADDC_U32 %s.sub1, 0", "%q:sgpr_64 = REG_SEQUENCE %l, %subreg.sub0, %h, %subreg.sub1",
		"%x:sgpr_32 = S_LOAD_DWORD_IMM %q, 0, 0 :: (invariant load (s32), addrspace 4)", "S_NOP 0, implicit %a, implicit %x")
	if got := opcodes(f); got != "S_ADD_U32 S_ADDC_U32 S_LOAD_DWORD_IMM S_NOT_B32 S_NOP S_ENDPGM" {
		t.Error(got)
	}
}

func TestGroupsInterleave(t *testing.T) {
	const load = ":vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0 :: (load (s32), addrspace 1)"
	f := scheduled(t, mir.Options{}, "%a"+load, "%b"+load, "%c:vgpr_32 = V_NOT_B32_e32 %v", "%d:vgpr_32 = V_NOT_B32_e32 %c",
		"SCHED_GROUP_BARRIER 2, 1, 0", "SCHED_GROUP_BARRIER 32, 1, 0", "SCHED_GROUP_BARRIER 2, 1, 0", "SCHED_GROUP_BARRIER 32, 1, 0",
		"S_NOP 0, implicit %a, implicit %b, implicit %d")
	if got := opcodes(f); got != "V_NOT_B32_e32 GLOBAL_LOAD_DWORD V_NOT_B32_e32 GLOBAL_LOAD_DWORD S_NOP S_ENDPGM" {
		t.Error(got)
	}
}
