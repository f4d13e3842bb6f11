package exec_test

import (
	"flag"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var widePrograms = flag.Uint64("wide", 300, "how many random whole-wave programs to run")

// The sum of each quad goes through its inactive lanes, which count as 1000.
func TestWholeWaveCode(t *testing.T) {
	const body = `%all = call i64 @llvm.amdgcn.set.inactive.i64(i64 %x, i64 1000)
  %a = call i64 @llvm.amdgcn.update.dpp.i64(i64 0, i64 %all, i32 177, i32 15, i32 15, i1 false)
  %pairs = add i64 %all, %a
  %b = call i64 @llvm.amdgcn.update.dpp.i64(i64 0, i64 %pairs, i32 78, i32 15, i32 15, i1 false)
  %sum = add i64 %pairs, %b
  %r = call i64 @llvm.amdgcn.strict.MODE.i64(i64 %sum)`
	random := rand.New(rand.NewPCG(3, 4))
	for _, c := range append(chips[1:], chip{"gfx942", 64}) {
		for _, mode := range []string{"wwm", "wqm"} {
			mask, inputs := randomLanes(random, c)
			checkLanes(t, c, strings.Replace(body, "MODE", mode, 1), mask, inputs, func(lane int) (sum uint64) {
				for other := lane &^ 3; other <= lane|3; other++ {
					sum += map[bool]uint64{true: inputs[other], false: 1000}[mask>>other&1 != 0]
				}
				return sum
			})
		}
	}
}

func randomLanes(random *rand.Rand, c chip) (mask uint64, inputs []uint64) {
	for range c.wave {
		inputs = append(inputs, random.Uint64())
	}
	return random.Uint64() >> (64 - c.wave), inputs
}

// Lanes that are off load their own element, by a work-item id that no ordinary register keeps for them.
func TestWholeWaveLoadsAndArguments(t *testing.T) {
	const instead = `%mine = call i64 @llvm.amdgcn.set.inactive.chain.arg.i64(i64 0, i64 %x)
  %other = call i64 @llvm.amdgcn.update.dpp.i64(i64 0, i64 %mine, i32 177, i32 15, i32 15, i1 false)
  %r = call i64 @llvm.amdgcn.strict.wwm.i64(i64 %other)`
	module := strings.Replace(fmt.Sprintf(inFunction, "%r = add i64 %x, 0"), "%r = call i64 @body(i64 %x, i64 inreg %u)", instead, 1)
	random := rand.New(rand.NewPCG(5, 6))
	for _, c := range chips[1:] {
		mask, inputs := randomLanes(random, c)
		checkModule(t, c, module, mask, inputs, func(lane int) uint64 { return inputs[lane^1] &^ -(mask >> (lane ^ 1) & 1) })
	}
}

// The callee runs in all lanes, spills and calls on. What the caller has in the lanes that are off must survive.
func TestWholeWaveFunctions(t *testing.T) {
	const callee = `
define amdgpu_gfx_whole_wave i64 @pairs(i1 %active, i64 %x, i64 inreg %u) {
  %all = select i1 %active, i64 %x, i64 %u
  %low = trunc i64 %all to i32
  %next = call i32 @clobber(i32 %low)
  call void asm sideeffect "v_mov_b32 v40, 0\0Av_mov_b32 v4, 0\0Av_mov_b32 v5, 0\0As_mov_b32 s8, 0", "~{v40},~{v4},~{v5},~{s8}"()
  %other = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %next, i32 177, i32 15, i32 15, i1 false)
  %wide = zext i32 %other to i64
  %sum = add i64 %all, %wide
  ret i64 %sum
}`
	const call = "%r = call i64 (ptr, ...) @llvm.amdgcn.call.whole.wave.i64.p0(ptr @pairs, i64 %x, i64 inreg %u)"
	inner := fmt.Sprintf(inFunction, call) + callee
	random := rand.New(rand.NewPCG(7, 8))
	for _, c := range chips[1:] {
		for _, module := range []string{inner, strings.Replace(inner, "%r = call i64 @body(i64 %x, i64 inreg %u)", call, 1)} {
			mask, inputs := randomLanes(random, c)
			checkModule(t, c, module, mask, inputs, func(lane int) uint64 {
				return inputs[lane] + uint64(uint32(inputs[(lane^1)*int(mask>>(lane^1)&1)])+1)
			})
		}
	}
}

// wideProgram is a random body that works on all lanes under uniform control flow, with steps that say what it means.
type wideProgram struct {
	*rand.Rand
	text  strings.Builder
	block string
	names int
	// wide are the values in scope that every lane has, and own is one that only the active lanes have.
	wide  []string
	own   string
	steps []func()

	wave   int
	active uint64
	lanes  map[string][]uint32
}

func (p *wideProgram) name() string {
	p.names++
	return fmt.Sprintf("%%v%d", p.names)
}

func (p *wideProgram) emit(format string, args ...any) string {
	name := p.name()
	fmt.Fprintf(&p.text, "  %s = %s\n", name, fmt.Sprintf(format, args...))
	return name
}

func (p *wideProgram) start(block string) {
	p.block = block
	fmt.Fprintf(&p.text, "%s:\n", block[1:])
}

// means gives a value its meaning, in each lane.
func (p *wideProgram) means(name string, lane func(l int) uint32) string {
	p.steps = append(p.steps, func() {
		result := make([]uint32, p.wave)
		for l := range result {
			result[l] = lane(l)
		}
		p.lanes[name] = result
	})
	return name
}

func (p *wideProgram) pick() string { return p.wide[max(p.IntN(len(p.wide)), p.IntN(len(p.wide)))] }

func (p *wideProgram) setInactive(others string, value func(l int) uint32) string {
	own := p.own
	return p.means(p.emit("call i32 @llvm.amdgcn.set.inactive.i32(i32 %s, i32 %s)", own, others), func(l int) uint32 {
		if p.active>>l&1 != 0 {
			return p.lanes[own][l]
		}
		return value(l)
	})
}

func (p *wideProgram) wideValue() string {
	a, b, v, k := p.pick(), p.pick(), p.lanes, p.IntN(p.wave)
	switch p.IntN(12) {
	case 0:
		return p.setInactive(a, func(l int) uint32 { return v[a][l] })
	case 1:
		return p.means(p.emit("call i32 @llvm.amdgcn.update.dpp.i32(i32 %s, i32 %s, i32 177, i32 15, i32 15, i1 false)", b, a),
			func(l int) uint32 { return v[a][l^1] })
	case 2:
		return p.means(p.emit("call i32 @llvm.amdgcn.ds.swizzle(i32 %s, i32 %d)", a, 5<<10|31), func(l int) uint32 { return v[a][l^5] })
	case 3:
		return p.means(p.emit("call i32 @llvm.amdgcn.readlane.i32(i32 %s, i32 %d)", a, k), func(int) uint32 { return v[a][k] })
	case 4:
		return p.means(p.emit(`call i32 asm sideeffect "", "=v,0"(i32 %s)`, a), func(l int) uint32 { return v[a][l] })
	case 5:
		address := p.emit("getelementptr i32, ptr addrspace(1) @squares, i32 %s", p.emit("and i32 %s, 7", a))
		return p.means(p.emit("load i32, ptr addrspace(1) %s", address), func(l int) uint32 { return (v[a][l] & 7) * (v[a][l] & 7) })
	case 6:
		return p.means(p.emit("select i1 %s, i32 %s, i32 %d", p.emit("icmp ult i32 %s, %s", a, b), a, k), func(l int) uint32 {
			return map[bool]uint32{true: v[a][l], false: uint32(k)}[v[a][l] < v[b][l]]
		})
	case 7:
		// The assembly keeps the condition from folding: a ballot of true is the active lanes.
		odd := p.emit("call i64 @llvm.amdgcn.ballot.i64(i1 %s)", p.emit("trunc i32 %s to i1", p.emit(`call i32 asm "", "=v,0"(i32 %s)`, a)))
		return p.means(p.emit("trunc i64 %s to i32", p.emit("call i64 @llvm.ctpop.i64(i64 %s)", odd)), func(int) (count uint32) {
			for _, x := range v[a] {
				count += x & 1
			}
			return count
		})
	case 8:
		sum := p.emit("add i64 %s, %s", p.emit("zext i32 %s to i64", a), p.emit("zext i32 %s to i64", b))
		return p.means(p.emit("trunc i64 %s to i32", p.emit("lshr i64 %s, 1", sum)),
			func(l int) uint32 { return uint32((uint64(v[a][l]) + uint64(v[b][l])) >> 1) })
	case 9:
		quotient := p.emit("fdiv float 7.0, %s", p.emit("uitofp i32 %s to float", p.emit("or i32 %s, 1", a)))
		return p.means(p.emit("bitcast float %s to i32", quotient), func(l int) uint32 { return math.Float32bits(7 / float32(v[a][l]|1)) })
	case 10:
		vector := p.emit("insertelement <8 x i32> zeroinitializer, i32 %s, i32 %s", a, p.emit("and i32 %%uniform, 1"))
		return p.means(p.emit("extractelement <8 x i32> %s, i32 %d", vector, k&1), func(l int) uint32 { return v[a][l] & ((v["%uniform"][0]^uint32(k))&1 - 1) })
	}
	return p.means(p.emit("add i32 %s, %s", a, b), func(l int) uint32 { return v[a][l] + v[b][l] })
}

// ownValue is ordinary work between the whole-wave parts, which must leave their registers alone.
func (p *wideProgram) ownValue() string {
	own, a, v := p.own, p.pick(), p.lanes
	switch p.IntN(4) {
	case 0:
		return p.means(p.emit("call i32 @clobber(i32 %s)", own), func(l int) uint32 { return v[own][l] + 1 })
	case 1:
		total := p.emit("call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 %s, i32 2)", own)
		return p.means(p.emit("add i32 %s, %s", own, total), func(l int) (sum uint32) {
			for rest := p.active; rest != 0; rest &= rest - 1 {
				sum ^= v[own][bits.TrailingZeros64(rest)]
			}
			return sum + v[own][l]
		})
	case 2:
		from, then, join := p.block, p.name(), p.name()
		fmt.Fprintf(&p.text, "  br i1 %s, label %s, label %s\n", p.emit("trunc i32 %s to i1", own), then, join)
		p.start(then)
		next := p.emit(`call i32 asm sideeffect "", "=v,0"(i32 %s)`, p.emit("mul i32 %s, 3", own))
		fmt.Fprintf(&p.text, "  br label %s\n", join)
		p.start(join)
		return p.means(p.emit("phi i32 [%s, %s], [%s, %s]", own, from, next, then), func(l int) uint32 { return v[own][l] * (1 + v[own][l]&1*2) })
	}
	marked := p.emit("call i32 @llvm.amdgcn.strict.wwm.i32(i32 %s)", a)
	return p.means(p.emit("xor i32 %s, %s", own, marked), func(l int) uint32 { return v[own][l] ^ v[a][l] })
}

// region makes a uniform branch or loop, whose body runs as often as some bits of %u say.
func (p *wideProgram) region(depth int) {
	wide, own, steps, from := slices.Clone(p.wide), p.own, p.steps, p.block
	entering, isLoop, shift := p.pick(), p.IntN(2) == 0, p.IntN(30)
	body, after, latch, carried, count, back := p.name(), p.name(), p.name(), p.name(), p.name(), p.name()
	times := p.emit("and i32 %s, %d", p.emit("lshr i32 %%uniform, %d", shift), map[bool]int{true: 3, false: 1}[isLoop])
	fmt.Fprintf(&p.text, "  br i1 %s, label %s, label %s\n", p.emit("icmp ne i32 %s, 0", times), body, after)
	if p.start(body); isLoop {
		fmt.Fprintf(&p.text, "  %s = phi i32 [%s, %s], [%[1]s.next, %[4]s]\n", carried, entering, from, latch)
		fmt.Fprintf(&p.text, "  %s = phi i32 [%s, %s], [%s, %s]\n", count, times, from, back, latch)
		p.wide = append(p.wide, carried)
	}
	p.steps = nil
	p.statements(depth + 1)
	leaving, inner := p.pick(), p.steps
	fmt.Fprintf(&p.text, "  br label %s\n", latch)
	if p.start(latch); isLoop {
		fmt.Fprintf(&p.text, "  %s.next = add i32 %s, 0\n  %s = sub i32 %s, 1\n", carried, leaving, back, count)
		fmt.Fprintf(&p.text, "  br i1 %s, label %s, label %s\n", p.emit("icmp ne i32 %s, 0", back), body, after)
	} else {
		fmt.Fprintf(&p.text, "  br label %s\n", after)
	}
	p.start(after)
	joined := p.emit("phi i32 [%s, %s], [%s, %s]", entering, from, leaving, latch)
	p.wide, p.own, p.steps = append(wide, joined), own, append(steps, func() {
		p.lanes[carried] = p.lanes[entering]
		for range p.lanes["%uniform"][0] >> shift & map[bool]uint32{true: 3, false: 1}[isLoop] {
			for _, step := range inner {
				step()
			}
			p.lanes[carried] = p.lanes[leaving]
		}
		p.lanes[joined] = p.lanes[carried]
	})
}

func (p *wideProgram) statements(depth int) {
	for range 2 + p.IntN(7-2*depth) {
		switch n := p.IntN(10); {
		case n == 0 && depth < 2:
			p.region(depth)
		case n < 3:
			p.own = p.ownValue()
		default:
			p.wide = append(p.wide, p.wideValue())
		}
	}
}

// A mark covers all that leads to it: other blocks, phis, loads, inline assembly and scalar arithmetic.
func TestWholeWaveCodeAcrossBlocks(t *testing.T) {
	targets := append(chips[1:], chip{"gfx942", 64})
	for seed := range *widePrograms {
		c := targets[seed%uint64(len(targets))]
		p := wideProgram{Rand: rand.New(rand.NewPCG(seed, 5)), own: "%own", wave: c.wave, lanes: map[string][]uint32{}}
		p.active = p.Uint64()>>(64-c.wave) | 1<<p.IntN(c.wave)
		inputs := make([]uint64, c.wave)
		for l := range inputs {
			inputs[l] = uint64(p.Uint32())
		}
		p.start("%entry")
		p.text.WriteString("  %own = trunc i64 %x to i32\n  %uniform = trunc i64 %u to i32\n")
		p.means("%own", func(l int) uint32 { return uint32(inputs[l]) })
		p.means("%uniform", func(int) uint32 { return uint32(inputs[0]) })
		p.wide = []string{p.setInactive("77", func(int) uint32 { return 77 })}
		p.statements(0)
		last := p.wide[len(p.wide)-1]
		sum := p.emit("add i32 %s, %s", p.emit("call i32 @llvm.amdgcn.strict.wwm.i32(i32 %s)", last), p.own)
		fmt.Fprintf(&p.text, "  %%r = zext i32 %s to i64", sum)
		for _, step := range p.steps {
			step()
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			checkLanes(t, c, p.text.String(), p.active, inputs, func(l int) uint64 { return uint64(p.lanes[last][l] + p.lanes[p.own][l]) })
		})
	}
}
