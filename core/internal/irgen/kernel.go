package irgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/emu/launch"
)

// maxOutput bounds the bytes that a work-item stores its results in.
const maxOutput = 80

// kernel holds what only the kernel's body has.
type kernel struct {
	params []string
	// preloaded counts the first parameters that may arrive in registers.
	preloaded int
	out       *value
	// index is the work-item's place in the whole launch.
	index *value
	// outputSize counts the bytes of output that each work-item has so far.
	outputSize int
	// groupSlices are the slices of the group's first work-item.
	groupSlices [privateSpace + 1]*value
	shared      *value
	cells       [sharedCells]struct {
		operation string
		typ       typ
	}
}

func (g *generator) chooseLaunch() {
	block := oneOf(g, [3]int{64, 1, 1}, [3]int{64, 1, 1}, [3]int{40, 1, 1}, [3]int{70, 1, 1}, [3]int{33, 1, 1},
		[3]int{1, 1, 1}, [3]int{13, 1, 1}, [3]int{8, 5, 1}, [3]int{32, 2, 1}, [3]int{3, 4, 3})
	if g.has(Barriers) && g.chance(60) {
		block = [3]int{oneOf(g, 70, 96, 128), 1, 1}
	}
	if g.has(matrices) {
		block = [3]int{oneOf(g, 64, 64, 128), 1, 1}
	}
	g.launch = &launch.Launch{Kernel: "main", Grid: [3]int{1, 1, 1}, Block: block}
	if g.groupSize() < 40 {
		g.launch.Grid[g.IntN(3)] = 2
	}
}

func (g *generator) groupSize() int { return g.launch.Block[0] * g.launch.Block[1] * g.launch.Block[2] }

func (g *generator) launchSize() int {
	return g.groupSize() * g.launch.Grid[0] * g.launch.Grid[1] * g.launch.Grid[2]
}

// ldsArray holds a slice for each work-item, after some padding that makes offsets large.
type ldsArray struct {
	name    string
	padding int
}

func (g *generator) declareGlobals() {
	if g.has(Globals) {
		size := sliceSize * g.launchSize()
		fmt.Fprintf(&g.globals, "@slices = %saddrspace(1) global [%d x i8] %s, align 16\n",
			oneOf(g, "", "internal ", "protected "), size, oneOf(g, "zeroinitializer", g.bytes(size)))
	}
	if g.has(Transfers) {
		fmt.Fprintf(&g.globals, "@staging = internal addrspace(3) global [%d x i8] poison, align 16\n", window+4*g.groupSize())
	}
	for i := 0; g.has(LDS) && i < oneOf(g, 1, 1, 2); i++ {
		array := ldsArray{fmt.Sprint("@lds", i), oneOf(g, 0, 0, 0, 1024, 8192)}
		size := array.padding + sliceSize*g.groupSize()
		if g.ldsArrays = append(g.ldsArrays, array); g.launch.LDS == 0 && g.chance(20) {
			g.launch.LDS = size
			fmt.Fprintf(&g.globals, "%s = external addrspace(3) global [0 x i8], align 16\n", array.name)
		} else {
			fmt.Fprintf(&g.globals, "%s = internal addrspace(3) global [%d x i8] poison, align 16\n", array.name, size)
		}
	}
}

func (b *body) laneIndex() *value {
	var index *value
	for axis := 2; axis >= 0; axis-- {
		if size := b.launch.Block[axis]; size > 1 || axis == 0 {
			id := b.named(i32, "amdgcn.workitem.id."+"xyz"[axis:axis+1])
			if id.uniform = false; index != nil {
				id = b.emit(i32, "add %o, %v", b.emit(i32, "mul %o, %d", index, size), id)
			}
			index = id
		}
	}
	if b.groupSize() == 1 {
		// A lone work-item has uniform addresses into memory that it writes.
		return constant(i32, 0)
	}
	return index
}

func (b *body) groupIndex() *value {
	axis := 0
	for i, size := range b.launch.Grid {
		if size > 1 {
			axis = i
		}
	}
	return b.named(i32, "amdgcn.workgroup.id."+"xyz"[axis:axis+1])
}

// launchStatement reads a size of the launch, or makes a value that whole waves may share.
func (b *body) launchStatement() {
	const groupSizeInPacket, groupSizeInArguments = 4, 12
	if b.chance(50) || b.kernel == nil && b.graphicsCalls {
		b.keep(b.opConstant("lshr", b.lane, b.between(3, 6)))
		return
	}
	name, at := "amdgcn.dispatch.ptr", groupSizeInPacket
	if !b.oldABI && b.chance(50) {
		name, at = "amdgcn.implicitarg.ptr", groupSizeInArguments
	}
	size := b.load(i16, address{b.offset(b.named(pointer(constantSpace), name), at+2*b.IntN(3)), 2})
	b.keep(b.resize("zext", size, 32))
}

