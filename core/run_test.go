package core

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

// doubler doubles each word of a buffer, after a barrier. Its instructions start at line 3.
const doubler = `.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
double:
	s_load_b64 s[0:1], s[0:1], 0
	v_lshl_add_u32 v0, s2, 6, v0
	v_lshlrev_b32 v0, 2, v0
	s_waitcnt lgkmcnt(0)
	global_load_b32 v1, v0, s[0:1]
	s_barrier
	s_waitcnt vmcnt(0)
	v_add_nc_u32 v1, v1, v1
	global_store_b32 v0, v1, s[0:1]
	s_endpgm
.amdhsa_kernel double
	.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.amdhsa_next_free_vgpr 2
	.amdhsa_next_free_sgpr 3
.end_amdhsa_kernel
`

var doublerLaunch = `{"grid":[2],"block":[64],"args":[{"type":"u32","buffer":[` + strings.Repeat("21,", 127) + `21]}]}`

func firstBuffer(t *testing.T, result RunResult) []float64 {
	t.Helper()
	var output struct{ Args []struct{ Buffer []float64 } }
	if err := json.Unmarshal([]byte(result.Output), &output); err != nil {
		t.Fatalf("%v: %+v", err, result)
	}
	return output.Args[0].Buffer
}

func TestRunLocatesFaults(t *testing.T) {
	if got := firstBuffer(t, Run(doubler, doublerLaunch, RunOptions{})); got[0] != 42 || got[127] != 42 {
		t.Errorf("got %v", got)
	}
	result := Run(strings.Replace(doubler, "s_waitcnt vmcnt(0)", "", 1), doublerLaunch, RunOptions{})
	if len(result.Diagnostics) != 1 || result.Diagnostics[0].Line != 10 || !strings.Contains(result.Diagnostics[0].Message, "wait") || result.Output != "" {
		t.Errorf("got %+v", result)
	}
	result = Run(doubler, "{\n\"block\": [2048]}", RunOptions{})
	if len(result.LaunchDiagnostics) != 1 || result.LaunchDiagnostics[0].Line != 2 || len(result.Diagnostics) != 0 {
		t.Errorf("got %+v", result)
	}
}

func TestSessionSteps(t *testing.T) {
	s, result := Debug(doubler, doublerLaunch, 3, RunOptions{})
	if s == nil {
		t.Fatalf("%+v", result)
	}
	if state := s.State(); state.Line != 3 || state.Waves != 4 || state.SGPRs[2] != 1 || state.VGPRs[0][1] != 33 || state.Exec != 1<<32-1 {
		t.Errorf("at the start: %+v", state)
	}
	s.Seek(5)
	loading := s.State()
	if want := []PendingAccess{{7, "vmcnt", "v1"}}; loading.Line != 8 || !reflect.DeepEqual(loading.Pending, want) {
		t.Errorf("after the load: line %d, %+v", loading.Line, loading.Pending)
	}
	for !s.Continue([]int{8, 11}, 1) {
	}
	if state := s.State(); state.Line != 11 || state.Step != 8 || state.VGPRs[1][0] != 42 || len(state.Pending) != 0 {
		t.Errorf("at the breakpoint: %+v", state)
	}
	if s.Seek(5); !reflect.DeepEqual(s.State(), loading) {
		t.Error("going back gives another state")
	}
	s.Continue(nil, 1000)
	whole := Run(doubler, doublerLaunch, RunOptions{})
	if state := s.State(); !state.Done || state.Line != 0 || state.Cycles != whole.Cycles || state.Buffers[0].Bytes[508] != 42 || state.VGPRs[1][0] != 42 {
		t.Errorf("at the end: %+v", state)
	}
}

func TestSessionStopsAtAFault(t *testing.T) {
	s, _ := Debug(doubler, strings.Replace(doublerLaunch, "21,", "", 1), 3, RunOptions{})
	s.Seek(100)
	if state := s.State(); state.Fault == nil || state.Fault.Line != 7 || state.Line != 7 || state.Done {
		t.Errorf("got %+v", state)
	}
	if s, result := Debug(doubler, doublerLaunch, 4, RunOptions{}); s != nil || len(result.LaunchDiagnostics) != 1 {
		t.Errorf("a wave that does not exist gives %+v", result)
	}
}

