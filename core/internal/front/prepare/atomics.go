package prepare

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// expandAtomics rewrites the atomics of the open function that the target has no instruction for.
func (p *preparer) expandAtomics() {
	used := make([]bool, len(p.f.Insts))
	for _, block := range p.f.Blocks {
		for _, v := range block.Insts {
			for _, arg := range p.f.Args(p.f.Inst(v)) {
				if arg.IsLocal() {
					used[arg] = true
				}
			}
		}
	}
	p.rewrite(func(v ir.Value, in ir.Inst, args []ir.Value) {
		if in.Ordering == ir.NotAtomic || in.Op == ir.Fence {
			return
		}
		a := atomic{p, in, args[pointerOperand(in.Op)], args[1:], used[v]}
		if in.Op == ir.Load || in.Op == ir.Store {
			a.plainAccess(v, args)
		} else {
			p.replace(v, a.expand())
		}
	})
}

// atomic is an atomicrmw or a cmpxchg.
type atomic struct {
	*preparer
	in         ir.Inst
	pointer    ir.Value
	operands   []ir.Value
	resultUsed bool
}

func (a *atomic) checkAccess(t ir.Type) {
	switch size := a.m.StoreSize(t); {
	case size > 8:
		diag.Fail(a.in.Pos, "an atomic %s of %s is not supported: AMD GPUs have atomics of up to 64 bits", a.in.Op, a.m.TypeString(t))
	case a.in.Align() < size:
		diag.Fail(a.in.Pos, "an atomic %s of %s needs 'align %d'", a.in.Op, a.m.TypeString(t), size)
	}
}

func (a *atomic) plainAccess(v ir.Value, args []ir.Value) {
	switch {
	case a.spaceOf(a.pointer) == ir.PrivateSpace:
		a.f.Inst(v).Ordering, a.f.Inst(v).Scope = ir.NotAtomic, ir.SystemScope
	case a.in.Op == ir.Load:
		a.checkAccess(a.in.Type)
	default:
		a.checkAccess(a.f.TypeOf(args[0]))
	}
}

func (a *atomic) valueType() ir.Type { return a.f.TypeOf(a.operands[0]) }

func (a *atomic) expand() ir.Value {
	space := a.spaceOf(a.pointer)
	if space == ir.PrivateSpace {
		return a.unshared(a.pointer)
	}
	a.checkAccess(a.valueType())
	if space != ir.FlatSpace || a.m.Bits(a.valueType()) != 64 || !a.mayBePrivate(&a.in) {
		return a.shared()
	}
	// The hardware drops a 64-bit flat atomic whose address is on the stack.
	return a.ifElse(a.intrinsic("amdgcn.is.private", ir.I1, a.pointer), func() ir.Value {
		return a.unshared(a.op(ir.AddrSpaceCast, ir.Ptr+ir.PrivateSpace, a.pointer))
	}, a.shared)
}

// unshared emits the operation for memory that no other lane can see.
func (a *atomic) unshared(pointer ir.Value) ir.Value {
	old := a.load(a.valueType(), pointer, a.in.Align())
	result, updated := old, ir.None
	if a.in.Op == ir.AtomicRMW {
		updated = a.apply(old)
	} else {
		equal := a.compare(ir.IntEQ, old, a.operands[0])
		result, updated = a.exchangeResult(a.in.Type, old, equal), a.choose(equal, a.operands[1], old)
	}
	stored := a.store(updated, pointer, a.in.Align())
	a.f.Inst(old).Flags, a.f.Inst(stored).Flags = a.in.Flags&ir.Volatile, a.in.Flags&ir.Volatile
	return result
}

func (a *atomic) shared() ir.Value {
	t := a.valueType()
	if a.m.Bits(t) < 32 {
		return a.partOfWord()
	}
	if a.in.Op == ir.CmpXchg {
		return a.emit(a.in, a.pointer, a.operands[0], a.operands[1])
	}
	if keeps := a.in.RMW == ir.RMWOr || a.in.RMW == ir.RMWXor || a.in.RMW == ir.RMWSub; keeps && a.operands[0] == a.m.Zero(t) {
		a.in.RMW = ir.RMWAdd
	}
	if a.isNative(&a.in, a.spaceOf(a.pointer), a.resultUsed) {
		return a.emit(a.in, a.pointer, a.operands[0])
	}
	word := a.m.IntType(a.m.Bits(t))
	old := a.retry(a.pointer, word, func(old ir.Value) ir.Value {
		return a.reinterpret(a.apply(a.reinterpret(old, t)), word)
	})
	return a.reinterpret(old, t)
}

// exchange emits a cmpxchg with the atomic's ordering and scope. It returns the old value and the success.
func (a *atomic) exchange(pointer, expected, desired ir.Value) (old, success ir.Value) {
	in, t := a.in, a.f.TypeOf(expected)
	in.Op, in.RMW, in.AlignLog2 = ir.CmpXchg, 0, log2(a.m.StoreSize(t))
	in.Type = a.m.StructType([]ir.Type{t, ir.I1}, false)
	if a.in.Op == ir.AtomicRMW {
		switch in.FailureOrdering = in.Ordering; in.Ordering {
		case ir.Release:
			in.FailureOrdering = ir.Monotonic
		case ir.AcqRel:
			in.FailureOrdering = ir.Acquire
		}
	}
	result := a.emit(in, pointer, expected, desired)
	return a.member(result, 0), a.member(result, 1)
}

