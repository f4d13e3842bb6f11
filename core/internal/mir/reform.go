package mir

import "github.com/gfxc/gfxc/core/internal/isa"

// Reform gives a machine instruction another opcode. Operands keep their roles, and new fields get their
// defaults. A carry that the new opcode puts in VCC is taken to be dead.
func (f *Func) Reform(in *Instr, op isa.Op) {
	var storage [20]Operand
	operands, was, d := storage[:0], in.Op.Desc(), op.Desc()
	for _, slot := range d.Operands {
		o := Imm(int64(slot.Default))
		if old := in.Operand(slot.Role); old != nil {
			o = *old
		}
		operands = append(operands, o)
	}
	operands = append(operands, in.Ops[len(was.Operands):]...)
	if d.ImplicitDefs&^was.ImplicitDefs&isa.VCC != 0 {
		operands = append(operands, Operand{Tag: Tag{Flags: FlagDef | FlagImplicit | FlagDead}, Reg: f.VCC()})
	}
	in.Op = op
	f.SetOps(in, operands...)
}
