package translate

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// operations lists the intrinsics that are one generic opcode. The shape has a letter for the result and
// for each operand that the opcode takes: f and i are a float and an integer of the first operand's
// type, and F and I are of any width. G_FMAD stands for a multiply-add that may be fused.
var operations = [...]struct {
	name  string
	op    isa.Op
	shape string
}{
	{"abs", isa.G_ABS, "ii"}, {"smin", isa.G_SMIN, "iii"}, {"smax", isa.G_SMAX, "iii"},
	{"umin", isa.G_UMIN, "iii"}, {"umax", isa.G_UMAX, "iii"}, {"scmp", isa.G_SCMP, "Iii"}, {"ucmp", isa.G_UCMP, "Iii"},
	{"uadd.sat", isa.G_UADDSAT, "iii"}, {"sadd.sat", isa.G_SADDSAT, "iii"}, {"usub.sat", isa.G_USUBSAT, "iii"},
	{"ssub.sat", isa.G_SSUBSAT, "iii"}, {"ushl.sat", isa.G_USHLSAT, "iii"}, {"sshl.sat", isa.G_SSHLSAT, "iii"},
	{"fshl", isa.G_FSHL, "iiii"}, {"fshr", isa.G_FSHR, "iiii"}, {"bswap", isa.G_BSWAP, "ii"},
	{"bitreverse", isa.G_BITREVERSE, "ii"}, {"ctpop", isa.G_CTPOP, "ii"}, {"ctlz", isa.G_CTLZ, "ii"},
	{"cttz", isa.G_CTTZ, "ii"},

	{"fma", isa.G_FMA, "ffff"}, {"fmuladd", isa.G_FMAD, "ffff"}, {"fabs", isa.G_FABS, "ff"},
	{"copysign", isa.G_FCOPYSIGN, "fff"}, {"canonicalize", isa.G_FCANONICALIZE, "ff"}, {"sqrt", isa.G_FSQRT, "ff"},
	{"minnum", isa.G_FMINNUM, "fff"}, {"maxnum", isa.G_FMAXNUM, "fff"}, {"minimum", isa.G_FMINIMUM, "fff"},
	{"maximum", isa.G_FMAXIMUM, "fff"}, {"minimumnum", isa.G_FMINIMUMNUM, "fff"},
	{"maximumnum", isa.G_FMAXIMUMNUM, "fff"}, {"floor", isa.G_FFLOOR, "ff"}, {"ceil", isa.G_FCEIL, "ff"},
	{"trunc", isa.G_INTRINSIC_TRUNC, "ff"}, {"round", isa.G_INTRINSIC_ROUND, "ff"},
	{"roundeven", isa.G_INTRINSIC_ROUNDEVEN, "ff"}, {"rint", isa.G_INTRINSIC_ROUNDEVEN, "ff"},
	{"nearbyint", isa.G_INTRINSIC_ROUNDEVEN, "ff"}, {"ldexp", isa.G_FLDEXP, "ffI"},
	{"exp", isa.G_FEXP, "ff"}, {"exp2", isa.G_FEXP2, "ff"}, {"exp10", isa.G_FEXP10, "ff"}, {"log", isa.G_FLOG, "ff"},
	{"log2", isa.G_FLOG2, "ff"}, {"log10", isa.G_FLOG10, "ff"}, {"pow", isa.G_FPOW, "fff"}, {"powi", isa.G_FPOWI, "ffI"},
	{"sin", isa.G_FSIN, "ff"}, {"cos", isa.G_FCOS, "ff"},
	{"fptosi.sat", isa.G_FPTOSI_SAT, "If"}, {"fptoui.sat", isa.G_FPTOUI_SAT, "If"},

	// These are only reached through their constrained and reducing forms.
	{"fadd", isa.G_FADD, "fff"}, {"fsub", isa.G_FSUB, "fff"}, {"fmul", isa.G_FMUL, "fff"}, {"fdiv", isa.G_FDIV, "fff"},
	{"frem", isa.G_FREM, "fff"}, {"fpext", isa.G_FPEXT, "Ff"}, {"fptrunc", isa.G_FPTRUNC, "Ff"},
	{"fptosi", isa.G_FPTOSI, "If"}, {"fptoui", isa.G_FPTOUI, "If"}, {"sitofp", isa.G_SITOFP, "Fi"},
	{"uitofp", isa.G_UITOFP, "Fi"}, {"add", isa.G_ADD, "iii"}, {"mul", isa.G_MUL, "iii"}, {"and", isa.G_AND, "iii"},
	{"or", isa.G_OR, "iii"}, {"xor", isa.G_XOR, "iii"}, {"fmin", isa.G_FMINNUM, "fff"}, {"fmax", isa.G_FMAXNUM, "fff"},
	{"fminimum", isa.G_FMINIMUM, "fff"}, {"fmaximum", isa.G_FMAXIMUM, "fff"},
}

