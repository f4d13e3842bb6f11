package text

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

func mustParse(t *testing.T, source string) (*ir.Module, diag.List) {
	t.Helper()
	var messages diag.List
	m := Parse(source, &messages)
	if m == nil {
		t.Fatalf("%v in\n%s", messages, source)
	}
	return m, messages
}

func kernels(t testing.TB, pattern string) (sources []string) {
	paths, _ := filepath.Glob("../../../testdata/kernels/" + pattern)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, string(data))
	}
	if len(sources) == 0 {
		t.Fatal("no kernels match", pattern)
	}
	return sources
}

func TestInstructionSize(t *testing.T) {
	if size := unsafe.Sizeof(ir.Inst{}); size != 48 {
		t.Errorf("ir.Inst takes %d bytes", size)
	}
}

func TestKernelsParseWithoutMessages(t *testing.T) {
	for _, source := range kernels(t, "*.ll") {
		if m, messages := mustParse(t, source); len(messages) > 0 {
			t.Error(m.Functions[0].Name, messages)
		}
	}
}

func TestLiterals(t *testing.T) {
	for _, test := range []struct {
		literal   string
		low, high uint64
	}{
		{"i8 -1", 0xFF, 0},
		{"i8 257", 1, 0},
		{"i64 -9223372036854775808", 1 << 63, 0},
		{"i64 18446744073709551615", 1<<64 - 1, 0},
		{"i128 -2", 1<<64 - 2, 1<<64 - 1},
		{"i96 -1", 1<<64 - 1, 1<<32 - 1},
		{"i128 18446744073709551617", 1, 1},
		{"i32 u0x8000", 0x8000, 0},
		{"i16 s0x0001", 0xFFFF, 0},
		{"float 1.000000e+00", 0x3F800000, 0},
		{"float 1.000000e-01", 0x3DCCCCCD, 0},
		{"float 0x3FB99999A0000000", 0x3DCCCCCD, 0},
		{"float 0x36A0000000000000", 1, 0},
		{"float 0x7FF4000000000000", 0x7FA00000, 0},
		{"float f0x3FB8AA3B", 0x3FB8AA3B, 0},
		{"float +inf", 0x7F800000, 0},
		{"float -qnan", 0xFFC00000, 0},
		{"float +nan(0x12)", 0x7FC00012, 0},
		{"float -snan(0x1)", 0xFF800001, 0},
		{"float 0x1.8p+1", 0x40400000, 0},
		{"float -0.0", 0x80000000, 0},
		{"double 0.1", 0x3FB999999999999A, 0},
		{"double 0x0000000000000001", 1, 0},
		{"half 0xH3C00", 0x3C00, 0},
		{"half 0.1", 0x2E66, 0},
		{"half 65504.0", 0x7BFF, 0},
		{"half 2049.0", 0x6800, 0},
		{"half 2047.5", 0x6800, 0},
		{"half 5.96046e-08", 1, 0},
		{"bfloat 0xR3F80", 0x3F80, 0},
		{"bfloat 3.14", 0x4049, 0},
		{"fp128 0xL00000000000000013FFF000000000000", 1, 0x3FFF << 48},
		{"fp128 -1.5", 0, 0xBFFF8 << 44},
	} {
		m, _ := mustParse(t, "@g = global "+test.literal)
		if c := m.Const(m.Globals[0].Init); c.Bits != test.low || m.Word(c, 1) != test.high {
			t.Errorf("%s is %#x %#x", test.literal, m.Word(c, 1), c.Bits)
		}
	}
}

