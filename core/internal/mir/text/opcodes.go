package text

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// unstored are the implicit reads that MIR text spells and mir.Instr leaves out.
const unstored = isa.EXEC | isa.Mode | isa.FlatScratch

// implicitRegisters is in the order in which llc prints them. It has the full width of each, since
// llc asks for that even in wave32.
var implicitRegisters = [...]struct {
	member isa.Implicit
	reg    mir.Reg
}{
	{isa.Mode, mir.Mode}, {isa.VCC, mir.VCC}, {isa.M0, mir.M0}, {isa.EXEC, mir.EXEC}, {isa.SCC, mir.SCC},
	{isa.FlatScratch, mir.FlatScratch},
}

// implicitOf returns the implicit operands that llc requires of an opcode.
func implicitOf(op isa.Op) (defs, uses isa.Implicit) {
	switch op {
	case isa.SI_IF, isa.SI_ELSE, isa.SI_LOOP, isa.SI_END_CF:
		return isa.EXEC | isa.SCC, isa.EXEC
	case isa.SI_IF_BREAK, isa.SI_PC_ADD_REL_OFFSET:
		return isa.SCC, 0
	case isa.V_MOV_B64_PSEUDO:
		return 0, isa.EXEC
	}
	return op.Desc().ImplicitDefs, op.Desc().ImplicitUses
}

// implied returns the register of an operand that its opcode always has, or 0.
func implied(op isa.Op, o mir.Operand) isa.Implicit {
	set, uses := implicitOf(op)
	if !o.IsDef() {
		set = uses
	}
	for _, known := range implicitRegisters {
		if set&known.member != 0 && o.IsImplicit() && o.Reg.IsPhysical() && o.Reg.Unit() == known.reg.Unit() {
			return known.member
		}
	}
	return 0
}

// isUnstored reports whether an operand is a read that mir.Instr leaves out.
func isUnstored(op isa.Op, o mir.Operand) bool { return !o.IsDef() && implied(op, o)&unstored != 0 }

// appendImplicit appends the implicit operands of an opcode, with the flags of those that are stored,
// and then the other stored ones.
func appendImplicit(list []mir.Operand, op isa.Op, stored []mir.Operand) []mir.Operand {
	defs, uses := implicitOf(op)
	for _, side := range [...]struct {
		set   isa.Implicit
		flags mir.OperandFlags
	}{{defs, mir.FlagImplicit | mir.FlagDef}, {uses, mir.FlagImplicit}} {
		for _, known := range implicitRegisters {
			if side.set&known.member == 0 {
				continue
			}
			next := mir.Operand{Tag: mir.Tag{Flags: side.flags}, Reg: known.reg}
			for _, o := range stored {
				if implied(op, o) == known.member && o.IsDef() == next.IsDef() {
					next.Flags = o.Flags
				}
			}
			list = append(list, next)
		}
	}
	for _, o := range stored {
		// llc repeats a read of EXEC to keep an instruction in its place.
		if implied(op, o) == 0 || isUnstored(op, o) {
			list = append(list, o)
		}
	}
	return list
}

// mayFallThrough reports whether control can pass the last instruction of a block.
func mayFallThrough(f *mir.Func, b *mir.Block) bool {
	if b.Last == nil {
		return true
	}
	if b.Last.Op == isa.OPAQUE {
		name := f.Strings[b.Last.Aux]
		return !strings.Contains(name, "RETURN") && !strings.Contains(name, "ENDPGM")
	}
	return !b.Last.EndsFlow()
}

func explicitOperands(ops []mir.Operand) []mir.Operand {
	if i := slices.IndexFunc(ops, mir.Operand.IsImplicit); i >= 0 {
		return ops[:i]
	}
	return ops
}

// matchesTable reports whether a machine instruction has the operands that the table gives it.
func matchesTable(op isa.Op, ops []mir.Operand) bool {
	d, explicit := op.Desc(), explicitOperands(ops)
	if len(explicit) != len(d.Operands) {
		return false
	}
	for i, o := range explicit {
		files := d.Operands[i].Files
		if o.IsDef() != (i < int(d.NumDefs)) || files == isa.Field && !o.IsImm() || (files == isa.Block) != (o.Kind == mir.KindBlock) {
			return false
		}
	}
	return true
}

