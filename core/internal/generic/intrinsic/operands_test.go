package intrinsic_test

import (
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
)

// The emulator has no textures, so these tests compare with llc. Each shader makes one call with constant
// arguments, and its instruction is described by the values that its registers hold.

type shaders struct {
	strings.Builder
	calls []string
}

func (s *shaders) add(result, name string, args ...string) {
	call := fmt.Sprintf("call %s @llvm.amdgcn.%s(%s)", result, name, strings.Join(args, ", "))
	fmt.Fprintf(s, "define amdgpu_cs void @f%d(<8 x i32> inreg %%image, <4 x i32> inreg %%four, ptr addrspace(3) inreg %%out) {\n", len(s.calls))
	if result == "void" {
		fmt.Fprintf(s, "%s\nret void\n}\n", call)
	} else {
		fmt.Fprintf(s, "%%r = %s\nstore volatile %s %%r, ptr addrspace(3) %%out\nret void\n}\n", call, result)
	}
	s.calls = append(s.calls, call)
}

// numbers returns n distinct constants of a type, counted from a start.
func numbers(typ string, start, n int) (list []string) {
	for i := start; i < start+n; i++ {
		list = append(list, typ+" "+strconv.Itoa(i)+map[bool]string{true: ".0"}[typ[0] != 'i'])
	}
	return list
}

// registers returns the numbers of the VGPRs that a word such as v3 or v[2:5] names.
func registers(word string) (list []int) {
	var first, last int
	if _, err := fmt.Sscanf(word, "v[%d:%d", &first, &last); err != nil {
		if _, err := fmt.Sscanf(word, "v%d", &first); err != nil {
			return nil
		}
		last = first
	}
	for r := first; r <= last; r++ {
		list = append(list, r)
	}
	return list
}

func valueOf(word string, values map[string]uint32) uint32 {
	if n, err := strconv.ParseInt(word, 0, 64); err == nil {
		return uint32(n)
	}
	if x, err := strconv.ParseFloat(word, 32); err == nil {
		return math.Float32bits(float32(x))
	}
	return values[word]
}

// describe follows a shader's moves, and spells its first memory instruction or export with values for registers.
func describe(body string) string {
	values := map[string]uint32{}
	for line := range strings.Lines(strings.ReplaceAll(body, " :: ", "\n")) {
		words := strings.Fields(strings.NewReplacer(",", " ", "[v", " v").Replace(line))
		switch {
		case len(words) < 3:
		case strings.Contains(words[0], "_mov_b32") || words[0] == "s_movk_i32":
			values[words[1]] = valueOf(words[2], values)
		case strings.Contains(words[0], "image_") || strings.Contains(words[0], "buffer_") || strings.HasPrefix(words[0], "exp"):
			return spell(words, values)
		}
	}
	return "nothing"
}

func spell(words []string, values map[string]uint32) string {
	isLoad := !strings.Contains(words[0], "store") && !strings.Contains(words[0], "atomic") && words[0][0] != 'e'
	parts := words[:1:1]
	for i, word := range words[1:] {
		list := registers(word)
		switch value, isKnown := values[word]; {
		case list != nil && i == 0 && isLoad:
			parts = append(parts, fmt.Sprint(len(list), " results"))
		case list != nil:
			for _, r := range list {
				parts = append(parts, fmt.Sprintf("%#x", values["v"+strconv.Itoa(r)]))
			}
		case isKnown:
			parts = append(parts, fmt.Sprint(value))
		case word == "null":
			parts = append(parts, "0")
		case strings.HasPrefix(word, "s["):
			parts = append(parts, "resource")
		case !strings.Contains(word, "format:") && !strings.Contains(word, "FORMAT"):
			parts = append(parts, word)
		}
	}
	return strings.Join(parts, " ")
}

func (s *shaders) compare(t *testing.T, cpu string) {
	command := exec.Command("llc-22", "-mtriple=amdgcn", "-mcpu="+cpu, "-mattr=-real-true16")
	command.Stdin = strings.NewReader(s.String())
	reference, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("this test needs llc-22 (Debian's llvm-22): %v\n%.900s", err, reference)
	}
	result := core.Compile(s.String(), core.Options{CPU: cpu, Flags: []string{"-mtriple=amdgcn", "-verify-machineinstrs"}})
	if result.Assembly == "" {
		t.Fatal(cpu, result.Diagnostics)
	}
	assembler := exec.Command("llvm-mc-22", "-triple=amdgcn", "-mcpu="+cpu, "-filetype=null")
	assembler.Stdin = strings.NewReader(result.Assembly)
	if errors, err := assembler.CombinedOutput(); err != nil {
		t.Errorf("%s: %.2000s", cpu, errors)
	}
	ours, theirs := strings.Split(result.Assembly, "Begin function")[1:], strings.Split(string(reference), "Begin function")[1:]
	for i, call := range s.calls {
		if got, want := describe(ours[i]), describe(theirs[i]); got != want || got == "nothing" {
			t.Errorf("%s: %s\n got %s\nwant %s", cpu, call, got, want)
		}
	}
}

