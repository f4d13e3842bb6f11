package exec_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu"
)

type chip struct {
	cpu  string
	wave int
}

var shaders = flag.Int("shaders", 250, "how many random pixel shaders to run")

var chips = []chip{{"gfx600", 64}, {"gfx803", 64}, {"gfx900", 64}, {"gfx1010", 32}, {"gfx1030", 64}, {"gfx1100", 32}, {"gfx1201", 64}}

func (c chip) options(flags ...string) core.Options {
	return core.Options{CPU: c.cpu, WaveSize: c.wave, Flags: append(flags, "-verify-machineinstrs")}
}

func runShader(t *testing.T, c chip, source string, shader *emu.Shader, flags ...string) []emu.Export {
	t.Helper()
	out := core.Compile(source, c.options(append(flags, "-mtriple=amdgcn")...))
	if out.Assembly == "" {
		t.Fatalf("%v: %v\n%s", c, out.Diagnostics, source)
	}
	program, fault := asm.Parse(out.Assembly, asm.Options{CPU: c.cpu, Attributes: fmt.Sprint("+wavefrontsize", c.wave)})
	var m *emu.Machine
	if fault == nil {
		m, fault = emu.NewShader(program, shader, emu.Options{})
	}
	if fault == nil {
		fault = m.Run()
	}
	if fault != nil {
		t.Fatalf("%v: %v\n%s\n%s", c, fault, source, out.Assembly)
	}
	return m.Exports()
}

// A pixel is one lane of the model. One that is not live is a helper, or dead.
type pixel struct {
	a      uint32
	live   bool
	stored [storeSlots]uint32
}

const storeSlots = 4

// shaderWriter writes a random pixel shader on one variable, and gives each statement's meaning as a function.
type shaderWriter struct {
	*rand.Rand
	text strings.Builder
	next int
	// quads allows reads of a neighbour, which rules out kills in favour of demotes.
	quads bool
	// calls allows kills in a callee.
	calls bool
}

const killers = `define amdgpu_gfx i32 @outer(i1 %lives, i32 %x) noinline {
  br i1 %lives, label %end, label %dies
dies:
  call amdgpu_gfx void @inner()
  br label %end
end:
  ret i32 %x
}
define amdgpu_gfx void @inner() noinline {
  call void @llvm.amdgcn.kill(i1 false)
  ret void
}`

func (w *shaderWriter) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *shaderWriter) value(format string, args ...any) string {
	w.next++
	w.line("%%t%d = "+format, append([]any{w.next}, args...)...)
	return fmt.Sprintf("%%t%d", w.next)
}

func (w *shaderWriter) load() string { return w.value("load i32, ptr addrspace(5) %%a") }

func (w *shaderWriter) store(v string) { w.line("store i32 %s, ptr addrspace(5) %%a", v) }

// test is true where some bits of the variable, or of the uniform input, are not all zero.
func (w *shaderWriter) test(bits int) (string, func(*pixel) bool) {
	mask := (uint32(1)<<bits - 1) << w.IntN(12)
	if w.IntN(5) == 0 {
		return w.value("icmp ne i32 %s, 0", w.value("and i32 %%u, %d", mask)), func(*pixel) bool { return uniformInput&mask != 0 }
	}
	return w.value("icmp ne i32 %s, 0", w.value("and i32 %s, %d", w.load(), mask)), func(p *pixel) bool { return p.a&mask != 0 }
}

const uniformInput = 0x5a3

func (w *shaderWriter) block(depth int) func(*pixel) {
	var statements []func(*pixel)
	for range 1 + w.IntN(3) {
		statements = append(statements, w.statement(depth))
	}
	return func(p *pixel) {
		for _, s := range statements {
			s(p)
		}
	}
}

func (w *shaderWriter) statement(depth int) func(*pixel) {
	w.next++
	switch n, kind := w.next, w.IntN(7); {
	case kind == 0:
		condition, holds := w.test(1 + w.IntN(3))
		if w.quads || w.IntN(4) == 0 {
			w.line("call void @llvm.amdgcn.wqm.demote(i1 %s)", condition)
		} else if w.calls && w.IntN(2) == 0 {
			w.store(w.value("call amdgpu_gfx i32 @outer(i1 %s, i32 %s)", condition, w.load()))
		} else {
			w.line("call void @llvm.amdgcn.kill(i1 %s)", condition)
		}
		return func(p *pixel) { p.live = p.live && holds(p) }
	case kind == 1:
		slot := w.IntN(storeSlots)
		w.line("store volatile i32 %s, ptr addrspace(1) %s", w.load(), w.value("getelementptr i32, ptr addrspace(1) %%own, i32 %d", slot))
		return func(p *pixel) {
			if p.live {
				p.stored[slot] = p.a
			}
		}
	case kind <= 3 && depth > 0:
		condition, holds := w.test(1)
		w.line("br i1 %s, label %%then%d, label %%else%[2]d\nthen%[2]d:", condition, n)
		then := w.block(depth - 1)
		w.line("br label %%end%d\nelse%[1]d:", n)
		otherwise := func(*pixel) {}
		if kind == 3 {
			otherwise = w.block(depth - 1)
		}
		w.line("br label %%end%d\nend%[1]d:", n)
		return func(p *pixel) { map[bool]func(*pixel){true: then, false: otherwise}[holds(p)](p) }
	case kind == 4 && depth > 0:
		return w.loop(depth-1, n)
	}
	k := w.Uint32() >> 8
	w.store(w.value("add i32 %s, %d", w.value("mul i32 %s, 37", w.load()), k))
	return func(p *pixel) { p.a = p.a*37 + k }
}