// shapeOf describes the explicit operands of a pseudo or generic opcode: d is a result, r a register, s a
// source of any kind, i an immediate, b a block, p a predicate and x a subregister index.
// The part after a '+' repeats, and a '*' allows anything.
func shapeOf(op isa.Op) string {
	switch op {
	case isa.PHI, isa.G_PHI:
		return "d+rb"
	case isa.COPY:
		return "dr"
	case isa.IMPLICIT_DEF:
		return "d"
	case isa.REG_SEQUENCE:
		return "drx+rx"
	case isa.INSERT_SUBREG:
		return "drrx"
	case isa.ATOMIC_FENCE, isa.G_FENCE:
		return "ii"
	case isa.SCHED_BARRIER, isa.IGLP_OPT:
		return "i"
	case isa.SCHED_GROUP_BARRIER:
		return "iii"
	case isa.S_MOV_B64_IMM_PSEUDO, isa.V_MOV_B64_PSEUDO, isa.G_CONSTANT, isa.G_FCONSTANT, isa.G_FRAME_INDEX, isa.G_GLOBAL_VALUE:
		return "ds"
	case isa.SI_IF, isa.SI_ELSE:
		return "drb"
	case isa.SI_LOOP, isa.G_BRCOND:
		return "rb"
	case isa.SI_IF_BREAK:
		return "drr"
	case isa.SI_END_CF:
		return "r"
	case isa.G_BR:
		return "b"
	case isa.G_STORE:
		return "rr"
	case isa.G_ICMP, isa.G_FCMP:
		return "dprr"
	case isa.G_MERGE_VALUES, isa.G_BUILD_VECTOR, isa.G_BUILD_VECTOR_TRUNC, isa.G_CONCAT_VECTORS:
		return "drr+r"
	}
	shape := []byte(mir.Signature(op))
	for i, c := range shape {
		if shape[i] = 'r'; c == '-' {
			shape[i] = 'i'
		} else if i == 0 || i == 1 && hasTwoResults(op) {
			shape[i] = 'd'
		}
	}
	if len(shape) == 0 {
		return "*"
	}
	return string(shape)
}

func hasTwoResults(op isa.Op) bool {
	return op >= isa.G_UADDO && op <= isa.G_SMULO || op == isa.G_FFREXP ||
		op == isa.G_AMDGPU_MAD_U64_U32 || op == isa.G_AMDGPU_MAD_I64_I32
}

// shapeFault returns what a pseudo or generic instruction needs and lacks, or "".
func shapeFault(in *mir.Instr) string {
	explicit := explicitOperands(in.Ops)
	if in.Op == isa.G_UNMERGE_VALUES && (in.NumDefs() < 2 || len(explicit) != in.NumDefs()+1) {
		return "two or more results and one source"
	}
	if in.IsIntrinsic() &&
		at(explicit, in.NumDefs()).Kind != mir.KindIntrinsic {
		return "intrinsic(@llvm...) after its name"
	}
	if in.Op.IsGeneric() && in.Op.Has(isa.MayLoad|isa.MayStore) && in.Mem == nil {
		return "a memory operand, such as ':: (load (s32), addrspace 1)'"
	}
	shape := shapeOf(in.Op)
	if shape == "*" {
		return ""
	}
	want, repeated, _ := strings.Cut(shape, "+")
	for repeated != "" && len(want) < len(explicit) {
		want += strings.Repeat(repeated, (len(explicit)-len(want)+len(repeated)-1)/len(repeated))
	}
	for i := range want {
		if kind, fits := operandFits(want[i], at(explicit, i)); !fits || i >= len(explicit) {
			return kind + " as operand " + string(appendInt(nil, i+1))
		}
	}
	if len(explicit) > len(want) {
		return "only " + string(appendInt(nil, len(want))) + " operands"
	}
	return ""
}

func operandFits(want byte, o mir.Operand) (kind string, fits bool) {
	isRegister := o.Reg != 0 || o.Kind == mir.KindText
	switch want {
	case 'd':
		return "a result", isRegister && o.IsDef()
	case 'r':
		return "a register", isRegister && !o.IsDef()
	case 'i':
		return "an integer", o.IsImm()
	case 'b':
		return "a block", o.Kind == mir.KindBlock
	case 'p':
		return "a predicate", o.Kind == mir.KindPredicate
	case 'x':
		return "a subregister index", o.Kind == mir.KindSub
	}
	return "a source", !o.IsDef()
}
