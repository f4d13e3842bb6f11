package emu

import (
	"fmt"
	"math"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/emu/fp"
	"github.com/gfxc/gfxc/core/internal/target"
)

// class is the set of kinds that an instruction belongs to.
type class uint32

const (
	salu    class = 1 << iota // scalar arithmetic
	control                   // branches, waits and the like, which have no registers in their encoding
	smem
	valu
	vmem // buffer, global, scratch and flat
	lds
	export

	idle // waits, no-ops and hints
	branch
	call // any transfer through a register
	setsMode
	getsMode
	message
	relative // names a register relative to M0
	trans
	slow // 64-bit floats and full 32-bit multiplication
	dot
	dpp
	permlane
	laneAccess // v_readlane, v_readfirstlane and v_writelane
	cmpx
	divFMA
	partialResult // writes bits other than the low ones of its destination
	accRead
	accWrite
	mfma
	wmma
	flat        // flat instructions proper, which may reach any memory
	addressesM0 // takes an LDS address from M0
	vectorNop
)

// role is the set of ways in which an instruction touches some registers.
type role uint16

const (
	readsScalar  role = 1 << iota
	readsMask         // a carry or a condition, one bit for each lane
	readsImplied      // EXEC or M0, without naming it
	readsBase         // M0, as the base of an index or an address
	readsVector
	writesScalar
	writesVector
	selectsLane
	readsAddend   // the accumulator of a dot product or a matrix instruction
	readsData     // what a store or an export sends
	readsWideData // more than 64 bits of it, which are read late
	hardwareRegister

	reads  = readsScalar | readsMask | readsImplied | readsBase | readsVector | readsAddend
	writes = writesScalar | writesVector
)

// use is a range of registers that an instruction touches.
type use struct {
	reg   asm.Reg
	count uint8
	role  role
}

func (u use) end() asm.Reg { return u.reg + asm.Reg(u.count) }

func (u use) overlaps(other use) bool { return u.reg < other.end() && other.reg < u.end() }

func (u use) String() string { return u.reg.Name(int(u.count)) }

// operand is a decoded source: count registers, or a constant if count is 0.
type operand struct {
	reg      asm.Reg
	count    uint8
	constant uint64
	// A field at bit shift is taken first, if it has a width. Then clear and flip make abs and neg.
	field       alu.Type
	shift       uint
	clear, flip uint64
}

func (o *operand) isVector() bool { return o.count != 0 && o.reg.IsVector() }

func (o *operand) modify(x uint64) uint64 {
	return o.field.Extend(x>>o.shift)&^o.clear ^ o.flip
}

func (o *operand) selectField(shift, width uint) { o.shift, o.field.Bits = shift, width }

// destination takes a result of width bits, extended as field says and put at bit shift. The bits
// in keep are left as they were.
type destination struct {
	operand
	width uint
	keep  uint32
}

// insert makes the destination a field of its register.
func (d *destination) insert(shift, width uint) {
	d.selectField(shift, width)
	d.keep = ^uint32((1<<width - 1) << shift)
}

// inst is a decoded instruction.
type inst struct {
	*asm.Inst
	run    func(w *wave, in *inst)
	class  class
	uses   []use
	cycles int64
	steps  int64

	op      alu.Operation
	dst     destination
	src     [3]operand
	maskIn  operand
	maskOut operand
	// high holds the sources of the upper half of a packed operation.
	high *[3]operand
	dual *inst
	// immediate is a branch's target, a hardware register's description or the like.
	immediate int

	shuffle *shuffle
	access  *access
	wait    *wait
	matrix  *matrix
	scaled  *scaledConversion
	timing
}

func (in *inst) is(kinds class) bool { return in.class&kinds != 0 }

// decoder takes an instruction's operands in order.
type decoder struct {
	*inst
	m    *Machine
	rest []asm.Operand
}

func (m *Machine) decode(source *asm.Inst) *inst {
	if source.Problem != nil {
		diag.Fail(source.Problem.Pos, "%s: %s", source.Text, source.Problem.Text)
	}
	d := decoder{&inst{Inst: source}, m, source.Operands}
	d.uses = make([]use, 0, len(source.Operands)+1)
	switch family, name, _ := strings.Cut(source.Opcode, "_"); family {
	case "s":
		d.scalarInstruction(name)
	case "v":
		d.vectorInstruction(name)
	case "ds":
		d.ldsInstruction(name)
	case "flat", "global", "scratch", "buffer", "tbuffer":
		d.memoryInstruction(family, name)
	case "exp":
		d.exportInstruction()
	default:
		d.notEmulated()
	}
	if len(d.rest) > 0 {
		d.fail("too many operands")
	}
	if d.is(valu | vmem | lds | export) {
		d.touch(asm.Exec, d.maskDwords(), readsImplied)
	}
	d.cycles, d.steps = m.issueCycles(d.inst), stepsOf(d.inst)
	d.prepareHazards()
	return d.inst
}

func (d *decoder) fail(format string, args ...any) {
	diag.Fail(d.Pos, "%s: %s", d.Text, fmt.Sprintf(format, args...))
}

