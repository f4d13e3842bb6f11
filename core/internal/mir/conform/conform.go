// Package conform brings MIR that was read as text to the form that package mir describes, so that the
// rest of the pipeline can take it to assembly.
//
// llc's MIR falls through between blocks, copies to and from SCC, and has pseudo-instructions and
// placeholder registers that gfxc does without. Those are rewritten or dropped. Whatever is still
// unknown after that is an error, since it could only be printed back, and so is whatever the verifier finds.
package conform

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/verify"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Run conforms a function. It fails with diag.Fail.
func Run(f *mir.Func) {
	if f.Has&(mir.SSA|mir.Allocated) == 0 {
		diag.Fail(f.Pos, "%s defines a virtual register twice or in parts; gfxc needs SSA form up to register allocation", f.Name)
	}
	for i, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			instruction(f, in)
		}
		if f.Has&mir.Allocated == 0 {
			closeBlock(f, b, f.Blocks[i+1:])
		}
	}
	if len(f.Blocks[0].Preds) > 0 {
		diag.Fail(f.Pos, "the first block of %s has a predecessor; put an empty block before it", f.Name)
	}
	if f.Has&(mir.Allocated|mir.ExecLowered) == 0 {
		f.SortBlocks()
	}
	check(f)
}

// check leaves out the banks of generic registers, since the ones that were just made have none.
func check(f *mir.Func) {
	has := f.Has
	if has&mir.Selected == 0 {
		f.Has &^= mir.BanksSelected | mir.BanksLegal
	}
	fault := new(verify.Verifier).Run(f)
	if f.Has = has; fault != nil {
		diag.Fail(fault.Pos, "%s", fault.Text)
	}
}

// markers start the names of the pseudo-instructions that emit nothing and that no pass needs.
var markers = [...]string{"ADJCALLSTACK", "LIFETIME_", "DBG_", "CFI_INSTRUCTION", "SI_MASKED_UNREACHABLE", "FAKE_USE"}

func instruction(f *mir.Func, in *mir.Instr) {
	if in.Op == isa.OPAQUE {
		name := f.Strings[in.Aux]
		if slices.ContainsFunc(markers[:], func(marker string) bool { return strings.HasPrefix(name, marker) }) {
			in.Remove()
			return
		}
		if opaque(f, in, name); in.Block == nil {
			return
		}
	}
	if f.Has&mir.Selected != 0 && (in.Op == isa.COPY || in.Has(isa.Move) || in.Op == isa.V_MOV_B64_PSEUDO) {
		in.Ops = slices.DeleteFunc(in.Ops, func(o mir.Operand) bool { return o.IsImplicit() && !o.IsDef() && o.Reg.Overlaps(mir.EXEC) })
	}
	for i, o := range in.Ops {
		if o.Kind == mir.KindText && in.Op != isa.INLINEASM {
			in.Ops[i] = placeholder(f, in, o)
		}
		if o.Kind == mir.KindFrame && in.Op.IsMachine() && !in.Has(isa.Move|isa.MayLoad|isa.MayStore) {
			in.Ops[i] = frameAddress(f, in, o)
		}
	}
	switch {
	case in.Op == isa.COPY && in.Dst() == mir.ScratchResource && f.Has&mir.Allocated == 0 && !f.Target.Has(target.FlatScratch) && comesBeforeCall(in):
		in.Remove() // allocation passes the stack's resource to a callee itself
	case in.Op == isa.COPY:
		copySCC(f, in)
	case in.Op == isa.SI_CALL || in.Op == isa.SI_TCRETURN:
		noteCall(f, in)
	case in.Op == isa.G_ADDRSPACE_CAST:
		addAperture(f, in)
	case in.Op == isa.G_GLOBAL_VALUE:
		placeInLDS(f, in)
	case in.IsIntrinsic():
		controlIntrinsic(f, in)
		abiIntrinsic(f, in)
	case (in.Op == isa.V_MAD_U16_e64 || in.Op == isa.V_MAD_I16_e64) && in.Op.For(f.Target) != in.Op && in.Dst().IsVirtual():
		legacyMultiplyAdd(f, in)
	case in.Op.IsMachine() && !in.Op.On(f.Target):
		f.Unsupported(in.Pos, in.Op.String())
	}
}

// opaque gives an instruction the opcode that does its work in gfxc.
func opaque(f *mir.Func, in *mir.Instr, name string) {
	switch {
	case name == "SI_INIT_M0" && len(in.Ops) > 0:
		in.Op = isa.S_MOV_B32
		f.SetOps(in, mir.Def(mir.M0), in.Ops[0])
	case name == "V_ALIGNBIT_B32_opsel_e64" && len(in.Ops) >= 9 && in.Ops[1].Imm|in.Ops[3].Imm|in.Ops[5].Imm|in.Ops[7].Imm == 0:
		in.Op = isa.V_ALIGNBIT_B32_e64
		f.SetOps(in, in.Ops[0], in.Ops[2], in.Ops[4], in.Ops[6])
	case expandGeneric(f, in, name):
	case isa.Lookup(name).IsMachine():
		diag.Fail(in.Pos, "%s takes %d explicit operands in LLVM 22; as it stands gfxc can only print it back, with -run-pass",
			name, len(isa.Lookup(name).Desc().Operands))
	default:
		diag.Fail(in.Pos, "gfxc cannot compile %s; it can only print it back, with -run-pass", name)
	}
}

