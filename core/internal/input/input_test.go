package input

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/gfxc/gfxc/core/internal/diag"
)

const clean = `target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %0) {
  br label %2

2:
  store <2 x i32> <i32 -1, i32 7>, ptr addrspace(1) %0, !note !{!"two words"}
  ret void
}
`

const cleanMIR = "---\nname: k\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n"

func eachLine(text string, change func(n int, line string) string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = change(i+1, line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func numbered(format string) func(string) string {
	return func(s string) string {
		return eachLine(s, func(n int, line string) string { return strings.TrimRight(fmt.Sprintf(format, n+6, line), " ") })
	}
}

func inUTF16(s string, high int) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
		out = append(out, byte(unit>>(8*(1-high))), byte(unit>>(8*high)))
	}
	return string(out)
}

var forms = map[string]func(string) string{
	"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
	"CR":               strings.NewReplacer("\n", "\r").Replace,
	"UTF-8 mark":       func(s string) string { return "\ufeff" + s },
	"UTF-16LE":         func(s string) string { return inUTF16(strings.ReplaceAll(s, "\n", "\r\n"), 1) },
	"UTF-16BE":         func(s string) string { return inUTF16(s, 0) },
	"no final newline": strings.TrimSpace,
	"no-break spaces":  strings.NewReplacer(" ", "\u00a0").Replace,
	"typography":       strings.NewReplacer(`"a`, "“a", `a"`, "a”", `"t`, "“t", `s"`, "s”", " -1", " −1", "ret", "r\u200bet").Replace,
	"HTML":             strings.NewReplacer("<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace,
	"colours":          strings.NewReplacer("void", "\x1b[1;32mvoid\x1b[0m", "0", "\x1b[35m0\x1b[m\x1b[K").Replace,
	"visible colours":  strings.NewReplacer("void", "^[[1;32mvoid^[[0m").Replace,
	"fence":            func(s string) string { return "```llvm\n" + s + "```\n" },
	"fence in prose":   func(s string) string { return "I ran\n```sh\nllc k.ll\n```\non “this”:\n~~~\n" + s + "~~~\nWhy?" },
	"closing fence":    func(s string) string { return s + "```" },
	"banner":           func(s string) string { return "*** IR Dump After SROAPass on k ***\n" + s },
	"commented banner": func(s string) string { return "$ opt -print-after=sroa\n; *** IR Dump After SROAPass on k ***\n" + s },
	"prompt":           func(s string) string { return "me@box:~$ cat k.ll\n" + s + "me@box:~$ " },
	"Julia's prompt":   func(s string) string { return "julia> @device_code_llvm @roc k(x)\n" + s + "\njulia> " },
	"Python's prompt":  func(s string) string { return ">>> print(k.asm['llir'])\n" + s + ">>> " },
	"PowerShell":       func(s string) string { return "PS C:\\work> type k.ll\n" + s + "PS C:\\work>" },
	"cat -n":           numbered("%6d\t%s"),
	"grep -n":          numbered("%d:%s"),
	"gutter":           numbered("%3d │ %s"),
	"spaced numbers":   numbered("%3d  %s"),
	"number block":     func(s string) string { return "1\n2\n3\n4\n" + s },
	"quoted": func(s string) string {
		return eachLine("```\n"+s+"```", func(_ int, l string) string { return "> " + l })
	},
	"numbers in fence": func(s string) string { return "```\n" + numbered("%2d| %s")(s) + "```" },
}

func TestFormsGiveTheCleanText(t *testing.T) {
	for name, form := range forms {
		var messages diag.List
		text := Read(form(clean), "", &messages)
		if !slices.Equal(strings.Fields(text.Source), strings.Fields(clean)) || text.Kind != IR || len(messages) > 0 {
			t.Errorf("%s gives kind %d, %v and\n%s", name, text.Kind, messages, text.Source)
		}
		if text = Read(form(cleanMIR), "", &messages); strings.Trim(text.Source, "\n") != strings.TrimSpace(cleanMIR) || text.Kind != MIR {
			t.Errorf("%s gives kind %d and the MIR %q", name, text.Kind, text.Source)
		}
	}
}

func TestPositionsAreThoseOfThePastedText(t *testing.T) {
	for name, form := range forms {
		pasted := form(clean)
		text := Read(pasted, "", new(diag.List))
		line, column := text.Locate(diag.At(strings.Index(text.Source, "!note")))
		lines := strings.FieldsFunc(strings.NewReplacer("\r\n", " \n", "\n", " \n", "\r", " \n").Replace(Decode(pasted)), func(r rune) bool { return r == '\n' })
		if rest := string([]rune(lines[line-1])[column-1:]); !strings.HasPrefix(rest, "!note") {
			t.Errorf("%s: %d:%d is at %q", name, line, column, rest)
		}
	}
}

func TestStringsAndCommentsAreLeftAlone(t *testing.T) {
	const source = "; “see” ```\n@s = constant [12 x i8] c\"“a”\u00a0&lt;\"\n"
	if text := Read(source, "", new(diag.List)); text.Source != source {
		t.Errorf("%q", text.Source)
	}
}

func TestTheLastDumpOfEachFunctionIsKept(t *testing.T) {
	dump := func(name, value string) string {
		return "; *** IR Dump After Pass on " + name + " ***\ndefine i32 @" + name + "() {\n  ret i32 " + value + "\n}\n"
	}
	var messages diag.List
	text := Read(dump("f", "1")+"*** IR Dump After Loops ***\n; Preheader:\nentry:\n"+dump("f", "2")+dump("g", "3"), "", &messages)
	if got := strings.Join(strings.Fields(text.Source), " "); got != "define i32 @f() { ret i32 2 } define i32 @g() { ret i32 3 }" || len(messages) != 1 {
		t.Error(got, messages)
	}
}

func TestBundles(t *testing.T) {
	bundle, err := os.ReadFile("../../testdata/pasted/hip-bundle-two-targets.ll")
	if err != nil {
		t.Fatal(err)
	}
	for cpu, want := range map[string]string{"": "gfx1100", "gfx1100": "gfx1100", "gfx942:xnack-": "gfx942", "gfx900": "gfx1100"} {
		var messages diag.List
		source := Read(string(bundle), cpu, &messages).Source
		if strings.Count(source, "define ") != 1 || !strings.Contains(source, `"target-cpu"="`+want) || !strings.HasSuffix(messages[0].Text, want) {
			t.Errorf("for %q: %v", cpu, messages)
		}
	}
}

func TestStringLiteralsAreNamed(t *testing.T) {
	escaped := strings.ReplaceAll(clean, "\n", `\n`)
	for _, source := range []string{escaped, "'" + escaped + "'", `; ModuleID = 'k'\n` + escaped} {
		if refusal := Read(source, "", new(diag.List)).Refusal(); refusal == nil || !strings.Contains(refusal.Text, "string literal") {
			t.Errorf("%s gives %v", source, refusal)
		}
	}
}

func TestOtherLanguagesAreNamed(t *testing.T) {
	for source, want := range map[string]string{
		"BC\xc0\xde\x35\x14\x00\x00":                                      "llvm-dis",
		"BC\ufffd\ufffd5\x14":                                             "llvm-dis",
		"\x7fELF\x02\x01":                                                 "ELF object",
		"\x03\x02\x23\x07\x00":                                            "SPIR-V",
		inUTF16(clean, 1)[2:]:                                             "UTF-16 without",
		"; SPIR-V\n  OpCapability Kernel\n":                               "SPIR-V",
		"//\n// Generated\n.version 8.0\n.target sm_80\n":                 "PTX",
		"#loc = loc(\"k.py\":1:0)\nmodule {\n tt.func @k() {}\n}":         "MLIR",
		"#include <hip/hip_runtime.h>\n__global__ void k() {}":            "clang -x hip",
		"#include <cuda_runtime.h>\n__global__ void k() {}":               "CUDA",
		"// saxpy\n__kernel void k(__global float *x) {}":                 "clang -x cl",
		"kernel void k(global float *x) {}":                               "OpenCL",
		"import triton\n@triton.jit\ndef k(x):":                           "Triton",
		"int square(int x) { return x * x; }":                             "C or C++",
		"k:\n; %bb.0:\n\ts_load_dword s0, s[4:5], 0x0\n\ts_endpgm\n":      "assembly",
		"\n<stdin>:\tfile format elf64-amdgpu\n":                          "assembly",
		"# *** IR Dump After Greedy ***:\n# Machine code for function k:": "-stop-after",
	} {
		if refusal := Read(source, "", new(diag.List)).Refusal(); refusal == nil || !strings.Contains(refusal.Text, want) {
			t.Errorf("%q gives %v", source, refusal)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, form := range forms {
		f.Add(form(clean))
	}
	f.Add("; " + bundleMark + "START__ hip-amdgcn-amd-amdhsa--gfx900\n" + clean)
	f.Fuzz(func(t *testing.T, pasted string) {
		text := Read(pasted, "gfx900", new(diag.List))
		lines := diag.NewLines(text.Source)
		for offset := range len(text.Source) {
			if line, _ := text.Locate(diag.At(offset)); line != lines.Line(diag.At(offset)) && text.Source[offset] != '\n' {
				t.Fatalf("offset %d is mapped to line %d", offset, line)
			}
		}
	})
}