// loop counts up to a bound from the variable, or from the uniform input.
func (w *shaderWriter) loop(depth, n int) func(*pixel) {
	from, isUniform := w.load(), w.IntN(3) == 0
	if isUniform {
		from = "%u"
	}
	last := w.value("and i32 %s, 3", from)
	w.line("br label %%pre%d\npre%[1]d:\nbr label %%loop%[1]d\nloop%[1]d:\n%%i%[1]d = phi i32 [0, %%pre%[1]d], [%%j%[1]d, %%latch%[1]d]", n)
	body := w.block(depth)
	w.line("br label %%latch%d\nlatch%[1]d:\n%%j%[1]d = add i32 %%i%[1]d, 1", n)
	w.line("br i1 %s, label %%end%d, label %%loop%[2]d\nend%[2]d:", w.value("icmp eq i32 %%i%d, %s", n, last), n)
	return func(p *pixel) {
		trips := p.a&3 + 1
		if isUniform {
			trips = uniformInput&3 + 1
		}
		for range trips {
			body(p)
		}
	}
}

// shader writes the whole function, with some values that stay live throughout, and runs it on the model.
func (w *shaderWriter) shader(pixels []pixel, ballast int) string {
	w.line(`define amdgpu_ps void @main(ptr addrspace(1) inreg %%out, i32 inreg %%u, i32 %%lane, i32 %%x) "InitialPSInputAddr"="0" "amdgpu-num-vgpr"="16" {`)
	w.line("%%a = alloca i32, addrspace(5)\n%%own = getelementptr [%d x i32], ptr addrspace(1) %%out, i32 %%lane", storeSlots)
	w.store("%x")
	var kept []string
	for range ballast {
		kept = append(kept, w.value(`call i32 asm sideeffect "", "=v,0"(i32 %%lane)`))
	}
	for range 1 + w.IntN(4) {
		block := w.block(2)
		for i := range pixels {
			block(&pixels[i])
		}
		if !w.quads || w.IntN(2) == 0 {
			continue
		}
		own := w.load()
		for _, v := range kept {
			own = w.value("add i32 %s, %s", own, w.value(`call i32 asm sideeffect "", "=v,0"(i32 %s)`, v))
		}
		const swapNeighbours = 0x80b1
		neighbour := w.value("call i32 @llvm.amdgcn.ds.swizzle(i32 %s, i32 %d)", own, swapNeighbours)
		w.store(w.value("call i32 @llvm.amdgcn.wqm.i32(i32 %s)", neighbour))
		for i := 0; i < len(pixels); i += 2 {
			pixels[i].a, pixels[i+1].a = pixels[i+1].a+uint32(ballast*(i+1)), pixels[i].a+uint32(ballast*i)
		}
	}
	w.line("call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %s, i32 poison, i32 poison, i32 poison, i1 true, i1 true)\nret void\n}", w.load())
	if w.calls {
		w.text.WriteString(killers)
	}
	return w.text.String()
}