// findLDS adds the work-item's slices of LDS to its memories, and returns the first of the last array's.
func (b *body) findLDS() (first *value) {
	for _, array := range b.ldsArrays {
		first = b.offset(spelled(pointer(ldsSpace), array.name), array.padding)
		b.memories[ldsSpace] = append(b.memories[ldsSpace], b.sliceOf(first, b.lane))
	}
	return first
}

func (b *body) sliceOf(first, owner *value) *value {
	return b.step("inbounds ", arrayOf(sliceSize, i8), first, owner)
}

// makePrivate makes the function's own slices, sometimes at the far end of a large frame.
func (b *body) makePrivate() {
	if !b.has(Private) {
		return
	}
	for range oneOf(b, 1, 1, 2) {
		padding := oneOf(b, 0, 0, 0, 0, 0, 0, 256, 4112)
		slice := b.offset(b.alloca(fmt.Sprintf("[%d x i8]", padding+sliceSize), oneOf(b, maxAlign, maxAlign, 128)), padding)
		b.memories[privateSpace] = append(b.memories[privateSpace], slice)
		b.initialize(slice)
	}
	b.declareVariables()
}

func (b *body) initialize(slice *value) {
	from := b.step("inbounds ", i32.times(4), b.input, b.index(16))
	b.transfer("memcpy", address{slice, maxAlign}, address{from, maxAlign}, constant(i64, sliceSize))
}

// parameter adds one to the kernel, and its argument to the launch.
func (b *body) parameter(t typ, attributes, name string, arg launch.Arg) *value {
	if len(b.kernel.params) < b.kernel.preloaded && t.kind != aggregateKind && !strings.Contains(attributes, "byref") {
		attributes += " inreg"
	}
	b.kernel.params = append(b.kernel.params, t.String()+attributes+" "+name)
	b.launch.Args = append(b.launch.Args, arg)
	return &value{text: name, typ: t, uniform: true}
}

func buffer(data []byte) launch.Arg { return launch.Arg{Kind: launch.Buffer, Type: "u32", Data: data} }

func (b *body) kernelParameters() {
	k, noalias := b.kernel, b.maybe(50, " noalias")
	k.out = b.parameter(pointer(globalSpace), noalias, "%out", buffer(nil))
	var input []byte
	for _, t := range inputTypes {
		if t.isFloat() && !b.has(floats) {
			input = append(input, make([]byte, regionSize)...)
		} else {
			input = append(input, b.data(t, regionSize)...)
		}
	}
	// A last word of zero serves conditions that must be false.
	input = append(input, make([]byte, maxAlign)...)
	b.input = b.parameter(pointer(oneOf(b, globalSpace, globalSpace, constantSpace)), noalias+b.maybe(50, " readonly"), "%in", buffer(input))
	memory := make([]byte, sliceSize*b.launchSize()+8*sharedCells)
	for i := range memory {
		memory[i] = byte(b.Uint32())
	}
	k.shared = b.parameter(pointer(globalSpace), noalias, "%memory", buffer(memory))
	for range b.between(1, 5) {
		t := b.typeWhere(func(t typ) bool { return t.isPlain() && t.size() <= window })
		arg := launch.Arg{Kind: launch.Array, Type: "u8", Data: b.data(t, ceilPower(t.size()))}
		b.keep(b.parameter(t, "", b.newName("%a"), arg)).used = true
	}
	if b.chance(25) {
		b.structParameter()
	}
}

// structParameter adds a struct of 16 bytes with padding, by value or by reference.
func (b *body) structParameter() {
	t := oneOf(b, structOf(i8, i16, i64), structOf(i16, arrayOf(3, i8), i32, i32), structOf(i64, i8.times(2), i32))
	arg := launch.Arg{Kind: launch.Array, Type: "u8", Data: b.data(i32, 16)}
	if b.chance(50) {
		b.keep(b.parameter(t, "", b.newName("%a"), arg))
		return
	}
	p := b.parameter(pointer(constantSpace), fmt.Sprintf(" byref(%v) align 16", t), b.newName("%a"), arg)
	b.keep(b.load(t, address{p, maxAlign}))
}

