package allocate_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

// loopOf returns the code from a function's first loop header to the branch back to it.
func loopOf(t *testing.T, source, cpu string) string {
	out := core.Compile(source, core.Options{CPU: cpu, Flags: []string{"-verify-machineinstrs"}})
	for _, branch := range regexp.MustCompile(`s_cbranch_\w+ (\.LBB\w+)`).FindAllStringSubmatchIndex(out.Assembly, -1) {
		if start := strings.Index(out.Assembly[:branch[0]], out.Assembly[branch[2]:branch[3]]+":"); start >= 0 {
			return out.Assembly[start:branch[1]]
		}
	}
	t.Fatalf("no loop: %v\n%s", out.Diagnostics, out.Assembly)
	return ""
}

func TestLoopsNeedNoCopies(t *testing.T) {
	const divergent = `define i64 @f(i64 %x, i32 %n) {
  br label %loop
loop:
  %sum = phi i64 [0, %0], [%next, %loop]
  %left = phi i32 [%n, %0], [%less, %loop]
  %next = add i64 %sum, %x
  %less = lshr i32 %left, 1
  %done = icmp eq i32 %less, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}`
	const arms = `define i32 @f(i32 %x, ptr addrspace(1) %p) {
  br label %loop
loop:
  %n = phi i32 [%x, %0], [%next, %latch]
  %odd = trunc i32 %n to i1
  br i1 %odd, label %up, label %down
up:
  %more = mul i32 %n, 7
  store volatile i32 %more, ptr addrspace(1) %p
  br label %latch
down:
  %less = lshr i32 %n, 1
  %ignored = load volatile i32, ptr addrspace(1) %p
  br label %latch
latch:
  %next = phi i32 [%more, %up], [%less, %down]
  %done = icmp ult i32 %next, 9
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}`
	const elements = `define amdgpu_kernel void @f(ptr addrspace(1) %out, float %a, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [0, %0], [%j, %loop]
  %x = phi float [0.0, %0], [%x1, %loop]
  %y = phi float [0.0, %0], [%y1, %loop]
  %half = insertelement <4 x float> poison, float %x, i32 0
  %all = insertelement <4 x float> %half, float %y, i32 1
  %sum = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %all, i32 0, i32 0, i32 0)
  %x1 = extractelement <4 x float> %sum, i32 0
  %y1 = extractelement <4 x float> %sum, i32 1
  %j = add i32 %i, 1
  %done = icmp eq i32 %j, %n
  br i1 %done, label %exit, label %loop
exit:
  %product = fmul float %x1, %y1
  store float %product, ptr addrspace(1) %out
  ret void
}`
	for _, c := range []struct{ source, cpu, copies string }{
		{divergent, "gfx900", `_mov_|s_branch`},
		{divergent, "gfx1100", `_mov_|s_branch`},
		{arms, "gfx900", `_mov_`},
		{elements, "gfx908", `v_accvgpr`},
	} {
		if loop := loopOf(t, c.source, c.cpu); regexp.MustCompile(c.copies).MatchString(loop) {
			t.Errorf("on %s:\n%s", c.cpu, loop)
		}
	}
}

func TestConstantsOfALoopLeaveRegistersFree(t *testing.T) {
	var stores strings.Builder
	for i := range 200 {
		fmt.Fprintf(&stores, "  store volatile i32 %d, ptr addrspace(1) %%p\n  br label %%b%d\nb%[2]d:\n", 1000+i, i)
	}
	out := core.Compile(`define amdgpu_kernel void @f(ptr addrspace(1) %p) {
  br label %loop
loop:
  %done = load volatile i1, ptr addrspace(1) %p
`+stores.String()+`  br i1 %done, label %exit, label %loop
exit:
  ret void
}`, core.Options{CPU: "gfx1100"})
	if !regexp.MustCompile(`; NumVgprs: [1-3]?\d\n`).MatchString(out.Assembly) {
		t.Errorf("want fewer than 40 VGPRs: %v\n%s", out.Diagnostics, out.Assembly)
	}
}
