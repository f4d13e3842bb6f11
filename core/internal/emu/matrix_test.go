package emu

import (
	"testing"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/target"
)

// place gives the lane and the item of element (i, j) of a matrix; for sources, j runs along the depth.
type place func(i, j int) (lane, item int)

// The layouts are the worked examples of the manuals, written out for each instruction.
var matrixCases = []struct {
	target, instruction string
	source, result      string
	size, depth         int
	b, d                place
	// a differs from b only in sparse instructions, where j counts the stored elements.
	a place
}{
	{"gfx90a", "v_mfma_f32_32x32x2f32 v[32:47], v0, v8, 1.0", "f32", "f32", 32, 2,
		func(i, k int) (int, int) { return i + 32*k, 0 },
		func(i, j int) (int, int) { return j + 32*(i/4%2), i%4 + 4*(i/8) }, nil},
	{"gfx942", "v_mfma_f32_16x16x16_f16 v[32:35], v[0:1], v[8:9], 1.0", "f16", "f32", 16, 16,
		func(i, k int) (int, int) { return i + 16*(k/4), k % 4 },
		func(i, j int) (int, int) { return j + 16*(i/4), i % 4 }, nil},
	{"gfx950", "v_mfma_i32_32x32x32_i8 v[32:47], v[0:3], v[8:11], 1", "i8", "i32", 32, 32,
		func(i, k int) (int, int) { return i + 32*(k/16), k % 16 },
		func(i, j int) (int, int) { return j + 32*(i/4%2), i%4 + 4*(i/8) }, nil},
	{"gfx90a", "v_mfma_f64_16x16x4f64 v[32:39], v[0:1], v[8:9], 1.0", "f64", "f64", 16, 4,
		func(i, k int) (int, int) { return i + 16*k, 0 },
		func(i, j int) (int, int) { return j + 16*(i%4), i / 4 }, nil},
	{"gfx942", "v_smfmac_f32_16x16x32_f16 v[32:35], v[0:1], v[8:11], v16", "f16", "f32", 16, 32,
		func(i, k int) (int, int) { return i + 16*(k/8), k % 8 },
		func(i, j int) (int, int) { return j + 16*(i/4), i % 4 },
		func(i, k int) (int, int) { return i + 16*(k/4), k % 4 }},
	{"gfx1100", "v_wmma_f32_16x16x16_bf16 v[32:39], v[0:7], v[8:15], 1.0", "bf16", "f32", 16, 16,
		func(i, k int) (int, int) { return i, k },
		func(i, j int) (int, int) { return j + 16*(i%2), i / 2 }, nil},
	{"gfx1200", "v_wmma_f16_16x16x16_f16 v[32:35], v[0:3], v[8:11], 1.0", "f16", "f16", 16, 16,
		func(i, k int) (int, int) { return i + 16*(k/4%2), k%4 + 4*(k/8) },
		func(i, j int) (int, int) { return j + 16*(i/8), i % 8 }, nil},
	{"gfx1200:64", "v_wmma_i32_16x16x16_iu8 v[32:35], v0, v8, 1 neg_lo:[1,1,0]", "i8", "i32", 16, 16,
		func(i, k int) (int, int) { return i + 16*(k/8) + 32*(k/4%2), k % 4 },
		func(i, j int) (int, int) { return j + 16*(i/8) + 32*(i/4%2), i % 4 }, nil},
}

func TestMatrixProducts(t *testing.T) {
	element := func(i, k, salt int) float64 { return float64((i*7+k*k*3+i*k+salt)%9 - 4) }
	for _, c := range matrixCases {
		m, _ := runSnippet(t, c.target, "s_nop 0\ns_endpgm\n"+c.instruction, Options{})
		w := m.group.waves[0]
		typeNamed := func(name string) alu.Type {
			parsed, _ := alu.ParseType(name, &target.Target{})
			return parsed
		}
		source, result := typeNamed(c.source), typeNamed(c.result)
		put := func(first asm.Reg, kind alu.Type, at place, i, j int, x float64) {
			code := uint64(int64(x))
			if kind.Float != nil {
				code = kind.Float.Encode(x, 0)
			}
			lane, item := at(i, j)
			w.setItem(&operand{reg: asm.V0 + first, count: 1}, lane, item, kind.Bits, code)
		}
		// A sparse A keeps elements 0 and 3 of every four.
		kept := func(k int) bool { return c.a == nil || k%4 == 0 || k%4 == 3 }
		for lane := range w.v[16] {
			w.v[16][lane] = 0xcccccccc
		}
		for i := range c.size {
			for k := range c.depth {
				put(8, source, c.b, i, k, element(i, k, 5))
				if c.a == nil {
					put(0, source, c.b, i, k, element(i, k, 0))
				} else if kept(k) {
					put(0, source, c.a, i, k/2, element(i, k, 0))
				}
			}
			for j := range c.size {
				put(32, result, c.d, i, j, 1)
			}
		}
		in := m.decode(&m.program.Insts[2])
		in.run(w, in)
		for i := range c.size {
			for j := range c.size {
				want := 1.0
				for k := range c.depth {
					if kept(k) {
						want += element(i, k, 0) * element(j, k, 5)
					}
				}
				lane, item := c.d(i, j)
				if got := valueOf(result, w.item(&in.dst.operand, lane, item, result.Bits)); got != want {
					t.Fatalf("%s: D[%d][%d] is %v, want %v", c.instruction, i, j, got, want)
				}
			}
		}
	}
}