// retry emits a loop that updates a word until no other lane has come between. It returns the old word.
func (a *atomic) retry(pointer ir.Value, word ir.Type, update func(old ir.Value) ir.Value) (old ir.Value) {
	a.loop("atomicrmw", a.load(word, pointer, a.m.StoreSize(word)), func(guess ir.Value) (next, done ir.Value) {
		old, done = a.exchange(pointer, guess, update(guess))
		return old, done
	})
	return old
}

// field is a byte or two within an aligned word.
type field struct {
	*atomic
	word, shift, others ir.Value
}

func (a *atomic) locate() field {
	ones := uint64(1)<<a.m.Bits(a.valueType()) - 1
	if a.in.Align() >= 4 {
		return field{a, a.pointer, a.i32(0), a.i32(^ones)}
	}
	index := a.indexType(a.pointer)
	within := a.withConstant(ir.And, a.op(ir.PtrToInt, index, a.pointer), 3)
	word := a.advance(a.pointer, a.binary(ir.Sub, a.m.Zero(index), within), 0)
	shift := a.withConstant(ir.Shl, a.resize(within, ir.I32, ir.ZExt), 3)
	return field{a, word, shift, a.withConstant(ir.Xor, a.binary(ir.Shl, a.i32(ones), shift), 1<<32-1)}
}

func (f field) extract(word ir.Value) ir.Value {
	return f.reinterpret(f.binary(ir.LShr, word, f.shift), f.valueType())
}

// position returns a word that has a value in the field and zeros elsewhere.
func (f field) position(v ir.Value) ir.Value {
	if f.m.IsUndef(v) {
		return f.i32(0)
	}
	return f.binary(ir.Shl, f.reinterpret(v, ir.I32), f.shift)
}

func (a *atomic) partOfWord() ir.Value {
	f := a.locate()
	if a.m.Attached(a.in.Attachments, ir.MDTBAA) != 0 {
		a.in.Attachments = a.m.Attach(a.in.Attachments, ir.MDTBAA, 0) // the word holds other objects too
	}
	if a.in.Op == ir.CmpXchg {
		return f.compareAndSwap()
	}
	if op := a.in.RMW; op == ir.RMWAnd || op == ir.RMWOr || op == ir.RMWXor {
		operand := f.position(a.operands[0])
		if op == ir.RMWAnd {
			operand = a.binary(ir.Or, operand, f.others)
		}
		wide := atomic{a.preparer, a.in, f.word, []ir.Value{operand}, a.resultUsed}
		wide.in.Type, wide.in.AlignLog2 = ir.I32, 2
		return f.extract(wide.shared())
	}
	return f.extract(a.retry(f.word, ir.I32, func(old ir.Value) ir.Value {
		return a.binary(ir.Or, a.binary(ir.And, old, f.others), f.position(a.apply(f.extract(old))))
	}))
}

// compareAndSwap tries again only while it is the rest of the word that differs from its guess.
func (f field) compareAndSwap() ir.Value {
	expected, desired := f.position(f.operands[0]), f.position(f.operands[1])
	var old, success ir.Value
	first := f.binary(ir.And, f.load(ir.I32, f.word, 4), f.others)
	f.loop("cmpxchg", first, func(rest ir.Value) (next, done ir.Value) {
		old, success = f.exchange(f.word, f.binary(ir.Or, rest, expected), f.binary(ir.Or, rest, desired))
		next = f.binary(ir.And, old, f.others)
		return next, f.compare(ir.IntEQ, next, rest)
	})
	return f.exchangeResult(f.in.Type, f.extract(old), success)
}

var (
	rmwOpcodes = [...]ir.Op{
		ir.RMWAdd: ir.Add, ir.RMWSub: ir.Sub, ir.RMWAnd: ir.And, ir.RMWOr: ir.Or, ir.RMWXor: ir.Xor,
		ir.RMWFAdd: ir.FAdd, ir.RMWFSub: ir.FSub,
	}
	rmwIntrinsics = [...]string{
		ir.RMWMax: "smax", ir.RMWMin: "smin", ir.RMWUMax: "umax", ir.RMWUMin: "umin", ir.RMWUSubSat: "usub.sat",
		ir.RMWFMax: "maxnum", ir.RMWFMin: "minnum", ir.RMWFMaximum: "maximum", ir.RMWFMinimum: "minimum",
		ir.RMWFMaximumNum: "maximumnum", ir.RMWFMinimumNum: "minimumnum",
	}
)

// apply emits the value that an atomicrmw stores in place of old.
func (a *atomic) apply(old ir.Value) ir.Value {
	t, operand := a.valueType(), a.operands[0]
	switch a.in.RMW {
	case ir.RMWXchg:
		return operand
	case ir.RMWNand:
		return a.withConstant(ir.Xor, a.binary(ir.And, old, operand), ^uint64(0))
	case ir.RMWUIncWrap:
		return a.choose(a.compare(ir.IntUGE, old, operand), a.m.Zero(t), a.withConstant(ir.Add, old, 1))
	case ir.RMWUDecWrap:
		// Below zero it wraps to the largest number, so the minimum covers both cases that reload.
		return a.intrinsic("umin", t, a.withConstant(ir.Sub, old, 1), operand)
	case ir.RMWUSubCond:
		return a.choose(a.compare(ir.IntUGE, old, operand), a.binary(ir.Sub, old, operand), old)
	}
	if name := rmwIntrinsics[a.in.RMW]; name != "" {
		return a.intrinsic(name, t, old, operand)
	}
	return a.binary(rmwOpcodes[a.in.RMW], old, operand)
}