func (g *generator) defineKernel() {
	b := g.newBody(oneOf(g, 4, 8, 8, 12, 12, 16, 16, 24, 24, 32, 48))
	k := &kernel{outputSize: 4, preloaded: oneOf(g, 0, 0, 0, g.IntN(8))}
	b.kernel, b.together = k, wholeWorkgroup
	b.kernelParameters()
	for i := range k.cells {
		k.cells[i].operation, k.cells[i].typ = b.word("add sub and or xor max min umax umin"), oneOf(b, i32, i32, i64)
	}
	b.lane = b.keep(b.laneIndex())
	first := b.emit(i32, "mul %o, %d", b.keep(b.groupIndex()), b.groupSize())
	k.index = b.keep(b.emit(i32, "add %o, %v", first, b.lane))
	k.groupSlices[globalSpace] = b.sliceOf(b.offset(k.shared, 8*sharedCells), first)
	b.memories[globalSpace] = []*value{b.sliceOf(k.groupSlices[globalSpace], b.lane)}
	if b.has(Globals) {
		b.memories[globalSpace] = append(b.memories[globalSpace], b.sliceOf(spelled(pointer(globalSpace), "@slices"), k.index))
	}
	k.groupSlices[ldsSpace] = b.findLDS()
	for _, slice := range b.memories[ldsSpace] {
		b.initialize(slice)
	}
	b.makePrivate()
	b.leave = b.leaveKernel
	b.fill()

	output := make([]byte, k.outputSize*b.launchSize()+2*maxAlign)
	for i := range output {
		output[i] = 0x5a
	}
	b.launch.Args[0].Data = output[:len(output)&^3]
	b.print(fmt.Sprintf("define amdgpu_kernel void @main(%s)%s", strings.Join(k.params, ", "), b.kernelAttributes()))
}

func (b *body) kernelAttributes() string {
	most := oneOf(b, b.groupSize(), 256, 1024)
	attributes := b.attributes + b.maybe(70, fmt.Sprintf(` "amdgpu-flat-work-group-size"="1,%d"`, most))
	switch {
	case !b.has(Pressure):
	case b.has(matrices):
		attributes += b.maybe(70, ` "amdgpu-waves-per-eu"="4"`)
	case b.has(Calls):
		attributes += b.maybe(50, ` "amdgpu-waves-per-eu"="8"`)
	default:
		attributes += b.maybe(85, fmt.Sprintf(` "amdgpu-num-vgpr"="%d"`, oneOf(b, 24, 28, 32, 40)))
		attributes += b.maybe(70, fmt.Sprintf(` "amdgpu-num-sgpr"="%d"`, oneOf(b, 40, 48, 56)))
	}
	if size := b.launch.Block; most == b.groupSize() && b.chance(50) {
		attributes += fmt.Sprintf(" !reqd_work_group_size !{i32 %d, i32 %d, i32 %d}", size[0], size[1], size[2])
	}
	return attributes
}

// fill spends the budget on statements, and leaves the function.
func (b *body) fill() {
	var held []*value
	if b.has(Pressure) {
		b.statements(b.IntN(3))
		held = b.hold()
	}
	b.statements(b.budget)
	for _, v := range held {
		b.observe(v)
	}
	for _, v := range b.variables {
		b.observe(b.load(v.typ, v.address))
	}
	b.leave(0)
}

// hold makes enough uniform and divergent values to fill both register files while they live.
func (b *body) hold() (held []*value) {
	for _, b.uniformOnly = range []bool{false, true} {
		for words := oneOf(b, 0, 16, 28, 44); words > 0; {
			t := oneOf(b, i32, i64, i32.times(3), i32.times(4), i32.times(4), i32.times(8), b.numberType())
			v := b.fresh(t)
			if t.isInt() {
				v = b.op(b.word("add xor"), v, b.pick(t))
			}
			held = append(held, b.keep(v))
			use(v)
			words -= (t.size() + 3) / 4
		}
	}
	b.Shuffle(len(held), func(i, j int) { held[i], held[j] = held[j], held[i] })
	return held
}

// output stores a number in a column of its own, if there is room, and reports whether it did.
func (b *body) output(v *value) bool {
	k, stride := b.kernel, ceilPower(v.typ.size())
	if !v.typ.isWholeBytes() || k.outputSize+stride > maxOutput || b.trips > 1 || b.chance(30) {
		return false
	}
	align := min(stride, maxAlign)
	column := (k.outputSize + align - 1) / align * align
	k.outputSize = column + stride
	row := b.step("inbounds ", arrayOf(stride, i8), k.out, k.index)
	b.store(v, address{b.offset(row, column*b.launchSize()), align})
	return true
}

func (b *body) leaveKernel(from int) {
	b.settle(from)
	for _, slice := range slices.Concat(b.memories[globalSpace][1:], b.memories[ldsSpace], b.memories[privateSpace]) {
		b.mix(b.digest(b.load(i32.times(oneOf(b, window, sliceSize)/4), address{slice, maxAlign})))
	}
	b.store(b.hash, address{b.step("inbounds ", i32, b.kernel.out, b.kernel.index), 4})
	b.terminate("ret void")
}