func TestProposedLaunchRuns(t *testing.T) {
	assembly, err := exec.Command("llc-22", "-mcpu=gfx942", "testdata/kernels/saxpy.ll", "-o", "-").Output()
	if err != nil {
		t.Fatalf("llc-22, which this test needs: %v", err)
	}
	proposed, diagnostics := ProposeLaunch(string(assembly), "", Options{})
	if !strings.Contains(proposed, `"kernel": "saxpy"`) || !strings.Contains(proposed, `"f32", "buffer"`) {
		t.Fatalf("got %s, %v", proposed, diagnostics)
	}
	if got := firstBuffer(t, Run(string(assembly), proposed, RunOptions{})); len(got) != 64 {
		t.Errorf("got %v", got)
	}
}

func TestProposedLaunchFollowsTheIR(t *testing.T) {
	const source = `define amdgpu_kernel void @k(ptr %to, ptr addrspace(1) %from, float %a, double %b, <2 x half> %c, i32 %n) {
  %at = getelementptr i32, ptr addrspace(1) %from, i32 3
  %i = load i32, ptr addrspace(1) %at
  %x = sitofp i32 %i to float
  %y = fmul float %x, %a
  store float %y, ptr %to
  ret void
}`
	proposed, diagnostics := ProposeLaunch(source, "", Options{})
	var launch struct{ Args []struct{ Type string } }
	if err := json.Unmarshal([]byte(proposed), &launch); err != nil {
		t.Fatal(err, diagnostics)
	}
	if got := fmt.Sprint(launch.Args); got != "[{f32} {i32} {f32} {f64} {f16} {i32}]" {
		t.Errorf("the types are %s", got)
	}
	if got := firstBuffer(t, Run(source, proposed, RunOptions{})); got[0] != 6 {
		t.Errorf("got %v", got)
	}
}

func TestProposedLaunchHasRoomForWhatTheKernelTouches(t *testing.T) {
	const source = `@shared = external addrspace(3) global [0 x i32]
define amdgpu_kernel void @k(ptr addrspace(1) %cube, ptr addrspace(1) %unused, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store volatile i32 %id, ptr addrspace(3) %slot
  %square = mul i32 %n, %n
  %index = mul i32 %square, %id
  %at = getelementptr i32, ptr addrspace(1) %cube, i32 %index
  store i32 -1, ptr addrspace(1) %at
  ret void
}`
	proposed, diagnostics := ProposeLaunch(source, "", Options{})
	var launch struct {
		LDS  int
		Args []struct {
			Buffer []int
			Value  int
		}
	}
	if err := json.Unmarshal([]byte(proposed), &launch); err != nil {
		t.Fatal(err, diagnostics)
	}
	// With n = 64 the last lane would be 258,048 elements in.
	got := []int{len(launch.Args[0].Buffer), len(launch.Args[1].Buffer), launch.Args[2].Value, launch.LDS}
	if want := []int{63*16*16 + 64, 64, 16, 256}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := firstBuffer(t, Run(source, proposed, RunOptions{})); got[63*16*16] != -1 {
		t.Errorf("the last lane left %v", got[63*16*16])
	}
}

func TestRunTakesDisassembly(t *testing.T) {
	text, err := os.ReadFile("testdata/pasted/objdump-gfx1100.txt")
	if err != nil {
		t.Fatal(err)
	}
	result := Run(string(text), `{"block":[1],"args":[{"type":"f32","buffer":[1,1,1,1]}]}`, RunOptions{Options: Options{CPU: "gfx1100"}})
	if got := firstBuffer(t, result); !reflect.DeepEqual(got, []float64{2, 3, 4, 5}) || result.Diagnostics[0].Severity != "note" {
		t.Errorf("got %+v", result)
	}
}

func TestRunChoosesTheProcessor(t *testing.T) {
	result := Run(doubler, doublerLaunch, RunOptions{Options: Options{CPU: "gfx900"}})
	if firstBuffer(t, result)[0] != 42 || !strings.Contains(result.Diagnostics[0].Message, "runs as gfx1100") {
		t.Errorf("got %+v", result.Diagnostics)
	}
}

func TestRunTakesPastedText(t *testing.T) {
	paste := func(text string) string {
		return "\uFEFFLike this:\r\n```\r\n" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n```"
	}
	want := Run(doubler, doublerLaunch, RunOptions{}).Output
	curly := strings.Replace(doublerLaunch, `"grid"`, "\u201cgrid\u201d\u00a0", 1)
	if got := Run(paste(doubler), paste(curly), RunOptions{}); got.Output != want {
		t.Errorf("got %+v", got)
	}
	faulty := paste(strings.Replace(doubler, "s_waitcnt vmcnt(0)", "", 1))
	if got := Run(faulty, doublerLaunch, RunOptions{}).Diagnostics; got[len(got)-1].Line != 12 {
		t.Errorf("got %+v", got)
	}
}
