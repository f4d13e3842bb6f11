package conform

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// synonyms are LLVM's generic opcodes that one of gfxc's can stand for, with the same operands.
var synonyms = [...]struct {
	name     string
	op       isa.Op
	operands int
}{
	{"G_FRINT", isa.G_INTRINSIC_ROUNDEVEN, 2}, {"G_FNEARBYINT", isa.G_INTRINSIC_ROUNDEVEN, 2},
	{"G_STRICT_FADD", isa.G_FADD, 3}, {"G_STRICT_FSUB", isa.G_FSUB, 3}, {"G_STRICT_FMUL", isa.G_FMUL, 3},
	{"G_STRICT_FDIV", isa.G_FDIV, 3}, {"G_STRICT_FMA", isa.G_FMA, 4}, {"G_STRICT_FLDEXP", isa.G_FLDEXP, 3},
	{"G_STRICT_FSQRT", isa.G_FSQRT, 2},
	{"G_ASSERT_ALIGN", isa.COPY, 2}, {"G_CONSTANT_FOLD_BARRIER", isa.COPY, 2},
	{"G_AMDGPU_S_MUL_U64_U32", isa.G_MUL, 3}, {"G_AMDGPU_S_MUL_I64_I32", isa.G_MUL, 3},
	{"G_AMDGPU_RCP_IFLAG", isa.V_RCP_IFLAG_F32_e64, 2}, {"G_AMDGPU_CVT_PK_I16_I32", isa.V_CVT_PK_I16_I32_e64, 3},
	{"G_AMDGPU_CVT_F32_UBYTE0", isa.V_CVT_F32_UBYTE0_e64, 2}, {"G_AMDGPU_CVT_F32_UBYTE1", isa.V_CVT_F32_UBYTE1_e64, 2},
	{"G_AMDGPU_CVT_F32_UBYTE2", isa.V_CVT_F32_UBYTE2_e64, 2}, {"G_AMDGPU_CVT_F32_UBYTE3", isa.V_CVT_F32_UBYTE3_e64, 2},
	{"G_AMDGPU_FMIN_LEGACY", isa.V_MIN_LEGACY_F32_e64, 3}, {"G_AMDGPU_FMAX_LEGACY", isa.V_MAX_LEGACY_F32_e64, 3},
}

// expander writes out one of LLVM's generic instructions in gfxc's.
type expander struct {
	mir.Builder
	in *mir.Instr
}

// expansions give the operands that each opcode has, with r for a typed register and - for any other.
var expansions = [...]struct {
	names, operands string
	expand          func(*expander)
}{
	{"G_SHUFFLE_VECTOR", "rrr-", (*expander).shuffle},
	{"G_EXTRACT", "rr-", (*expander).extract},
	{"G_ROTL G_ROTR", "rrr", (*expander).rotate},
	{"G_AMDGPU_SMED3 G_AMDGPU_UMED3", "rrrr", (*expander).median},
	{"G_AMDGPU_FMED3", "rrrr", (*expander).floatMedian},
	{"G_AMDGPU_CLAMP", "rr", (*expander).clamp},
	{"G_AMDGPU_WAVE_ADDRESS", "r-", (*expander).waveAddress},
	{"G_ATOMIC_CMPXCHG_WITH_SUCCESS", "rrrrr", (*expander).exchangeWithSuccess},
	{"G_AMDGPU_ATOMIC_CMPXCHG", "rrr", (*expander).packedExchange},
	{"G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE G_MEMSET", "rrr", (*expander).block},
}

// expandGeneric reports whether it knew the opcode.
func expandGeneric(f *mir.Func, in *mir.Instr, name string) bool {
	e := expander{f.Before(in), in}
	for _, row := range synonyms {
		if row.name != name || !e.hasOperands(strings.Repeat("r", row.operands)) {
			continue
		}
		if in.Op, in.Ops = row.op, in.Ops[:row.operands]; row.op.IsMachine() {
			replace(f, in, e.Machine(row.op, in.Ops...))
		}
		return true
	}
	for _, row := range expansions {
		if slices.Contains(strings.Fields(row.names), name) && e.hasOperands(row.operands) {
			row.expand(&e)
			in.Remove()
			return true
		}
	}
	known := e.resourceAccess(name)
	if known {
		in.Remove()
	}
	return known
}

