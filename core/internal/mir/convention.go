package mir

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

// ChainResource is where a chain function finds the buffer resource of the stack.
const ChainResource = ScratchResource + 48

// StackAlign is the alignment, in bytes of one lane, that the stack pointer has at a call.
const StackAlign = 16

// CallerSaved returns the registers that a function of some convention need not preserve.
func (f *Func) CallerSaved(cc ir.CallConv) UnitSet {
	// From 40 on, registers alternate by eights, so that every budget has some of both kinds.
	const stripes = 0x00ff00ff00ff00ff
	set := UnitSet{FirstVGPR / 64: stripes | (1<<40 - 1), stripes, stripes, stripes, FirstAGPR / 64: 1<<32 - 1}
	if f.Target.Has(target.AGPRs) && !f.Target.Has(target.GFX90AInsts) {
		set.Add(Physical(FirstAGPR, 128))
		set.Add(Physical(FirstAGPR+128, 128))
	}
	set.Add(VCC)
	if cc.IsChain() {
		set.Add(SGPRs(0, int(UnitVCC)))
		clear(set[FirstVGPR/64 : FirstAGPR/64])
		if set.Add(VGPRs(0, 8)); cc == ir.AMDGPUCSChain {
			set.Add(VGPRs(8, 248))
		}
		return set
	}
	set.Add(SGPRs(0, 4))
	set.Add(ReturnAddress)
	if cc.IsGfx() {
		set.Add(SGPRs(34, 30))
		return set
	}
	set.Add(SGPRs(4, 26))
	for first := 40; first < 96; first += 16 {
		set.Add(SGPRs(first, 8))
	}
	return set
}

// CallClobbers returns the registers that a call may change: those that the callee is known to, or
// else all that its convention allows.
func (f *Func) CallClobbers(call *Instr) UnitSet {
	cc := ir.CCC
	for _, o := range call.Ops {
		switch {
		case o.Kind == KindClobbers && strings.HasPrefix(f.NameOf(o), "csr_amdgpu_si_gfx"):
			cc = ir.AMDGPUGfx
		case o.Kind == KindSymbol && f.Callee != nil:
			if usage := f.Callee(f.NameOf(o)); usage != nil {
				return usage.Clobbers
			}
		}
	}
	return f.CallerSaved(cc)
}

// Spare lists the registers that allocation kept from all values. They are the last of their budget,
// and frame lowering renames those that are used to the first that are free.
type Spare struct {
	// Mask is as wide as EXEC. Mask and Scalar hold nothing from one instruction of the input to the next.
	Mask, Scalar Reg
	// Base holds the incoming stack pointer of a function that realigns its frame.
	Base Reg
	// Resource is the buffer resource of the stack.
	Resource Reg
	// WholeWave is a run of VGPRs for code that runs in lanes that are switched off.
	WholeWave Reg
	// Vectors are temporaries of parallel copies.
	Vectors []Reg
	// Lanes are VGPRs whose lanes hold SGPRs, whatever EXEC is. The first LanesUsed lanes hold spills.
	Lanes     []Reg
	LanesUsed int
}

var scratchOps = [2][4]isa.Op{
	{isa.SCRATCH_LOAD_DWORD_SADDR, isa.SCRATCH_LOAD_DWORDX2_SADDR, isa.SCRATCH_LOAD_DWORDX3_SADDR, isa.SCRATCH_LOAD_DWORDX4_SADDR},
	{isa.SCRATCH_STORE_DWORD_SADDR, isa.SCRATCH_STORE_DWORDX2_SADDR, isa.SCRATCH_STORE_DWORDX3_SADDR, isa.SCRATCH_STORE_DWORDX4_SADDR},
}

// StackAccess inserts a load of a definition, or a store of a use, at a frame operand. It takes one
// physical register, or up to four where the stack is reached by scratch instructions.
func (b *Builder) StackAccess(data, address Operand) *Instr {
	f, dwords := b.F, data.Reg.Dwords()
	direction, flags, buffer := 1, MemStore, isa.BUFFER_STORE_DWORD_OFFEN
	if data.IsDef() {
		direction, flags, buffer = 0, MemLoad, isa.BUFFER_LOAD_DWORD_OFFEN
	}
	var in *Instr
	if f.Target.Has(target.FlatScratch) {
		in = b.Machine(scratchOps[direction][dwords-1], data, address)
	} else {
		in = b.Machine(buffer, data, address, Use(f.Spare.Resource), Imm(0))
	}
	in.Mem = f.NewMem(Mem{Size: 4 * uint32(dwords), Align: 4, Flags: flags, Space: target.PrivateSpace,
		ObjectKind: StackObject, Object: uint32(address.Index())})
	return in
}
