package live_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yuin/goldmark"

	"github.com/gfxc/gfxc/site/live"
)

const scale = "define <2 x float> @scale(<2 x float> %x) {\n\n  ; </pre>\n  %y = fmul <2 x float> %x, <float 2.0, float 3.0>\n  ret <2 x float> %y\n}\n"

func convert(markdown string) (string, error) {
	var page strings.Builder
	err := goldmark.New(goldmark.WithExtensions(live.Extension{})).Convert([]byte(markdown), &page)
	return page.String(), err
}

func ExampleExtension() {
	markdown := goldmark.New(goldmark.WithExtensions(live.Extension{}))
	var page strings.Builder
	err := markdown.Convert([]byte("```llvm gfxc cpu=gfx1100\ndefine amdgpu_kernel void @k() {\n  ret void\n}\n```\n"), &page)
	fmt.Println(err, strings.HasPrefix(page.String(), `<gfxc-playground cpu="gfx1100">`), strings.Contains(page.String(), "s_endpgm"))
	// Output: <nil> true true
}

func TestExampleHoldsItsSourceAndCode(t *testing.T) {
	page, err := convert("```llvm gfxc cpu=gfx1100 wave=64 launch='{\"a\":\"<\"}' readonly\n" + scale + "```\n\n```llvm\nret void\n```\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`<gfxc-playground cpu="gfx1100" launch="{&#34;a&#34;:&#34;&lt;&#34;}" readonly="" wave="64">`,
		"; &lt;/pre&gt;", "Compiled for gfx1100, wave64", "_f32", `<pre><code class="language-llvm">ret void`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in\n%s", want, page)
		}
	}
	if strings.Contains(page, ".amdgcn_target") {
		t.Error("directives are shown")
	}
}

func TestSettingsChooseTheStaticCode(t *testing.T) {
	page, err := convert("```llvm gfxc function=k directives\n" + scale + "define amdgpu_kernel void @k() {\n  ret void\n}\n```\n")
	if err != nil || !strings.Contains(page, ".amdhsa_kernel") || strings.Contains(page, "v_mul_f32") {
		t.Errorf("got %v\n%s", err, page)
	}
}

func TestErrorsNameTheMarkdownsLine(t *testing.T) {
	for markdown, want := range map[string]string{
		"Text\n\n```llvm gfxc\n" + strings.Replace(scale, "ret <2 x float> %y", "ret <2 x float> %z", 1) + "```": "line 8: the example does not compile",
		"```llvm gfxc view=compare other-cpu=gfx1\n" + scale + "```":                                             "line 1: the example does not compile",
		"```llvm gfxc wave=wide\n" + scale + "```":                                                               "wave is 32 or 64",
		"```llvm gfxc function=absent\n" + scale + "```":                                                         `no function "absent"`,
		"```c gfxc\nint x;\n```":                                                                                 "is llvm or mir",
	} {
		if _, err := convert(markdown); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