func TestLayout(t *testing.T) {
	const named = "\n%outer = type { i8, %inner, %outer addrspace(3)* }\n%inner = type { i16, double }"
	for _, test := range []struct {
		typ         string
		size, align uint64
	}{
		{"i1", 1, 1}, {"i24", 4, 4}, {"i65", 16, 8}, {"i128", 16, 8}, {"<3 x float>", 16, 16}, {"<3 x i8>", 4, 4},
		{"<9 x i1>", 2, 2}, {"ptr addrspace(5)", 4, 4}, {"ptr addrspace(7)", 32, 32}, {"ptr addrspace(8)", 16, 16},
		{"float addrspace(3)* addrspace(1)*", 8, 8}, {"void (i32, ...)*", 8, 8}, {"{}", 0, 1},
		{"{ i8, i32, i8 }", 12, 4}, {"<{ i8, i32 }>", 5, 1}, {"[3 x { i16, i8 }]", 12, 2}, {"%outer", 32, 8},
	} {
		m, _ := mustParse(t, "@g = external global "+test.typ+named)
		if info := m.Type(m.Globals[0].Type); info.Size != test.size || info.Align != test.align {
			t.Errorf("%s has size %d and alignment %d", test.typ, info.Size, info.Align)
		}
	}
}

func TestIntrinsicNames(t *testing.T) {
	for symbol, want := range map[string]string{
		"fma.v2f16":                                      "fma",
		"memcpy.p1i8.p5i8.i64":                           "memcpy",
		"lifetime.start.p5":                              "lifetime.start",
		"amdgcn.workitem.id.x":                           "amdgcn.workitem.id.x",
		"amdgcn.mul.i24.i32":                             "amdgcn.mul.i24",
		"amdgcn.interp.p1.f16":                           "amdgcn.interp.p1.f16",
		"amdgcn.cvt.pk.i16":                              "amdgcn.cvt.pk.i16",
		"amdgcn.fdot2.f32.bf16":                          "amdgcn.fdot2.f32.bf16",
		"amdgcn.mfma.f32.16x16x32.f16":                   "amdgcn.mfma.f32.16x16x32.f16",
		"amdgcn.mfma.i32.16x16x32.i8":                    "amdgcn.mfma.i32.16x16x32.i8",
		"amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16":      "amdgcn.wmma.f32.16x16x16.f16",
		"amdgcn.wmma.i32.16x16x16.iu4.v8i32.i32":         "amdgcn.wmma.i32.16x16x16.iu4",
		"amdgcn.image.sample.2d.sl_v4f32i32s.f32":        "amdgcn.image.sample.2d",
		"amdgcn.image.atomic.pk.add.f16.1d.v2f16.v2f16":  "amdgcn.image.atomic.pk.add.f16.1d",
		"amdgcn.raw.ptr.buffer.load.format.v4f32":        "amdgcn.raw.ptr.buffer.load.format",
		"amdgcn.ldexp.f32":                               "ldexp",
		"experimental.vector.reduce.v2.fadd.f32.v4f32":   "vector.reduce.fadd",
		"experimental.constrained.fptrunc.v2f16.v2f32.1": "experimental.constrained.fptrunc",
	} {
		if got := intrinsicName("llvm." + symbol); got != want {
			t.Errorf("llvm.%s is %q, not %q", symbol, got, want)
		}
	}
}

func TestOlderSpellings(t *testing.T) {
	m, _ := mustParse(t, `
%pair = type { i32, float }
define void @f(%pair addrspace(5)* byval align 4, i8 addrspace(1)* nocapture readonly) readnone {
  %3 = getelementptr inbounds %pair, %pair addrspace(5)* %0, i32 0, i32 1
  call void bitcast (void (i8*)* @g to void (i32*)*)(i32* null)
  call void @llvm.dbg.value(metadata float addrspace(5)* %3, metadata !1, metadata !DIExpression()), !dbg !1
  br label %4
; <label>:4:
  ret void
}
declare void @g(i8*)
!1 = !DILocation(line: 1, scope: !1)`)
	f := m.Functions[0]
	if attrs := f.Params[0].Attrs; !attrs.Has(ir.ByVal) || m.SizeOf(attrs.Type) != 8 || attrs.Align != 4 {
		t.Errorf("the first parameter has %+v", attrs)
	}
	entry := f.Blocks[0].Insts
	if len(f.Blocks) != 2 || len(entry) != 3 || f.Callee(f.Inst(entry[1])) != m.Function("g") {
		t.Errorf("the blocks are %v", f.Blocks)
	}
}

