package translate

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// stackSlot adds an object to the frame, and returns its address and a description of accesses to it.
func (p *Pass) stackSlot(object mir.FrameObject, flags mir.MemFlags) (mir.Reg, *mir.Mem) {
	operand := p.F.NewFrameObject(object)
	m := p.F.NewMem(mir.Mem{Align: object.Align, Flags: flags, Space: target.PrivateSpace})
	if object.Kind != mir.OutgoingArgument { // those of different calls overlap
		m.ObjectKind, m.Object = mir.StackObject, uint32(operand.Index())
	}
	return p.ValueOf(isa.G_FRAME_INDEX, pointerTo(target.PrivateSpace), operand), m
}

func (p *Pass) alloca(v ir.Value, in *ir.Inst, count ir.Value) {
	t, size := p.typeOf(in.Type), p.module.SizeOf(in.Elem)
	n, fixed := p.module.IntValue(count)
	if !fixed || in.Block != 0 {
		bytes := p.with(isa.G_MUL, p.resize(isa.G_ZEXT, 32, p.reg(count)), int64(size))
		// The lanes share one stack pointer, so each gets as much as the greediest asks for.
		largest := mir.Indexed(mir.KindIntrinsic, p.F.Intern("amdgcn.wave.reduce.umax"), 0)
		bytes = p.ValueOf(isa.G_INTRINSIC_CONVERGENT, mir.S32, largest, mir.Use(bytes), mir.Imm(0))
		p.F.Usage.DynamicStack = true
		p.define(v, p.ValueOf(isa.G_DYN_STACKALLOC, t, mir.Use(bytes), mir.Imm(int64(in.Align()))))
		return
	}
	if high, total := bits.Mul64(n, size); high != 0 || total > uint64(p.t.MaxScratch()) {
		diag.Fail(p.Pos, "this alloca is over the limit of %d bytes of scratch on %s", p.t.MaxScratch(), p.t.Name)
	}
	object := p.F.NewFrameObject(mir.FrameObject{Size: uint32(n * size), Align: uint32(max(4, in.Align()))})
	p.define(v, p.ValueOf(isa.G_FRAME_INDEX, t, object))
	p.values[v].place = place{mir.StackObject, uint32(object.Index()), v, 0}
}

func (p *Pass) stackPointer(results []mir.Reg, in *ir.Inst, args []ir.Value) []mir.Reg {
	p.F.Usage.DynamicStack = true
	if len(args) == 0 {
		p.require(in, args, "p")
		address := p.with(isa.G_UDIV, p.Value(isa.COPY, mir.S32, mir.StackPointer), p.stackScale())
		return append(results, p.cast(pointerTo(target.PrivateSpace), address))
	}
	if p.typeOf(p.fn.TypeOf(args[0])) != pointerTo(target.PrivateSpace) {
		p.wrongSignature(in)
	}
	p.Copy(mir.StackPointer, mir.Use(p.with(isa.G_MUL, p.cast(mir.S32, p.reg(args[0])), p.stackScale())))
	return results
}

// stackScale returns what the stack pointer counts for each byte of a lane. Through buffer instructions it counts the
// bytes of the whole wave.
func (p *Pass) stackScale() int64 {
	if p.t.Has(target.FlatScratch) {
		return 1
	}
	return int64(p.t.WaveSize)
}