func findOperation(name string) (op isa.Op, shape string) {
	for i := range operations {
		if operations[i].name == name {
			return operations[i].op, operations[i].shape
		}
	}
	return 0, ""
}

// require fails unless a call has a shape, as the table of operations spells it. In addition, p is a
// pointer, P a flat one and - anything. Only a shape that has an a, which is anything too, can take aggregates.
func (p *Pass) require(in *ir.Inst, args []ir.Value, shape string) {
	fits := len(args) >= len(shape)-1
	for _, v := range args {
		t := p.fn.TypeOf(v)
		fits = fits && t != ir.Token && (!p.module.IsAggregate(t) || strings.Contains(shape, "a"))
	}
	for i := 0; fits && i < len(shape); i++ {
		t := in.Type
		if i > 0 {
			t = p.fn.TypeOf(args[i-1])
		}
		switch kind := p.module.Kind(p.module.Scalar(t)); shape[i] {
		case 'i', 'f':
			fits = t == p.fn.TypeOf(args[0]) && (kind == ir.IntKind && shape[i] == 'i' || kind == ir.FloatKind && shape[i] == 'f')
		case 'I', 'F':
			fits = (kind == ir.IntKind && shape[i] == 'I' || kind == ir.FloatKind && shape[i] == 'F') &&
				(i > 0 || p.typeOf(t).Lanes() == p.typeOf(p.fn.TypeOf(args[0])).Lanes())
		case 'p':
			fits = kind == ir.PointerKind
		case 'P':
			fits = t == ir.Ptr
		}
	}
	if !fits {
		p.wrongSignature(in)
	}
}

func (p *Pass) wrongSignature(in *ir.Inst) {
	diag.Fail(p.Pos, "@%s is called with the wrong types", p.fn.Callee(in).Name)
}

func (p *Pass) intrinsic(v ir.Value, in *ir.Inst, callee *ir.Function, args []ir.Value) {
	var results []mir.Reg
	var buffer [2]mir.Reg
	if name, ok := strings.CutPrefix(callee.Intrinsic, "amdgcn."); ok {
		results = append(buffer[:0], p.abiIntrinsic(v, in, name, args))
	} else {
		results = p.genericIntrinsic(buffer[:0], in, strings.TrimPrefix(callee.Intrinsic, "experimental."), args)
	}
	if len(results) == 1 && results[0] == 0 {
		results = p.passOn(in, callee, args)
	}
	rest := results
	p.eachLeaf(in.Type, 0, func(leaf ir.Type, _ uint64) {
		if len(rest) == 0 || p.F.TypeOf(rest[0]) != p.typeOf(leaf) {
			p.wrongSignature(in)
		}
		rest = rest[1:]
	})
	p.define(v, results...)
}

// abiIntrinsic returns the result of a target intrinsic that depends on the function's ABI, or 0.
func (p *Pass) abiIntrinsic(v ir.Value, in *ir.Inst, name string, args []ir.Value) mir.Reg {
	if i, ok := inputNamed(name); ok {
		if t := p.typeOf(in.Type); t.IsPointer() && t.Bits() == 64 && i.typ().IsPointer() {
			return p.cast(t, p.input(i))
		}
		return p.input(i)
	}
	switch name {
	case "is.shared":
		p.require(in, args, "-P")
		return p.isInSpace(p.reg(args[0]), target.LocalSpace)
	case "is.private":
		p.require(in, args, "-P")
		return p.isInSpace(p.reg(args[0]), target.PrivateSpace)
	case "addrspacecast.nonnull":
		if p.require(in, args, "pp"); p.module.Type(in.Type).Len != p.module.Type(p.fn.TypeOf(args[0])).Len {
			p.wrongSignature(in)
		}
		return p.changeSpace(p.typeOf(in.Type), p.reg(args[0]))
	case "implicit.buffer.ptr":
		if p.t.OS != target.Mesa || !p.fn.CallConv.IsShader() {
			diag.Fail(p.Pos, "llvm.amdgcn.implicit.buffer.ptr exists only in shaders for the triple amdgcn-mesa-mesa3d")
		}
		return p.implicitBuffer
	case "make.buffer.rsrc":
		p.require(in, args, "pp")
		from := p.placeOf(args[0])
		p.values[v].place = place{from.kind, from.object, v, 0}
	}
	return 0
}