func (e *expander) hasOperands(shape string) bool {
	for i := range shape {
		if i >= len(e.in.Ops) || shape[i] == 'r' && (!e.in.Reg(i).IsVirtual() || e.typeOf(i) == 0) {
			return false
		}
	}
	return true
}

func (e *expander) typeOf(i int) mir.Type { return e.F.TypeOf(e.in.Reg(i)) }
func (e *expander) name() string          { return e.F.Strings[e.in.Aux] }
func (e *expander) result(r mir.Reg)      { e.Copy(e.in.Dst(), mir.Use(r)) }

func (e *expander) elements(r mir.Reg) []mir.Reg { return e.Parts(nil, e.F.TypeOf(r).Elem(), r) }

// build defines the result from its elements.
func (e *expander) build(elements []mir.Reg) {
	if len(elements) != e.typeOf(0).Lanes() {
		diag.Fail(e.Pos, "the operands of %s do not suit its result", e.name())
	}
	if len(elements) == 1 {
		e.result(elements[0])
		return
	}
	e.result(e.Value(isa.G_BUILD_VECTOR, e.typeOf(0), elements...))
}

func (e *expander) shuffle() {
	sources := append(e.elements(e.in.Reg(1)), e.elements(e.in.Reg(2))...)
	var mask string
	if e.in.Ops[3].Kind == mir.KindText {
		mask = strings.TrimSuffix(strings.TrimPrefix(e.F.NameOf(e.in.Ops[3]), "shufflemask("), ")")
	}
	var chosen []mir.Reg
	for word := range strings.SplitSeq(mask, ",") {
		if i, err := strconv.ParseUint(strings.TrimSpace(word), 10, 31); err == nil && int(i) < len(sources) {
			chosen = append(chosen, sources[i])
		} else {
			chosen = append(chosen, e.Value(isa.G_IMPLICIT_DEF, e.typeOf(0).Elem()))
		}
	}
	e.build(chosen)
}

func (e *expander) extract() {
	whole, part := mir.Scalar(min(e.typeOf(1).Bits(), mir.MaxBits)), e.typeOf(0)
	bits := e.Value(isa.G_LSHR, whole, e.Reinterpret(whole, e.in.Reg(1)), e.Constant(mir.S32, e.in.Ops[2].Imm))
	e.result(e.Reinterpret(part, e.Value(isa.G_TRUNC, mir.Scalar(part.Bits()), bits)))
}

func (e *expander) rotate() {
	op := isa.G_FSHL
	if e.name() == "G_ROTR" {
		op = isa.G_FSHR
	}
	e.result(e.Value(op, e.typeOf(0), e.in.Reg(1), e.in.Reg(1), e.in.Reg(2)))
}

func (e *expander) median() {
	least, most := isa.G_SMIN, isa.G_SMAX
	if e.name() == "G_AMDGPU_UMED3" {
		least, most = isa.G_UMIN, isa.G_UMAX
	}
	t, a, b := e.typeOf(0), e.in.Reg(1), e.in.Reg(2)
	e.result(e.Value(most, t, e.Value(least, t, a, b), e.Value(least, t, e.Value(most, t, a, b), e.in.Reg(3))))
}

func (e *expander) floatMedian() {
	name := mir.Indexed(mir.KindIntrinsic, e.F.Intern("amdgcn.fmed3"), 0)
	e.Emit(isa.G_INTRINSIC, e.in.Ops[0], name, e.in.Ops[1], e.in.Ops[2], e.in.Ops[3])
}

