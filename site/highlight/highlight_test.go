package highlight

import (
	"regexp"
	"testing"
)

func TestTokens(t *testing.T) {
	span := regexp.MustCompile(`<span class="tok-(\w+)">(.*?)</span>`)
	for _, c := range []struct{ language, text, want string }{
		{"llvm", `%add = add i32 %x, -1 ; <b>`, `value[%add] = keyword[add] type[i32] value[%x], number[-1] comment[; &lt;b&gt;]`},
		{"llvm", `call void @"a;<b>"()`, `keyword[call] type[void] global[@&#34;a;&lt;b&gt;&#34;]()`},
		{"mir", `%1:vgpr_32 = COPY $sgpr0`, `value[%1]:vgpr[vgpr_32] = keyword[COPY] sgpr[$sgpr0]`},
		{"mir", `%2:_(s32) = G_ADD %0, %1`, `value[%2]:_(type[s32]) = keyword[G_ADD] value[%0], value[%1]`},
		{"asm", "v_add_f32 v1, s[2:3], exec_lo", `keyword[v_add_f32] vgpr[v1], sgpr[s[2:3]], sgpr[exec_lo]`},
		{"asm", ".LBB0_1:\ns_cbranch_execz .LBB0_1", "label[.LBB0_1:]\nkeyword[s_cbranch_execz] label[.LBB0_1]"},
	} {
		if got := span.ReplaceAllString(HTML(c.language, c.text), "$1[$2]"); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestWithoutDirectives(t *testing.T) {
	const assembly = "\t.text\nf:\n; %bb.0:\n\ts_nop 0 ; why\n\n.LBB0_1:\n\ts_endpgm\n.Lfunc_end0:\n; NumVgprs: 1\n" +
		"\t.amdgpu_metadata\n---\namdhsa.kernels:\n\t.end_amdgpu_metadata\ng:\n"
	const want = "f:\n; %bb.0:\n\ts_nop 0 ; why\n.LBB0_1:\n\ts_endpgm\ng:\n"
	if got := WithoutDirectives(assembly); got != want {
		t.Errorf("got %q", got)
	}
}