// gridHeader names the dwords that precede a kernel's arguments where there is no OS.
var gridHeader = []string{"ngroups.x", "ngroups.y", "ngroups.z", "global.size.x", "global.size.y", "global.size.z",
	"local.size.x", "local.size.y", "local.size.z"}

// genericIntrinsic appends the results of an intrinsic that every target has, or a 0 to pass it on.
func (p *Pass) genericIntrinsic(results []mir.Reg, in *ir.Inst, name string, args []ir.Value) []mir.Reg {
	name = strings.TrimPrefix(name, "constrained.")
	if op, shape := findOperation(name); op != 0 {
		p.require(in, args, shape)
		return append(results, p.operation(op, in, args, len(shape)-1))
	}
	if offset := slices.Index(gridHeader, strings.TrimPrefix(name, "r600.read.")); offset >= 0 && p.t.OS == target.NoOS {
		return append(results, p.loadInvariant(mir.S32, p.input(kernargPtr), 4*offset, 4))
	}
	if step, ok := strings.CutPrefix(name, "vector.reduce."); ok {
		return append(results, p.reduce(in, strings.TrimPrefix(step, "v2."), args))
	}
	if step, ok := strings.CutSuffix(name, ".with.overflow"); ok {
		return p.withOverflow(results, in, step, args)
	}
	if step, ok := strings.CutSuffix(strings.TrimSuffix(name, ".sat"), ".fix"); ok {
		return append(results, p.fixedPoint(in, step, strings.HasSuffix(name, ".sat"), args))
	}
	switch strings.TrimRight(name, "2345678") { // the number of vectors that are interleaved
	case "fcmp", "fcmps":
		return append(results, p.constrainedCompare(in, args))
	case "sincos":
		p.require(in, args, "-f")
		each := ir.Inst{Type: p.fn.TypeOf(args[0]), Flags: in.Flags}
		return append(results, p.operate(isa.G_FSIN, &each, args[:1]), p.operate(isa.G_FCOS, &each, args[:1]))
	case "modf":
		return p.wholeAndFraction(results, in, args)
	case "get.active.lane.mask":
		p.require(in, args, "-ii")
		return append(results, p.activeLanes(in, p.reg(args[0]), p.reg(args[1])))
	case "vector.reverse", "vector.interleave", "vector.splice", "vector.splice.left", "vector.splice.right":
		return append(results, p.permute(in, name, args))
	case "vector.deinterleave":
		return p.deinterleave(results, in, args)
	case "frexp":
		return p.splitFloat(results, in, args)
	case "is.fpclass":
		p.require(in, args, "IfI")
		classes, _ := p.module.IntValue(args[1])
		return append(results, p.ValueOf(isa.G_IS_FPCLASS, p.typeOf(in.Type), mir.Use(p.float(args[0])), mir.Imm(int64(classes))))
	case "lrint", "llrint", "lround", "llround":
		p.require(in, args, "If")
		op, _ := findOperation(strings.TrimLeft(name, "l"))
		return append(results, p.Value(isa.G_FPTOSI, p.typeOf(in.Type), p.same(op, p.float(args[0]))))
	case "stepvector":
		if p.module.Kind(p.module.Scalar(in.Type)) != ir.IntKind {
			p.wrongSignature(in)
		}
		return append(results, p.steps(p.typeOf(in.Type)))
	case "vector.insert", "vector.extract":
		return append(results, p.vectorPart(in, name, args))
	case "ptrmask":
		p.require(in, args, "ppI")
		return append(results, p.same(isa.G_PTRMASK, p.reg(args[0]), p.reg(args[1])))
	case "stacksave", "stackrestore":
		return p.stackPointer(results, in, args)
	case "arithmetic.fence":
		p.require(in, args, "ff")
		return append(results, p.reg(args[0]))
	case "returnaddress", "frameaddress": // null is their way to say that the address cannot be found
		return append(results, p.splat(p.typeOf(in.Type), 0))
	case "prefetch", "convergence.entry", "convergence.anchor", "convergence.loop":
		return results
	}
	return append(results, 0)
}