func (d *decoder) notEmulated() { d.fail("this instruction is not emulated") }

func (d *decoder) has(feature target.Feature) bool { return d.m.target.Has(feature) }

func (d *decoder) maskDwords() int { return d.m.lanes / 32 }

func (d *decoder) take() asm.Operand {
	if len(d.rest) == 0 {
		d.fail("too few operands")
	}
	next := d.rest[0]
	d.rest = d.rest[1:]
	return next
}

// number takes an operand that must be an integer.
func (d *decoder) number() int64 {
	o := d.take()
	if o.Kind != asm.Integer {
		d.fail("expected a number as an operand")
	}
	return o.Value
}

// touch records a use of registers, which the descriptor must have declared.
func (d *decoder) touch(reg asm.Reg, count int, role role) {
	u := use{reg, uint8(count), role}
	if problem := d.m.kernel.undeclared(u); problem != "" {
		d.fail("%s is beyond %s", u, problem)
	}
	d.uses = append(d.uses, u)
}

// registers decodes a register operand of a size, or of any size if dwords is 0. The role's scalar
// or vector form is chosen to fit the register's file.
func (d *decoder) registers(o asm.Operand, dwords int, role role) operand {
	if o.Kind != asm.Register {
		d.fail("expected a register as an operand")
	}
	switch {
	case o.Reg == asm.Null:
		return operand{}
	case o.Reg >= asm.SharedBase && o.Reg < asm.SCC && dwords == 2:
		o.Count = 2
	case dwords != 0 && int(o.Count) != dwords:
		d.fail("%s has %d registers where %d are needed, in waves of %d lanes", o.Reg.Name(int(o.Count)), o.Count, dwords, d.m.lanes)
	}
	if o.Reg.IsVector() {
		role &^= readsScalar | writesScalar
	} else {
		role &^= readsVector | writesVector
	}
	d.touch(o.Reg, int(o.Count), role)
	result := operand{reg: o.Reg, count: o.Count}
	if o.High {
		result.selectField(16, 16)
	}
	return result
}

// vectorRegisters takes an operand that must be in VGPRs or AGPRs.
func (d *decoder) vectorRegisters(dwords int, role role) operand {
	o := d.take()
	if o.Kind != asm.Register || !o.Reg.IsVector() {
		d.fail("expected a vector register as an operand")
	}
	return d.registers(o, dwords, role)
}

// scalarRegisters takes an operand that must be in scalar registers.
func (d *decoder) scalarRegisters(dwords int, role role) operand {
	o := d.take()
	if o.Kind != asm.Register || o.Reg.IsVector() {
		d.fail("expected a scalar register as an operand")
	}
	return d.registers(o, dwords, role)
}

func dwordsOf(bits uint) int { return int(bits+31) / 32 }

var (
	word       = alu.Type{Bits: 32}
	doubleWord = alu.Type{Bits: 64}
)

// source takes a register or a constant of a type, with its modifiers.
func (d *decoder) source(t alu.Type, role role) (result operand) {
	o := d.take()
	if o.Kind == asm.Register {
		result = d.registers(o, dwordsOf(t.Bits), role)
	} else {
		result.constant = d.constant(o, t)
	}
	sign := uint64(1) << ((t.Bits - 1) & 63)
	if o.Abs {
		result.clear = sign
	}
	if o.Neg {
		result.flip = sign
	}
	result.field.Signed = o.Sext
	return result
}

// scalarSource takes a source that is the same in every lane.
func (d *decoder) scalarSource(t alu.Type, role role) operand {
	result := d.source(t, role)
	if result.isVector() {
		d.fail("expected a scalar register or a constant in place of %s", result.reg.Name(int(result.count)))
	}
	return result
}

// constant returns the bits that the hardware supplies for an inline constant or a literal.
func (d *decoder) constant(o asm.Operand, t alu.Type) uint64 {
	switch {
	case o.Kind == asm.Off:
		d.fail("expected a register or a constant in place of off")
	case o.Kind == asm.Real:
		format := t.Float
		if t.Bits == 64 {
			format = fp.F64
		} else if format == nil || format.Bits() < 16 {
			format = fp.F32
		}
		return format.Encode(math.Float64frombits(uint64(o.Value)), fp.Nearest)
	case t.Bits != 64:
		return uint64(uint32(o.Value))
	case o.Value >= -16 && o.Value <= 64, o.Value < math.MinInt32, o.Value > math.MaxUint32:
		return uint64(o.Value)
	case t.Float != nil:
		return uint64(o.Value) << 32
	}
	// A literal has 32 bits, whatever sign it was written with.
	return alu.Type{Bits: 32, Signed: t.Signed}.Extend(uint64(o.Value))
}

// bitList reads a modifier such as op_sel:[0,1,0] into bits, the first item lowest.
func (d *decoder) bitList(name string, otherwise uint) (mask uint, length int) {
	items := d.List(name)
	if items == nil {
		return otherwise, 0
	}
	for i, item := range items {
		mask |= uint(d.Number(item)&1) << i
	}
	return mask, len(items)
}