func (e *expander) clamp() {
	op := isa.V_MAX_F32_e64
	switch e.typeOf(0) {
	case mir.S16:
		op = isa.V_MAX_F16_e64
	case mir.V2S16:
		op = isa.V_PK_MAX_F16
	case mir.S64:
		op = isa.V_MAX_F64_e64
	}
	e.Machine(op, e.in.Ops[0], e.in.Ops[1], e.in.Ops[1]).Set(isa.Clamp, 1)
}

// waveAddress turns the stack pointer, which counts the bytes of a whole wave, into a lane's address.
func (e *expander) waveAddress() {
	pointer := e.Value(isa.COPY, mir.S32, mir.StackPointer)
	if !e.F.Target.Has(target.FlatScratch) {
		pointer = e.Value(isa.G_UDIV, mir.S32, pointer, e.Constant(mir.S32, int64(e.F.Target.WaveSize)))
	}
	e.result(e.Reinterpret(e.typeOf(0), pointer))
}

func (e *expander) exchangeWithSuccess() {
	ops := e.in.Ops
	e.Emit(isa.G_ATOMIC_CMPXCHG, ops[0], ops[2], ops[3], ops[4]).Mem = e.mem()
	e.Emit(isa.G_ICMP, ops[1], mir.Pred(mir.EQ), mir.Use(ops[0].Reg), ops[3])
}

// packedExchange has the new value and then the expected one in a vector.
func (e *expander) packedExchange() {
	values := e.elements(e.in.Reg(2))
	e.Emit(isa.G_ATOMIC_CMPXCHG, e.in.Ops[0], e.in.Ops[1], mir.Use(values[len(values)-1]), mir.Use(values[0])).Mem = e.mem()
}

func (e *expander) mem() *mir.Mem {
	if e.in.Mem == nil {
		diag.Fail(e.Pos, "%s needs a memory operand", e.name())
	}
	return e.in.Mem
}

// block copies or fills memory piece by piece, all loads first. llc has made loops of the longer cases.
func (e *expander) block() {
	const longest = 1024
	length := e.F.DefOf(e.in.Reg(2))
	for length != nil && (length.Op == isa.G_TRUNC || length.Op == isa.G_ZEXT) {
		length = e.F.DefOf(length.Reg(1))
	}
	if !length.Is(isa.G_CONSTANT) || uint64(length.Ops[1].Imm) > longest {
		diag.Fail(e.Pos, "in MIR, %s needs a constant length within the limit of %d bytes", e.name(), longest)
	}
	unit := int64(min(e.mem().Align, 4))
	for length.Ops[1].Imm%unit != 0 {
		unit /= 2
	}
	t := mir.Scalar(int(8 * unit))
	var pieces []mir.Reg
	for offset := int64(0); offset < length.Ops[1].Imm; offset += unit {
		piece := e.in.Reg(1)
		if e.name() != "G_MEMSET" {
			piece = e.F.NewValue(t)
			e.access(isa.G_LOAD, mir.Def(piece), e.in.Reg(1), offset, mir.MemLoad)
		} else if unit > 1 {
			piece = e.Value(isa.G_MUL, t, e.Value(isa.G_ZEXT, t, piece), e.Constant(t, 0x01010101))
		}
		pieces = append(pieces, piece)
	}
	for i, piece := range pieces {
		e.access(isa.G_STORE, mir.Use(piece), e.in.Reg(0), int64(i)*unit, mir.MemStore)
	}
}

func (e *expander) access(op isa.Op, data mir.Operand, base mir.Reg, offset int64, direction mir.MemFlags) {
	pointer, size := e.F.TypeOf(base), uint32(e.F.TypeOf(data.Reg).Bits()/8)
	address := e.Value(isa.G_PTR_ADD, pointer, base, e.Constant(mir.Scalar(min(pointer.Bits(), 64)), offset))
	e.Emit(op, data, mir.Use(address)).Mem = e.F.NewMem(mir.Mem{
		Size: size, Align: size, Space: uint8(pointer.Space()), Flags: direction | e.in.Mem.Flags&mir.MemVolatile,
	})
}
