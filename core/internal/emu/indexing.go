package emu

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
)

// The operands that an index applies to, as s_set_gpr_idx_on numbers them.
const (
	indexesSource0     = 1
	indexesDestination = 8
)

// relativeMove makes a decoded move one of the movrel family, whose name says which side M0 indexes.
func (d *decoder) relativeMove(name string) {
	if d.immediate = indexesSource0; strings.HasPrefix(name, "movreld") {
		d.immediate = indexesDestination
	}
	d.class |= relative
	d.touch(asm.M0, 1, readsBase)
}

// indexMode reads the operand of s_set_gpr_idx_on.
func (d *decoder) indexMode() (mode int) {
	text, named := d.Modifier("gpr_idx")
	if !named {
		return int(d.number() & 15)
	}
	for bit, name := range [...]string{"SRC0", "SRC1", "SRC2", "DST"} {
		if strings.Contains(text, name) {
			mode |= 1 << bit
		}
	}
	return mode
}

func (w *wave) runIndexOn(in *inst) {
	w.mode |= modeIndexing
	w.s[asm.M0] = w.s[asm.M0]&^0xf0ff | uint32(in.immediate)<<12 | uint32(w.scalar(&in.src[0]))&0xff
}

func (w *wave) runIndexOff(*inst) { w.mode &^= modeIndexing }

// indexed returns a copy of an instruction that names the registers which M0 now selects.
func (w *wave) indexed(original *inst) *inst {
	index, which := w.s[asm.M0], uint32(original.immediate)
	if !original.is(relative) {
		index, which = index&0xff, index>>12
	}
	in := *original
	in.uses = slices.Clone(in.uses)
	for i, o := range [...]*operand{&in.src[0], &in.src[1], &in.src[2], &in.dst.operand} {
		if which>>i&1 == 0 || o.count == 0 || in.is(valu) && !o.isVector() {
			continue
		}
		role := reads
		if 1<<i == indexesDestination {
			role = writes
		}
		w.moveOperand(&in, o, role, index)
	}
	in.summarizeScalars()
	return &in
}

// moveOperand adds an index to an operand. Reading out of range is harmless, and gives the first
// register of the file; the IR calls such a result poison.
func (w *wave) moveOperand(in *inst, o *operand, role role, index uint32) {
	first, size := asm.Reg(0), asm.VCC
	if o.isVector() {
		first, size = o.reg&^255, 256
	}
	moved := use{o.reg + asm.Reg(min(index, 256)), o.count, role}
	if moved.end() > first+size || w.kernel.undeclared(moved) != "" {
		if role == writes {
			w.fail("an index of %d leads beyond the registers that the descriptor declares", index)
		}
		moved.reg = first
	}
	for i := range in.uses {
		if u := &in.uses[i]; u.reg == o.reg && u.role&role != 0 {
			u.reg = moved.reg
			break
		}
	}
	o.reg = moved.reg
}