func TestWrappedLines(t *testing.T) {
	m, _ := mustParse(t, "define void @f(ptr %p) {\n%a = alloca i8,\n  align 16\n%q = getelementptr i8, ptr %p, i32 1,\n  !annotation !{}\nret void }")
	if f := m.Functions[0]; len(f.Blocks[0].Insts) != 3 || f.Inst(f.Blocks[0].Insts[0]).Align() != 16 {
		t.Errorf("the instructions are %v", f.Insts)
	}
}

func TestDenormalAttribute(t *testing.T) {
	m, _ := mustParse(t, "declare void @f() #0\nattributes #0 = { denormal_fpenv(dynamic, float: preservesign|ieee) }")
	want := []ir.StringAttr{{Key: "denormal-fp-math", Value: "dynamic,dynamic"}, {Key: "denormal-fp-math-f32", Value: "preserve-sign,ieee"}}
	if got := m.Functions[0].Attrs.Strings; !slices.Equal(got, want) {
		t.Error(got)
	}
}

func TestCutOutFunction(t *testing.T) {
	m, messages := mustParse(t, `define shiny float @f(ptr %p) #3 {
  %x = load float, ptr %p, !tbaa !70000, !brand.new !{}
    #dbg_value(float %x, !1, !DIExpression(), !2)
  %y = call float @helper(float %x)
  %z = call float @llvm.fabs.f32(float %y)
  ret float %z
}`)
	want := []string{"attribute 'shiny'", "kind '!brand.new'", "declaration of @helper;", "attributes #3", "metadata !70000"}
	if len(messages) != len(want) {
		t.Fatal(messages)
	}
	for i, message := range messages {
		if message.Severity != diag.Note || !strings.Contains(message.Text, want[i]) {
			t.Errorf("%v is not a note about %s", message, want[i])
		}
	}
	f := m.Functions[0]
	if m.Attached(f.Inst(f.Blocks[0].Insts[0]).Attachments, ir.MDTBAA) != 0 || m.Function("llvm.fabs.f32").Intrinsic != "fabs" {
		t.Error("the missing node is attached, or the intrinsic is not declared")
	}
}

