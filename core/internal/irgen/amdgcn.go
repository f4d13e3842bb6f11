package irgen

import (
	"fmt"
	"strings"
)

func (b *body) targetStatement() {
	x, y := b.variable(i32), b.operand(i32)
	switch b.IntN(8) {
	case 0:
		b.keep(b.intrinsic("amdgcn."+b.word("ubfe sbfe"), x, b.shiftAmount(i32), b.shiftAmount(i32)))
	case 1:
		b.keep(b.named(i32, "amdgcn.mul."+b.word("i24 u24")+".i32", x, y))
	case 2:
		b.keep(b.named(i32, "amdgcn.mulhi."+b.word("i24 u24"), x, y))
	case 3:
		b.keep(b.named(i32, "amdgcn.alignbyte", x, y, b.below(i32, 4)))
	case 4:
		b.keep(b.named(i32, "amdgcn."+b.word("sad.u8 sad.hi.u8 sad.u16 lerp"), x, y, b.operand(i32)))
	case 5:
		b.keep(b.intrinsic("amdgcn.sffbh", x))
	case 6:
		b.keep(b.cast("bitcast", b.named(i16.times(2), "amdgcn.cvt.pk."+b.word("i16 u16"), x, y), i32))
	default:
		count := b.named(i32, "amdgcn.mbcnt.lo", oneOf(b, x, constant(i32, -1)), oneOf(b, y, constant(i32, 0)))
		b.keep(b.named(i32, "amdgcn.mbcnt.hi", b.pick(i32), count)).uniform = false
	}
}

func (b *body) dotStatement() {
	name := "amdgcn." + b.word("sdot4 udot4 sdot8 udot8")
	sum := b.pick(i32)
	for range b.between(1, 3) {
		sum = b.share(b.named(i32, name, b.variable(i32), b.operand(i32), sum, constant(i1, b.IntN(2))))
	}
	b.keep(sum)
}

// hintStatement says something that changes no result.
func (b *body) hintStatement() {
	switch b.IntN(6) {
	case 0:
		b.named(void, "amdgcn.sched.barrier", constant(i32, oneOf(b, 0, 0, b.IntN(1<<10))))
	case 1:
		b.named(void, "amdgcn.sched.group.barrier", constant(i32, 1<<b.IntN(10)), constant(i32, b.between(1, 3)), constant(i32, 0))
	case 2:
		b.named(void, "amdgcn.s.setprio", constant(i16, b.IntN(4)))
	case 3:
		b.named(void, "amdgcn.s.sleep", constant(i32, 1))
	case 4:
		b.keep(b.intrinsic("expect", b.condition(), constant(i1, b.IntN(2))))
	default:
		limit := b.between(2, 300)
		b.named(void, "assume", b.compare("ult", b.keep(b.below(i32, limit)), constant(i32, limit)))
	}
}

// assemblyStatement passes values through inline assembly that has no text, only demands for registers.
func (b *body) assemblyStatement() {
	t := oneOf(b, i32, i32, i64, i32.times(3), i32.times(4))
	x, file := b.pick(t), "v"
	switch {
	case b.has(MFMA) && b.chance(40):
		file = "a"
	case b.together >= knownLanes && b.has(convergent) && b.chance(50):
		x, file = acrossLanes(b.intrinsic("amdgcn.readfirstlane", x)), "s"
	case b.chance(20):
		x, file = b.anyConstant(t), "s"
	}
	if first := 4 * b.between(1, 3); b.chance(40) {
		file = fmt.Sprintf("{%s[%d:%d]}", file, first, first+t.size()/4-1)
	}
	clobbers := b.maybe(20, ",~{vcc}") + b.maybe(20, ",~{scc}") + b.maybe(20, ",~{memory}") +
		b.maybe(40, fmt.Sprintf(",~{v%d}", oneOf(b, 0, 1, 2, 3, 16, 17))) + b.maybe(40, fmt.Sprintf(",~{s%d}", b.between(16, 31)))
	effects := b.maybe(50, "sideeffect ")
	if b.chance(70) {
		v := b.emit(t, `call %v asm %s"", "=%s,0%s"(%o)`, t, effects, file, clobbers, x)
		b.keep(v).uniform = strings.Contains(file, "s")
		return
	}
	pair := b.emit(structOf(t, i32), `call { %v, i32 } asm %s"", "=%s,=v,0,1,v%s"(%o, %o, %o)`, t, effects, file, clobbers, x, b.pick(i32), b.pick(i32))
	pair.uniform = false
	b.keep(b.member(pair, 0))
	b.keep(b.member(pair, 1))
}