func TestRandomPixelShaders(t *testing.T) {
	ended := 0
	for seed := range uint64(*shaders) {
		w := shaderWriter{Rand: rand.New(rand.NewPCG(seed, 2)), quads: seed%2 == 0}
		c := chips[seed%uint64(len(chips))]
		w.calls = c.cpu == "gfx1100" || c.cpu == "gfx1201" // a shader's stack needs no resource there
		shader := emu.Shader{Exec: w.Uint64() >> (64 - c.wave) >> (w.IntN(2) * (c.wave - 6)), VGPRs: make([][]uint32, 2)}
		shader.Exec |= 2
		shader.Buffers = [][]byte{make([]byte, 4*storeSlots*c.wave)}
		shader.SGPRs = []uint32{uint32(shader.BufferAddress(0)), uint32(shader.BufferAddress(0) >> 32), uniformInput}
		pixels := make([]pixel, c.wave)
		for i := range pixels {
			pixels[i] = pixel{a: w.Uint32(), live: shader.Exec>>i&1 != 0}
			shader.VGPRs[0], shader.VGPRs[1] = append(shader.VGPRs[0], uint32(i)), append(shader.VGPRs[1], pixels[i].a)
		}
		ballast := 0
		if c.cpu >= "gfx11" && c.cpu < "gfx2" {
			ballast = w.IntN(20)
		}
		source := w.shader(pixels, ballast)
		exports := runShader(t, c, source, &shader)
		if len(exports) != 1 || !exports[0].Done || !exports[0].ValidMask {
			t.Fatalf("seed %d on %v exports %v\n%s", seed, c, exports, source)
		}
		if exports[0].Channels[0] == nil {
			ended++
		}
		for i, want := range pixels {
			got := pixel{a: want.a, live: exports[0].Lanes>>i&1 != 0}
			if got.live && want.live {
				got.a = exports[0].Channels[0][i]
			}
			for slot := range got.stored {
				got.stored[slot] = binary.LittleEndian.Uint32(shader.Buffers[0][4*(storeSlots*i+slot):])
			}
			if got != want {
				t.Fatalf("seed %d on %v, lane %d: got %v, want %v\n%s", seed, c, i, got, want, source)
			}
		}
	}
	if ended == 0 {
		t.Error("no wave ended early")
	}
}

func TestLiveMasksAndInitialExec(t *testing.T) {
	const source = `define amdgpu_ps void @main(i32 inreg %count, i32 %lane) {
  call void @llvm.amdgcn.init.exec.from.input(i32 %count, i32 8)
  %keep = icmp ne i32 %lane, 1
  call void @llvm.amdgcn.wqm.demote(i1 %keep)
  %first = call i1 @llvm.amdgcn.ps.live()
  %now = call i1 @llvm.amdgcn.live.mask()
  %is4 = icmp eq i32 %lane, 4
  %vote = call i1 @llvm.amdgcn.wqm.vote(i1 %is4)
  %a = select i1 %first, i32 1, i32 0
  %b = select i1 %now, i32 2, i32 0
  %c = select i1 %vote, i32 4, i32 0
  %ab = or i32 %a, %b
  %abc = or i32 %ab, %c
  %swapped = call i32 @llvm.amdgcn.ds.swizzle(i32 %abc, i32 32945)
  %out = call i32 @llvm.amdgcn.wqm.i32(i32 %swapped)
  call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %out, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
  ret void
}`
	for _, c := range chips {
		shader := emu.Shader{SGPRs: []uint32{7 << 8}, VGPRs: [][]uint32{{0, 1, 2, 3, 4, 5, 6, 7}}}
		export := runShader(t, c, source, &shader)[0]
		if export.Lanes != 0b1111101 {
			t.Fatalf("%v: lanes %b export", c, export.Lanes)
		}
		for lane, want := range map[int]uint32{0: 1, 2: 3, 4: 7, 6: 4} {
			if got := export.Channels[0][lane]; got != want {
				t.Errorf("%v: lane %d sees %d in its neighbour, want %d", c, lane, got, want)
			}
		}
	}
}

// The kill leaves no lane to count the loop's trips.
func TestUniformLoopAfterKill(t *testing.T) {
	const source = `define amdgpu_ps void @main(float inreg %limit, i32 %lane) {
  %low = icmp ult i32 %lane, 2
  br i1 %low, label %kill, label %end
kill:
  %lives = icmp eq i32 %lane, 9
  call void @llvm.amdgcn.kill(i1 %lives)
  br label %loop
loop:
  %x = phi float [0.0, %kill], [%y, %loop]
  %y = fadd float %x, 1.0
  %done = fcmp ogt float %y, %limit
  br i1 %done, label %end, label %loop
end:
  %out = phi float [0.0, %0], [%y, %loop]
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %out, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}`
	for _, c := range chips {
		shader := emu.Shader{Exec: 0b1111, SGPRs: []uint32{math.Float32bits(3)}, VGPRs: [][]uint32{{0, 1, 2, 3}}}
		if lanes := runShader(t, c, source, &shader)[0].Lanes; lanes != 0b1100 {
			t.Errorf("%v: lanes %b export", c, lanes)
		}
	}
}

func TestWaveThatDiesInTheLastInstructionExports(t *testing.T) {
	const source = `define amdgpu_ps void @main(i32 %lane) {
  %lives = icmp eq i32 %lane, 9
  call void @llvm.amdgcn.kill(i1 %lives)
  ret void
}`
	for _, c := range chips {
		exports := runShader(t, c, source, &emu.Shader{Exec: 0b11, VGPRs: [][]uint32{{0, 1}}})
		if len(exports) != 1 || exports[0].Lanes != 0 {
			t.Errorf("%v: the exports are %+v", c, exports)
		}
	}
}