const image, four = "<8 x i32> %image", "<4 x i32> %four"

func (s *shaders) addSamples(coordinate, derivative, result string) {
	for _, dim := range []struct {
		name                     string
		coordinates, derivatives int
	}{{"1d", 1, 2}, {"3d", 3, 6}, {"cube", 3, 4}, {"2darray", 3, 4}} {
		for _, variant := range []string{"", ".l", ".c.b.cl.o", ".d", ".c.d.cl.o", ".lz.o"} {
			has := func(word string) int { return strings.Count(variant+".", "."+word+".") }
			s.add(result, "image.sample"+variant+"."+dim.name, slices.Concat([]string{"i32 15"},
				numbers("i32", 50, has("o")), numbers(coordinate, 40, has("b")), numbers("float", 30, has("c")),
				numbers(derivative, 20, has("d")*dim.derivatives), numbers(coordinate, 10, dim.coordinates+has("l")+has("cl")),
				[]string{image, four, "i1 0", "i32 0", "i32 0"})...)
		}
	}
}

func TestImageOperands(t *testing.T) {
	for level, cpu := range []string{"gfx700", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1200"} {
		var s shaders
		s.addSamples("float", "float", "<4 x float>")
		s.add("<4 x float>", "image.gather4.c.lz.2d", "i32 2", "float 3.0", "float 5.0", "float 6.0", image, four, "i1 1", "i32 0", "i32 0")
		s.add("<2 x float>", "image.load.mip.2d", "i32 5", "i32 3", "i32 5", "i32 6", image, "i32 0", "i32 3")
		s.add("{<2 x float>, i32}", "image.load.2darraymsaa", "i32 3", "i32 3", "i32 5", "i32 6", "i32 7", image, "i32 1", "i32 0")
		s.add("<4 x float>", "image.getresinfo.cube", "i32 15", "i32 3", image, "i32 0", "i32 0")
		s.add("void", "image.store.1darray", "<2 x float> <float 7.0, float 8.0>", "i32 9", "i32 3", "i32 5", image, "i32 0", "i32 1")
		s.add("i32", "image.atomic.cmpswap.2d", "i32 7", "i32 8", "i32 3", "i32 5", image, "i32 0", "i32 2")
		if level >= 1 {
			s.add("<3 x half>", "image.load.1d", "i32 7", "i32 3", image, "i32 0", "i32 0")
			s.add("void", "image.store.1d", "<2 x half> <half 7.0, half 8.0>", "i32 3", "i32 3", image, "i32 0", "i32 0")
		}
		if level >= 2 {
			s.addSamples("half", "half", "<4 x float>")
		}
		if level >= 3 {
			s.addSamples("float", "half", "<4 x half>")
			for _, typ := range []string{"float", "half"} {
				vector := func(typ string, start int) string {
					return "<3 x " + typ + "> <" + strings.Join(numbers(typ, start, 3), ", ") + ">"
				}
				s.add("<4 x i32>", "image.bvh.intersect.ray", "i32 9", "float 3.0", vector("float", 10), vector(typ, 20), vector(typ, 30), four)
			}
		}
		s.compare(t, cpu)
	}
}

func TestBufferAndExportOperands(t *testing.T) {
	for level, cpu := range []string{"gfx700", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1200"} {
		var s shaders
		for _, offset := range []string{"i32 0", "i32 44", "i32 4100"} {
			s.add("<3 x i32>", "raw.buffer.load", four, offset, "i32 100", "i32 1")
			s.add("i16", "struct.buffer.load", four, "i32 7", offset, "i32 0", "i32 2")
			s.add("void", "raw.buffer.store", "<2 x i32> <i32 5, i32 6>", four, offset, "i32 0", "i32 0")
			s.add("i32", "struct.buffer.atomic.cmpswap", "i32 5", "i32 6", four, "i32 7", offset, "i32 0", "i32 0")
			s.add("{<2 x float>, i32}", "struct.buffer.load.format", four, "i32 7", offset, "i32 0", "i32 0")
			s.add("<4 x float>", "struct.tbuffer.load", four, "i32 7", offset, "i32 3", "i32 22", "i32 0")
			if level >= 1 {
				s.add("void", "raw.buffer.store.format", "<2 x half> <half 7.0, half 8.0>", four, offset, "i32 0", "i32 0")
			}
		}
		s.add("<8 x i32>", "s.buffer.load", four, "i32 64", "i32 0")
		s.add("void", "exp", slices.Concat([]string{"i32 12", "i32 11"}, numbers("float", 5, 4), []string{"i1 1", "i1 0"})...)
		if level <= 3 {
			s.add("void", "exp.compr", "i32 0", "i32 15", "<2 x i16> <i16 1, i16 2>", "<2 x i16> <i16 3, i16 4>", "i1 1", "i1 1")
		}
		s.compare(t, cpu)
	}
}