func TestErrors(t *testing.T) {
	function := func(body string) string { return "define i32 @f(i32 %a, i1 %c, ptr %p) {\n" + body + "\n}\n" }
	for _, test := range []struct {
		source string
		want   []string
	}{
		{function("%x = add i64 %a, 1\nret i32 0"), []string{"2:14: '%a' has type i32, but is used as i64"}},
		{function("%x = addd i32 %a, 1\n%y = fadd i32 %a\nret i32 %x"), []string{"2:6: expected an instruction", "4:1: expected ','"}},
		{function("%x = fadd i32 %a, %a\n%y = zext i32 %a to i8\nret void"), []string{"2:1: fadd needs floats", "3:1: zext cannot", "4:1: this returns void"}},
		{function("ret i32 %b"), []string{"2:9: the value '%b' is not defined"}},
		{function("br label %out"), []string{"2:10: this function has no block '%out'"}},
		{function("%x = add i32 %x, 1\nret i32 %x"), []string{"2:1: the definition of %x does not dominate"}},
		{function("br i1 %c, label %t, label %j\nt:\n%x = add i32 %a, 1\nbr label %j\nj:\nret i32 %x"), []string{"7:1: the definition of %x"}},
		{function("br i1 %c, label %t, label %j\nt:\nbr label %j\nj:\n%x = phi i32 [1, %t]\nret i32 %x"), []string{"6:1: this phi lacks a value"}},
		{function("br label %j\nj:\n%x = phi i32 [1, %0], [2, %j]\nret i32 %x"), []string{"4:1: this phi has a value for %j"}},
		{function("e:\nbr label %e"), []string{"3:1: nothing can branch"}},
		{function("%x = add i32 1, 1\nnext:\nret i32 0"), []string{"3:1: the block before this has no terminator"}},
		{function("%a = add i32 1, 1\nret i32 0"), []string{"2:1: '%a' is defined twice"}},
		{function("store float 0x3FB999999999999A, ptr %p\nret i32 0"), []string{"2:13: 0x3FB999999999999A spells a double"}},
		{function("%x = load atomic i32, ptr %p release, align 4\nret i32 0"), []string{"2:1: the ordering of a load"}},
		{function("%x = getelementptr {i8}, ptr %p, i32 0, i32 1\nret i32 0"), []string{"2:1: an index into { i8 }"}},
		{function("ret i32 %limit\nb:\nret i32 %other"), []string{"2:9: the value '%limit'", "4:9: the value '%other'"}},
		{function(`callbr void asm "s_branch ${0:l}", "!i"() to label %b [label %b]` + "\nb:\nret i32 0"), []string{"2:1: inline assembly that jumps"}},
		{"define amdgpu_kernel void @k(ptr byval(i32) %p) { ret void }", []string{"1:27: a kernel has no caller to copy"}},
		{"define amdgpu_ps void @k(ptr byval(i32) %p) { ret void }", []string{"1:23: a shader or a chain function has no caller"}},
		{"define void @f(ptr addrspace(1) byval(i32) %p) { ret void }", []string{"1:13: a byval argument is on the stack"}},
		{"define void @f() {\n  ret void\n", []string{"2:11: the function '@f' has no closing '}': the text seems to be cut short"}},
		{"define void @f() {\n  %x = add i3", []string{"2:14: expected a value: the text seems to be cut short"}},
		{"@s = constant [2 x i8] c\"a", []string{"1:25: this string is never closed"}},
		{"  %x = add i32 1, 2\n", []string{"1:3: this belongs in a function"}},
		{"@a = global flaot 0\n@b = global i8 true\n", []string{"1:13: expected a type", "2:16: expected a value of type i8"}},
		{"@a = alias i8, ptr @b\n@b = alias i8, ptr @a\n", []string{"1:1: the alias '@a' is circular"}},
		{"%t = type { %t }\n@g = global %t undef\n", []string{"2:13: expected the type of a value"}},
		{"@größe = global i8 0\n", []string{`1:4: the character "\u00f6" can only be in`}},
		{"@g = global i9000 0\n", []string{"1:13: 'i9000' is wider than the limit"}},
		{"@g = global <5000 x i8> undef\n", []string{"1:14: a vector of 5000 elements is past the limit"}},
		{"@g = global " + strings.Repeat("[1 x ", 1e5), []string{"1:1013: this nests deeper than the limit"}},
		{function("store [99999 x i32] zeroinitializer, ptr %p\nret i32 0"), []string{"2:1: a value of type [99999 x i32] is past the limit"}},
	} {
		var messages diag.List
		if Parse(test.source, &messages) != nil || len(messages) != len(test.want) {
			t.Errorf("%.200s\ngives %v", test.source, messages)
			continue
		}
		for i, message := range messages {
			line, column, _ := diag.NewLines(test.source).Locate(message.Pos)
			if got := fmt.Sprintf("%d:%d: %s", line, column, message.Text); !strings.HasPrefix(got, test.want[i]) {
				t.Errorf("got %q, not %q", got, test.want[i])
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, source := range kernels(f, "*.ll") {
		if len(source) < 6000 {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		var messages diag.List
		if m := Parse(source, &messages); (m == nil) != messages.Failed() {
			t.Fatalf("the module is %v with the messages %v", m, messages)
		}
		for _, message := range messages {
			if message.Pos == 0 || message.Pos.Offset() > len(source) {
				t.Fatalf("%v is not located in the text", message)
			}
		}
	})
}

func benchmark(b *testing.B, sources []string) {
	b.SetBytes(int64(len(strings.Join(sources, ""))))
	for b.Loop() {
		for _, source := range sources {
			Parse(source, new(diag.List))
		}
	}
}

func BenchmarkKernels(b *testing.B)   { benchmark(b, kernels(b, "*.ll")) }
func BenchmarkDebugInfo(b *testing.B) { benchmark(b, kernels(b, "*.g.ll")) }
