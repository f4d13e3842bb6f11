package intrinsic

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// direct is an intrinsic that is one instruction. Rows with the same name are alternatives: the first
// that the target has, and whose operands have the sizes of the call's, is used.
type direct struct {
	name string
	op   isa.Op
	// args has a letter for each argument. These are registers:
	//
	//	0 1 2  a source          i  source 2, from a narrower integer
	//	o      the earlier value of the result     v d  an address, and data
	//	A E    the scales of matrices A and B      M    the value of M0
	//
	// These are constants:
	//
	//	c  clamp                 n N    source 0 or 1 is signed
	//	w q h  op_sel of source 0, 1 or 2          W    op_sel of the result
	//	b B    a byte of source 0 or of the result, as two bits of op_sel
	//	s S T  a byte as byte_sel or by SDWA, and a word by SDWA
	//	x y    the byte of A's or B's scale        z a g  cbsz, abid and blgp
	//	f u    fi and bound_ctrl                   C R K  a DPP control, row mask and bank mask
	//	8      a DPP8 selector   t  a truth table  m O    the instruction's constant, and its offset
	//	-      ignored
	args string
}

const (
	registerLetters = "012iovdAE"
	fieldLetters    = "csSzagfuCRK8tO"
)

var (
	registerRoles = [...]isa.Role{isa.Src0, isa.Src1, isa.Src2, isa.Src2, isa.VDstIn, isa.VAddr, isa.VData, isa.ScaleA, isa.ScaleB}
	fields        = [...]struct {
		role isa.Role
		bits uint8
	}{
		{isa.Clamp, 1}, {isa.ByteSel, 2}, {isa.Src0Sel, 2}, {isa.CBSZ, 3}, {isa.ABID, 4}, {isa.BLGP, 3}, {isa.FetchInactive, 1},
		{isa.BoundCtrl, 1}, {isa.DPPCtrl, 9}, {isa.RowMask, 4}, {isa.BankMask, 4}, {isa.DPP8Sel, 24}, {isa.BitOp, 8}, {isa.Offset, 16},
	}
)

// slotOf returns the position of the operand that takes a register argument, or -1 for any other argument.
func slotOf(op isa.Op, letter byte) int {
	k := strings.IndexByte(registerLetters, letter)
	switch {
	case k < 0:
		return -1
	case letter == 'o' && op.Index(isa.VDstIn) < 0:
		return op.Index(isa.Old)
	}
	return op.Index(registerRoles[k])
}

func holds(slot isa.Operand, t mir.Type) bool {
	switch {
	case slot.Files&isa.LaneMask != 0:
		return t == mir.S1
	case slot.Type == isa.F16 || slot.Type == isa.BF16:
		return t == mir.S16
	}
	return t.Bits() == 32*int(slot.Dwords) || slot.Type == isa.I16 && t == mir.S16
}

// fits reports whether a row suits the call's types, on some processor.
func (c *call) fits(op isa.Op, args string) bool {
	d := op.Desc()
	otherWave := isa.Wave64Only
	if c.F.Target.WaveSize == 64 {
		otherWave = isa.Wave32Only
	}
	if len(args) != len(c.args) || len(c.results) != int(d.NumDefs) || d.Has(otherWave) {
		return false
	}
	for i, result := range c.results {
		if !holds(d.Operands[i], c.Type(result.Reg)) {
			return false
		}
	}
	for i := range args {
		if at := slotOf(op, args[i]); at >= 0 && args[i] != 'i' && !holds(d.Operands[at], c.Type(c.arg(i))) {
			return false
		}
	}
	return true
}

// choose returns the row for the call, or nil if none has its name.
func (c *call) choose(rows []direct) *direct {
	var named, fitting target.Set
	for i := range rows {
		row := &rows[i]
		if row.name != c.name {
			continue
		}
		op := row.op.For(c.F.Target)
		if named |= op.Targets(); c.fits(op, row.args) {
			if op.On(c.F.Target) {
				return row
			}
			fitting |= op.Targets()
		}
	}
	if named != 0 {
		c.requireOneOf(named)
		c.requireOneOf(fitting)
	}
	return nil
}

// fromRows lowers the call if a row has its name.
func (c *call) fromRows(rows []direct) bool {
	row := c.choose(rows)
	if row != nil {
		c.finishWith(c.build(row.op, row.args, c.arg))
	}
	return row != nil
}

// finishWith replaces the call by an instruction that has the same results.
func (c *call) finishWith(in *mir.Instr) {
	c.Visit(in)
	var results [2]mir.Reg
	for i := range c.results {
		results[i] = c.Resolve(in.Reg(i))
	}
	c.finish(results[:len(c.results)]...)
}

