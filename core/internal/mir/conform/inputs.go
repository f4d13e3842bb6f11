package conform

import (
	"math/bits"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/mir/text"
	"github.com/gfxc/gfxc/core/internal/target"
)

// inputs gives, for each intrinsic that reads an input of the ABI, its key in argumentInfo.
var inputs = [...]struct{ intrinsic, key string }{
	{"workitem.id.x", "workItemIDX"}, {"workitem.id.y", "workItemIDY"}, {"workitem.id.z", "workItemIDZ"},
	{"workgroup.id.x", "workGroupIDX"}, {"workgroup.id.y", "workGroupIDY"}, {"workgroup.id.z", "workGroupIDZ"},
	{"dispatch.ptr", "dispatchPtr"}, {"queue.ptr", "queuePtr"}, {"dispatch.id", "dispatchID"},
	{"kernarg.segment.ptr", "kernargSegmentPtr"}, {"implicitarg.ptr", "implicitArgPtr"}, {"lds.kernel.id", "LDSKernelId"},
}

// abiIntrinsic expands the intrinsics that llc leaves to its legalizer and gfxc lowers as it translates.
func abiIntrinsic(f *mir.Func, in *mir.Instr) {
	e := expander{f.Before(in), in}
	name := f.IntrinsicName(in)
	if name == "addrspacecast.nonnull" && e.hasOperands("r-r") {
		in.Op = isa.G_ADDRSPACE_CAST
		f.SetOps(in, in.Ops[0], in.Ops[2])
		addAperture(f, in)
	}
	for _, input := range inputs {
		if input.intrinsic == name && e.hasOperands("r-") {
			e.result(e.input(input.key, e.typeOf(0)))
			in.Remove()
		}
	}
}

// addAperture gives a cast to a 64-bit pointer its high dword, as a further operand.
func addAperture(f *mir.Func, in *mir.Instr) {
	e := expander{f.Before(in), in}
	if len(in.Ops) > 2 || !e.hasOperands("rr") || e.typeOf(0).Elem().Bits() == 32 {
		return
	}
	register, inArguments := mir.SharedBase, int64(196)
	if e.typeOf(1).Space() == target.PrivateSpace {
		register, inArguments = mir.PrivateBase, 192
	}
	var high mir.Reg
	switch constant := mir.Pointer(target.ConstantSpace, 64); {
	case e.typeOf(1).Elem().Bits() != 32:
		in.Op = isa.G_BITCAST
		return
	case e.typeOf(1).Space() == target.Constant32Space:
		high = e.Constant(mir.S32, int64(f.ABI.ConstantHighBits))
	case f.Target.Has(target.ApertureRegs):
		high = e.elements(e.Machine(isa.S_MOV_B64, mir.Def(f.NewValue(mir.V2S32)), mir.Use(register)).Dst())[1]
	case f.Options.CodeObjectVersion < 5:
		f.Unsupported(in.Pos, "a cast to a flat pointer in MIR of code object version 4")
	default:
		high = e.Value(isa.G_LOAD, mir.S32, e.Value(isa.G_PTR_ADD, constant, e.input("implicitArgPtr", constant), e.Constant(mir.S64, inArguments)))
		f.DefOf(high).Mem = f.NewMem(mir.Mem{Size: 4, Align: 4, Space: target.ConstantSpace, Flags: mir.MemLoad | mir.MemInvariant})
	}
	f.AddOps(in, mir.ImplicitUse(high))
}

// placeInLDS replaces the address of an LDS or GDS variable by its number.
func placeInLDS(f *mir.Func, in *mir.Instr) {
	if !in.Dst().IsVirtual() || f.TypeOf(in.Dst()).Space() != target.LocalSpace && f.TypeOf(in.Dst()).Space() != target.RegionSpace {
		return
	}
	if symbol := in.Ops[1]; f.IR != nil && symbol.Kind == mir.KindSymbol {
		for _, g := range f.IR.Module.Globals {
			if g.Name == f.NameOf(symbol) {
				in.Op, in.Ops[1] = isa.G_CONSTANT, mir.Imm(int64(f.IR.LDSAddress(g))+int64(symbol.Offset()))
				f.ABI.LDSSize = max(f.ABI.LDSSize, int(f.IR.LDSSize))
				return
			}
		}
	}
	diag.Fail(in.Pos, "the IR module does not define this variable")
}

func (e *expander) input(key string, t mir.Type) mir.Reg {
	f := e.F
	if key == "implicitArgPtr" && f.ABI.IsKernel() {
		return e.Value(isa.G_PTR_ADD, t, e.input("kernargSegmentPtr", t), e.Constant(mir.S64, int64(f.ABI.ImplicitOffset)))
	}
	from, mask := text.Input(f, key)
	value := f.NewValue(t)
	switch axis, isWorkgroup := strings.CutPrefix(key, "workGroupID"); {
	case isWorkgroup && f.Target.Has(target.ArchitectedSGPRs):
		id := architectedIDs[axis[0]-'X']
		e.Machine(isa.S_MOV_B32, mir.Def(value), mir.Use(mir.Physical(mir.FirstTTMP+id.ttmp, 1)))
		mask = id.mask
	case from == 0 && f.ABI.IsKernel() && (key == "workItemIDY" || key == "workItemIDZ"):
		return e.Constant(t, 0) // llc leaves out an id that the workgroup's size makes zero
	case from == 0:
		diag.Fail(e.Pos, "the function's machineFunctionInfo names no register for %s", key)
	default:
		entry := f.At(f.Blocks[0], f.Blocks[0].First)
		entry.Copy(value, mir.Use(from))
		f.Blocks[0].LiveIns = append(f.Blocks[0].LiveIns, from)
	}
	if mask == 0 {
		return value
	}
	shift := bits.TrailingZeros32(mask)
	return e.Value(isa.G_AND, t, e.Value(isa.G_LSHR, t, value, e.Constant(mir.S32, int64(shift))), e.Constant(t, int64(mask>>shift)))
}

var architectedIDs = [...]struct {
	ttmp mir.Unit
	mask uint32
}{{9, 0}, {7, 0xffff}, {7, 0xffff << 16}}