// replace gives an instruction the opcode and operands of a new one, which goes.
func replace(f *mir.Func, in, model *mir.Instr) {
	model.Remove()
	in.Op = model.Op
	f.SetOps(in, model.Ops...)
}

// placeholder returns the register that llc would put in the place of one of its stand-ins.
func placeholder(f *mir.Func, in *mir.Instr, o mir.Operand) mir.Operand {
	reg := mir.Operand{Tag: mir.Tag{Flags: o.Flags}}
	switch name := f.NameOf(o); name {
	case "$private_rsrc_reg":
		reg.Reg = mir.ScratchResource
	case "$sp_reg":
		reg.Reg = mir.StackPointer
	case "$fp_reg":
		reg.Reg = mir.FramePointer
	default:
		diag.Fail(in.Pos, "gfxc cannot compile the operand '%s'; it can only print it back, with -run-pass", name)
	}
	return reg
}

// frameAddress moves the address of a frame object to a register that an instruction can read.
func frameAddress(f *mir.Func, in *mir.Instr, object mir.Operand) mir.Operand {
	bank, move := mir.SGPR, isa.S_MOV_B32
	if in.Op.Desc().Encoding.IsVALU() {
		bank, move = mir.VGPR, isa.V_MOV_B32_e32
	}
	b, address := f.Before(in), f.NewVirtual(bank, 1)
	b.Machine(move, mir.Def(address), object)
	return mir.Use(address)
}

// legacyMultiplyAdd replaces the form that gfx9 keeps from gfx8, which clears the high half of its result.
func legacyMultiplyAdd(f *mir.Func, in *mir.Instr) {
	b, half := f.Before(in), f.NewLike(in.Dst())
	b.Machine(in.Op, mir.Def(half), *in.Operand(isa.Src0), *in.Operand(isa.Src1), *in.Operand(isa.Src2)).Set(isa.Clamp, in.Field(isa.Clamp))
	replace(f, in, b.Machine(isa.V_AND_B32_e32, in.Ops[0], mir.Imm(0xffff), mir.Use(half)))
}

func copySCC(f *mir.Func, in *mir.Instr) {
	b := f.Before(in)
	switch dst, src := in.Ops[0], in.Ops[1]; {
	case src.Reg == mir.SCC && f.Dwords(dst) == 2:
		replace(f, in, b.Machine(isa.S_CSELECT_B64, dst, mir.Imm(-1), mir.Imm(0)))
	case src.Reg == mir.SCC:
		replace(f, in, b.Machine(isa.S_CSELECT_B32, dst, mir.Imm(1), mir.Imm(0)))
	case dst.Reg == mir.SCC && f.Dwords(src) == 2:
		replace(f, in, b.Machine(isa.S_OR_B64, mir.Def(f.NewVirtual(mir.SGPR, 2)), src, src))
	case dst.Reg == mir.SCC:
		replace(f, in, b.Machine(isa.S_CMP_LG_U32, src, mir.Imm(0)))
	}
}

func comesBeforeCall(in *mir.Instr) bool {
	for in.Is(isa.COPY) {
		in = in.Next
	}
	return in.Is(isa.SI_CALL) || in.Is(isa.SI_TCRETURN)
}

func noteCall(f *mir.Func, call *mir.Instr) {
	i := slices.IndexFunc(call.Ops, func(o mir.Operand) bool { return o.Kind == mir.KindSymbol })
	if i < 0 {
		f.Usage.IndirectCalls = true
	} else if name := f.NameOf(call.Ops[i]); !slices.Contains(f.Usage.Callees, name) {
		f.Usage.Callees = append(f.Usage.Callees, name)
	}
}

// controlIntrinsic rewrites the two intrinsics of structured control flow that llc keeps until selection.
func controlIntrinsic(f *mir.Func, in *mir.Instr) {
	switch name := f.IntrinsicName(in); {
	case name == "end.cf" && len(in.Ops) == 2:
		in.Op = isa.SI_END_CF
		f.SetOps(in, in.Ops[1], mir.ImplicitDef(f.Exec()), mir.DeadSCC())
	case name == "if.break" && len(in.Ops) == 4:
		in.Op = isa.SI_IF_BREAK
		f.SetOps(in, in.Ops[0], in.Ops[2], in.Ops[3], mir.DeadSCC())
	}
}

// closeBlock ends a block that falls through with a branch, and one that leads nowhere with a return.
func closeBlock(f *mir.Func, block *mir.Block, following []*mir.Block) {
	if last := block.Last; last != nil && last.EndsFlow() {
		return
	}
	b := f.At(block, nil)
	switch {
	case len(block.Succs) == 0:
		b.Return()
	case len(following) == 0 || !slices.Contains(block.Succs, following[0]):
		diag.Fail(max(b.Pos, f.Pos), "bb.%d neither ends in a branch nor comes just before one of its successors", block.ID)
	case f.Has&mir.Selected != 0:
		b.Machine(isa.S_BRANCH, mir.Label(following[0]))
	default:
		b.Jump(following[0])
	}
}