// build makes the instruction of a row, given the register of each argument. The caller visits it.
func (c *call) build(op isa.Op, args string, register func(i int) mir.Reg) *mir.Instr {
	op = op.For(c.F.Target)
	d := op.Desc()
	var bySlot, operands [16]mir.Operand
	var m0 mir.Reg
	for i := range args {
		switch at := slotOf(op, args[i]); {
		case args[i] == 'i':
			bySlot[at] = mir.Use(c.Resize(isa.G_ANYEXT, mir.S32, c.integer(i)))
		case at >= 0:
			bySlot[at] = mir.Use(register(i))
		case args[i] == 'm':
			bySlot[d.Index(isa.Imm)] = mir.Imm(c.imm(i) & 0xffff)
		case args[i] == 'M':
			m0 = c.argAs(i, mir.S32)
		}
	}
	n := 0
	for at, slot := range d.Operands {
		switch {
		case at < int(d.NumDefs):
			bySlot[at] = c.def(c.slotType(slot, at))
		case slot.Role == isa.Old && bySlot[at].Reg == 0:
			bySlot[at] = mir.Use(c.Undef(mir.S32))
		case slot.Files == isa.Field && slot.Role != isa.Imm:
			continue
		}
		operands[n], n = bySlot[at], n+1
	}
	if m0 != 0 {
		c.setM0(m0)
	}
	in := c.machine(op, operands[:n]...)
	for i := range args {
		if slotOf(op, args[i]) < 0 && !strings.Contains("mM-", args[i:i+1]) {
			setField(in, args[i], c.imm(i))
		}
	}
	if d.Has(isa.MayLoad|isa.MayStore) && d.Bytes != 0 {
		in.Mem = c.accessOf(d.Traits, int(d.Bytes))
	}
	return in
}

// slotType returns the type of the call's result, or s32 if the instruction makes one dword of it.
func (c *call) slotType(slot isa.Operand, result int) mir.Type {
	if t := c.Type(c.results[result].Reg); holds(slot, t) {
		return t
	}
	return mir.S32
}

func setField(in *mir.Instr, letter byte, v int64) {
	if k := strings.IndexByte(fieldLetters, letter); k >= 0 {
		in.Set(fields[k].role, v&(1<<fields[k].bits-1))
		return
	}
	modify := func(role isa.Role, bit int64, modifier int64) {
		in.Operand(role).Imm |= v >> bit & 1 * modifier
	}
	switch letter {
	case 'T':
		in.Set(isa.Src0Sel, isa.SelWord0+v&1)
	case 'n':
		modify(isa.Src0Mods, 0, isa.ModNeg)
	case 'N':
		modify(isa.Src1Mods, 0, isa.ModNeg)
	case 'w':
		modify(isa.Src0Mods, 0, isa.ModOpSel)
	case 'q':
		modify(isa.Src1Mods, 0, isa.ModOpSel)
	case 'h':
		modify(isa.Src2Mods, 0, isa.ModOpSel)
	case 'W':
		modify(isa.Src0Mods, 0, isa.ModDstOpSel)
	case 'b':
		modify(isa.Src0Mods, 0, isa.ModOpSel)
		modify(isa.Src1Mods, 1, isa.ModOpSel)
	case 'B':
		modify(isa.Src2Mods, 0, isa.ModOpSel)
		modify(isa.Src0Mods, 1, isa.ModDstOpSel)
	case 'x', 'y':
		role := isa.Src0Mods + isa.Role(letter-'x')
		modify(role, 0, isa.ModOpSel)
		modify(role, 1, isa.ModOpSelHi)
	}
}

// accessOf describes the memory that the call's first pointer reaches, or returns nil if it has none.
func (c *call) accessOf(traits isa.Traits, size int) *mir.Mem {
	if c.in.Mem == nil {
		return nil
	}
	m := c.F.NewMem(*c.in.Mem)
	m.Size, m.Align = uint32(size), max(m.Align, 1)
	if traits&isa.MayLoad != 0 {
		m.Flags |= mir.MemLoad
	}
	if traits&isa.MayStore != 0 {
		m.Flags |= mir.MemStore
	}
	return m
}

// expansion is an intrinsic that takes code to lower.
type expansion struct {
	name  string
	lower func(*call)
	// needs is an instruction that the target must have, or 0.
	needs isa.Op
}

func (c *call) fromExpansions(rows []expansion) bool {
	for i := range rows {
		if row := &rows[i]; row.name == c.name {
			if row.needs != 0 {
				c.require(row.needs)
			}
			row.lower(c)
			return true
		}
	}
	return false
}
