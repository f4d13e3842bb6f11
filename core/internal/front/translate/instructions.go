package translate

import (
	"math"
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

var opcodes = [ir.NumOps]isa.Op{
	ir.FNeg: isa.G_FNEG, ir.Freeze: isa.G_FREEZE,
	ir.Add: isa.G_ADD, ir.Sub: isa.G_SUB, ir.Mul: isa.G_MUL,
	ir.UDiv: isa.G_UDIV, ir.SDiv: isa.G_SDIV, ir.URem: isa.G_UREM, ir.SRem: isa.G_SREM,
	ir.Shl: isa.G_SHL, ir.LShr: isa.G_LSHR, ir.AShr: isa.G_ASHR,
	ir.And: isa.G_AND, ir.Or: isa.G_OR, ir.Xor: isa.G_XOR,
	ir.FAdd: isa.G_FADD, ir.FSub: isa.G_FSUB, ir.FMul: isa.G_FMUL, ir.FDiv: isa.G_FDIV, ir.FRem: isa.G_FREM,
	ir.Trunc: isa.G_TRUNC, ir.ZExt: isa.G_ZEXT, ir.SExt: isa.G_SEXT,
	ir.FPTrunc: isa.G_FPTRUNC, ir.FPExt: isa.G_FPEXT,
	ir.FPToUI: isa.G_FPTOUI, ir.FPToSI: isa.G_FPTOSI, ir.UIToFP: isa.G_UITOFP, ir.SIToFP: isa.G_SITOFP,
}

var flagPairs = [...]struct {
	from ir.Flags
	to   mir.Flags
}{
	{ir.NUW, mir.NoUnsignedWrap}, {ir.NSW, mir.NoSignedWrap}, {ir.Exact, mir.Exact}, {ir.Disjoint, mir.Disjoint},
	{ir.NoNaNs, mir.NoNaNs}, {ir.NoInfs, mir.NoInfs}, {ir.NoSignedZeros, mir.NoSignedZeros},
	{ir.AllowReciprocal, mir.AllowReciprocal}, {ir.AllowContract, mir.AllowContract},
	{ir.ApproxFunc, mir.ApproxFunc}, {ir.AllowReassoc, mir.AllowReassoc},
}

func (p *Pass) flagsOf(in *ir.Inst) mir.Flags {
	var flags mir.Flags
	if in.Flags != 0 {
		for _, pair := range flagPairs {
			if in.Flags&pair.from != 0 {
				flags |= pair.to
			}
		}
	}
	if members := p.module.Tuple(p.module.Attached(in.Attachments, ir.MDFPMath)); len(members) == 1 {
		if v := p.module.NodeValue(members[0]); v != ir.None && math.Float32frombits(uint32(p.module.Const(v).Bits)) >= 2.5 {
			flags |= mir.LowAccuracy
		}
	}
	return flags
}

func (p *Pass) instruction(v ir.Value) {
	in := p.fn.Inst(v)
	args := p.fn.Args(in)
	if in.Pos != 0 {
		p.Pos = in.Pos
	}
	switch in.Op {
	case ir.Ret, ir.Br, ir.CondBr, ir.Switch, ir.Unreachable:
		p.terminator(in, args)
	case ir.Phi:
		p.startPhi(v, in)
	case ir.Alloca:
		p.alloca(v, in, args[0])
	case ir.Load:
		p.load(v, in, args[0])
	case ir.Store:
		p.store(in, args[0], args[1])
	case ir.AtomicRMW, ir.CmpXchg:
		p.atomic(v, in, args)
	case ir.Fence:
		p.fence(in)
	case ir.Call:
		p.call(v, in, args)
	case ir.ExtractValue:
		first, count := p.leafRange(p.fn.TypeOf(args[0]), args[1:])
		p.define(v, p.regs(args[0])[first:first+count]...)
	case ir.InsertValue:
		first, _ := p.leafRange(in.Type, args[2:])
		regs := slices.Clone(p.regs(args[0]))
		copy(regs[first:], p.regs(args[1]))
		p.define(v, regs...)
	default:
		if p.module.IsAggregate(in.Type) {
			p.define(v, p.eachMember(in, args)...)
			return
		}
		p.define(v, p.compute(in, args))
		p.trackPointer(v, in, args)
	}
}

// leafRange returns the leaves of an aggregate that the indices of extractvalue name.
func (p *Pass) leafRange(t ir.Type, indices []ir.Value) (first, count uint64) {
	for _, v := range indices {
		index, _ := p.module.IntValue(v)
		info := p.module.Type(t)
		if info.Kind == ir.ArrayKind {
			first += index * p.module.Type(info.Elem).Leaves
		} else {
			for _, field := range info.Fields[:index] {
				first += p.module.Type(field).Leaves
			}
		}
		t, _ = p.module.Member(t, index)
	}
	return first, p.module.Type(t).Leaves
}

// eachMember is select or freeze on an aggregate.
func (p *Pass) eachMember(in *ir.Inst, args []ir.Value) []mir.Reg {
	results := slices.Clone(p.regs(args[len(args)-1]))
	if in.Op == ir.Freeze {
		for i, r := range results {
			results[i] = p.same(isa.G_FREEZE, r)
		}
		return results
	}
	for i, r := range p.regs(args[1]) {
		results[i] = p.choose(p.reg(args[0]), r, results[i])
	}
	return results
}

// compute translates an operation that a constant expression can be too.
func (p *Pass) compute(in *ir.Inst, args []ir.Value) mir.Reg {
	t := p.typeOf(in.Type)
	switch in.Op {
	case ir.GetElementPtr:
		return p.elementAddress(in, args)
	case ir.BitCast:
		return p.cast(t, p.reg(args[0]))
	case ir.PtrToInt, ir.PtrToAddr:
		x := p.reg(args[0])
		from := p.F.TypeOf(x)
		return p.resize(isa.G_ZEXT, t.Elem().Bits(), p.cast(withElem(from, from.Elem().Bits()), x))
	case ir.IntToPtr:
		return p.cast(t, p.resize(isa.G_ZEXT, t.Elem().Bits(), p.reg(args[0])))
	case ir.AddrSpaceCast:
		return p.changeSpace(t, p.reg(args[0]))
	case ir.ICmp:
		return p.compare(mir.Predicate(in.Pred), p.reg(args[0]), p.reg(args[1]))
	case ir.FCmp:
		return p.flag(p.compare(mir.Predicate(in.Pred), p.float(args[0]), p.float(args[1])), p.flagsOf(in))
	case ir.Select:
		return p.flag(p.choose(p.reg(args[0]), p.reg(args[1]), p.reg(args[2])), p.flagsOf(in))
	case ir.ExtractElement:
		if x := p.reg(args[0]); !p.F.TypeOf(x).IsVector() {
			return x
		}
		return p.Value(isa.G_EXTRACT_VECTOR_ELT, t, p.reg(args[0]), p.index(args[1]))
	case ir.InsertElement:
		if !t.IsVector() {
			return p.reg(args[1])
		}
		return p.Value(isa.G_INSERT_VECTOR_ELT, t, p.reg(args[0]), p.reg(args[1]), p.index(args[2]))
	case ir.ShuffleVector:
		return p.shuffle(t, args)
	case ir.FNeg, ir.Freeze:
		return p.flag(p.same(opcodes[in.Op], p.reg(args[0])), p.flagsOf(in))
	}
	return p.operate(opcodes[in.Op], in, args)
}