func (p *Pass) operation(op isa.Op, in *ir.Inst, args []ir.Value, operands int) mir.Reg {
	switch growth := int(p.module.Bits(in.Type)) - int(p.module.Bits(p.fn.TypeOf(args[0]))); {
	case op == isa.G_FPEXT && growth <= 0 || op == isa.G_FPTRUNC && growth >= 0:
		p.wrongSignature(in)
	case op == isa.G_FABS:
		return p.same(op, p.reg(args[0]))
	case op == isa.G_FCOPYSIGN:
		return p.same(op, p.reg(args[0]), p.reg(args[1]))
	case op == isa.G_CTLZ && args[len(args)-1] == ir.True && len(args) > 1:
		op = isa.G_CTLZ_ZERO_UNDEF
	case op == isa.G_CTTZ && args[len(args)-1] == ir.True && len(args) > 1:
		op = isa.G_CTTZ_ZERO_UNDEF
	}
	return p.operate(op, in, args[:operands])
}

// passOn leaves an intrinsic to the legalizer. A metadata string becomes a text operand.
func (p *Pass) passOn(in *ir.Inst, callee *ir.Function, args []ir.Value) (results []mir.Reg) {
	var operands []mir.Operand
	var mem *mir.Mem
	flags := p.flagsOf(in)
	p.eachLeaf(in.Type, 0, func(leaf ir.Type, _ uint64) {
		results = append(results, p.F.NewValue(p.typeOf(leaf)))
		operands = append(operands, mir.Def(results[len(results)-1]))
	})
	operands = append(operands, mir.Indexed(mir.KindIntrinsic, p.F.Intern(callee.Intrinsic), 0))
	for i, arg := range args {
		t := p.fn.TypeOf(arg)
		number, isNumber := p.module.SignedValue(arg)
		switch {
		case p.module.Kind(t) == ir.MetadataKind:
			operands = append(operands, mir.Indexed(mir.KindText, p.F.Intern(p.metadataText(arg)), 0))
			continue
		case isNumber && i < len(callee.Params) && callee.Params[i].Attrs.Has(ir.ImmArg):
			operands = append(operands, mir.Imm(number))
			continue
		case p.module.Kind(t) == ir.PointerKind && mem == nil:
			mem = p.F.NewMem(p.access(in, arg, 0))
		case p.module.Scalar(t) == ir.BFloat:
			flags |= mir.BFloat
		}
		for _, r := range p.regs(arg) {
			operands = append(operands, mir.Use(r))
		}
	}
	if (callee.Intrinsic == "trap" || callee.Intrinsic == "ubsantrap") && p.t.OS == target.HSA && !p.t.Has(target.ApertureRegs) {
		operands = append(operands, mir.Use(p.queue()))
	}
	op := isa.G_INTRINSIC
	if callee.Attrs.Has(ir.Convergent) {
		op = isa.G_INTRINSIC_CONVERGENT
	}
	if !callee.Attrs.Has(ir.NoReads) || !callee.Attrs.Has(ir.NoWrites) || len(results) == 0 {
		op++ // the twin with side effects
	}
	instr := p.Emit(op, operands...)
	instr.Flags, instr.Mem = flags, mem
	return results
}

// metadataText returns the string that an argument is or starts with, or "".
func (p *Pass) metadataText(arg ir.Value) string {
	if p.fn.TypeOf(arg) != ir.Metadata {
		return ""
	}
	md := ir.MD(p.module.Const(arg).Bits)
	if members := p.module.Tuple(md); len(members) > 0 {
		md = members[0]
	}
	return p.module.NodeText(md)
}
