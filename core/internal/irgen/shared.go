package irgen

const integerAtomics = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"

// promises let an atomic be one instruction in place of a loop.
const promises = ", !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}, !noalias.addrspace !{i32 5, i32 6}"

// sharedCells counts the eight-byte cells that all work-items update, each with one operation.
const sharedCells = 4

func (b *body) scope() string {
	return oneOf(b, "", `syncscope("agent") `, `syncscope("agent") `, `syncscope("workgroup") `, `syncscope("wavefront") `,
		`syncscope("agent-one-as") `)
}

func (b *body) ordering() string {
	return b.scope() + b.word("monotonic monotonic monotonic acquire release acq_rel seq_cst")
}

// atomicAddress is in the work-item's own global memory or LDS.
func (b *body) atomicAddress(t typ) address {
	space := globalSpace
	if b.has(LDS) && b.chance(50) {
		space = ldsSpace
	}
	p := b.ownPointer(space)
	if b.has(Flat) && b.chance(35) {
		p = b.cast("addrspacecast", p, pointer(flatSpace))
	}
	if b.has(Buffers) && p.typ.space == globalSpace && t.size() >= 4 && t.isInt() && b.chance(40) {
		p = b.cast("addrspacecast", b.resource(p, 0, window), pointer(fatSpace))
	}
	places := window / t.size() / 2
	return address{b.indexed(p, b.index(places), t.size(), b.IntN(places+1)), t.size()}
}

func (b *body) atomicUpdate(name string, at address, operand *value, ordering string) *value {
	v := b.emit(operand.typ, "atomicrmw %s %o, %o %s, align %d%s", name, at.pointer, operand, ordering, at.align, b.maybe(60, promises))
	v.uniform = false
	return v
}

func (b *body) atomicStatement() {
	t := oneOf(b, i32, i32, i32, i64, i64, i16, i8)
	switch b.IntN(10) {
	case 0, 1:
		b.compareExchange(t)
	case 2:
		at := b.atomicAddress(t)
		b.emit(void, "store atomic %o, %o %s%s, align %d", b.pick(t), at.pointer, b.scope(), b.word("monotonic release seq_cst"), at.align)
		b.emit(void, "fence %s%s", b.scope(), b.word("acquire release acq_rel seq_cst"))
		at = b.atomicAddress(t)
		b.keep(b.emit(t, "load atomic %v, %o %s%s, align %d", t, at.pointer, b.scope(), b.word("unordered monotonic acquire"), at.align)).uniform = false
	case 3, 4:
		b.floatAtomic()
	case 5, 6:
		if b.kernel != nil {
			// These operations commute, so the cell's last value is fixed though the old ones are not.
			i := b.IntN(sharedCells)
			cell := &b.kernel.cells[i]
			at := address{b.offset(b.kernel.shared, 8*i), cell.typ.size()}
			b.atomicUpdate(cell.operation, at, b.pick(cell.typ), b.maybe(70, `syncscope("agent") `)+"monotonic")
			return
		}
		fallthrough
	default:
		if old := b.atomicUpdate(b.word(integerAtomics), b.atomicAddress(t), b.pick(t), b.ordering()); b.chance(70) {
			b.keep(old)
		}
	}
}

func (b *body) compareExchange(t typ) {
	at := b.atomicAddress(t)
	expected := b.choose(b.condition(), b.load(t, at), b.pick(t))
	result := b.emit(structOf(t, i1), "cmpxchg %o, %o, %o %s monotonic, align %d", at.pointer, expected, b.pick(t), b.ordering(), at.align)
	result.uniform = false
	b.keep(b.member(result, 0))
	b.keep(b.member(result, 1))
}

// floatAtomic works on whole numbers, since some atomics flush denormals whatever the mode.
func (b *body) floatAtomic() {
	t := b.typeWhere(func(t typ) bool { return t.isFloat() && (t.lanes == 0 || t.lanes == 2 && t.bits == 16) })
	if !t.isFloat() {
		t = single
	}
	whole := func() *value { return b.cast("sitofp", b.narrow(t.ints(32), 12, true), t) }
	at := b.atomicAddress(t)
	b.store(whole(), at)
	if old := b.atomicUpdate(b.word("fadd fadd fadd fsub fmin fmax fminimum fmaximum xchg"), at, whole(), b.ordering()); b.chance(60) {
		b.keep(old)
	}
}

func (b *body) barrier() {
	b.emit(void, `fence syncscope("workgroup") release`)
	b.named(void, "amdgcn.s.barrier")
	b.emit(void, `fence syncscope("workgroup") acquire`)
}

// exchangeStatement reads the slice of another work-item of the group, or of the same one in all.
func (b *body) exchangeStatement() bool {
	if b.together != wholeWorkgroup {
		return false
	}
	space := globalSpace
	if b.has(LDS) && b.chance(70) {
		space = ldsSpace
	}
	t := b.memoryType()
	b.store(b.storable(b.pick(t)), b.within(b.ownPointer(space), window, t))
	b.barrier()
	for range b.between(1, 3) {
		owner := constant(i32, b.IntN(b.groupSize()))
		if !b.uniformOnly {
			owner = b.opConstant("urem", b.op("add", b.lane, owner), b.groupSize())
		}
		slice := b.sliceOf(b.kernel.groupSlices[space], owner)
		b.keep(b.loadWritten(t, b.within(slice, sliceSize, t))).uniform = b.uniformOnly
	}
	b.barrier()
	return true
}

// stagingStatement loads a dword straight to the work-item's place in LDS, and reads it there later.
func (b *body) stagingStatement() {
	start, offset := b.offset(spelled(pointer(ldsSpace), "@staging"), window), 4*oneOf(b, 0, b.IntN(window/4))
	from := b.within(b.ownPointer(globalSpace), window, i32)
	if from.align < 4 || b.chance(50) {
		from.pointer = b.step("inbounds ", i32, b.cast("addrspacecast", b.input, pointer(globalSpace)), b.index(64))
	}
	back := func(p *value) *value { return b.step("", i8, p, constant(i32, -offset)) }
	to := b.step("", i32, start, b.opConstant("and", b.lane, -b.waveSize))
	b.named(void, "amdgcn.load.to.lds.p1", back(from.pointer), back(to), constant(i32, 4), constant(i32, offset), constant(i32, 0))
	b.statements(b.IntN(3))
	b.keep(b.load(i32, address{b.step("inbounds ", i32, start, b.lane), 4})).uniform = false
}
