package emu

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

// notEmulated holds the starts of the opcodes that docs/emulator.md lists as such.
var notEmulated = strings.Fields("ds_add_gs ds_sub_gs ds_bvh ds_gws ds_ordered ds_read_b96_tr global_atomic_ordered" +
	" s_get_barrier_state s_get_waveid s_sendmsg_rtn s_sendmsghalt")

// Every instruction of the table must be known to the emulator. Run with operands and modifiers of
// every sort, it must work or fault, and never panic.
func TestEveryInstruction(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, cpu := range []string{"gfx600", "gfx803", "gfx908", "gfx950", "gfx1030", "gfx1150", "gfx1200"} {
		chip, _ := target.New("", cpu, "")
		table := isa.Mnemonics(chip)
		mnemonics := slices.DeleteFunc(slices.Sorted(maps.Keys(table)), func(m string) bool {
			return strings.HasPrefix(m, "exp") || table[m][0].Stem(chip) != m
		})
		m, _ := runSnippet(t, cpu, "s_endpgm\nv_mov_b32 v255, a63\n"+strings.Join(mnemonics, "\n"), Options{Steps: 1 << 60})
		for i, mnemonic := range mnemonics {
			source := m.program.Insts[i+2]
			if source.Problem != nil {
				continue
			}
			for range 8 {
				forms := table[mnemonic]
				source.Operands, source.Modifiers = randomArguments(random, forms[random.IntN(len(forms))].Desc(), chip)
				failure := runAlone(t, m, &source)
				if failure != nil && strings.HasSuffix(failure.Text, "this instruction is not emulated") && source.Modifiers == nil &&
					!slices.ContainsFunc(notEmulated, func(start string) bool { return strings.HasPrefix(source.Opcode, start) }) {
					t.Errorf("%s: %s", cpu, failure)
					break
				}
			}
		}
	}
}

func runAlone(t *testing.T, m *Machine, source *asm.Inst) *diag.Message {
	defer func() {
		if r := recover(); r != nil {
			t.Errorf("%s %+v %v: %v", source.Mnemonic, source.Operands, source.Modifiers, r)
		}
	}()
	return diag.Catch(func() {
		w := m.group.waves[0]
		w.current = m.decode(source)
		w.setPair(asm.Exec, m.allLanes)
		if w.current.is(relative) {
			w.current = w.indexed(w.current)
		}
		w.current.run(w, w.current)
	})
}

var modifierPool = []asm.Modifier{
	{Name: "op_sel", Text: "1,1,1,1"}, {Name: "op_sel", Text: "1"}, {Name: "op_sel_hi", Text: "0,1,1"}, {Name: "neg_lo", Text: "1,1,1"},
	{Name: "clamp"}, {Name: "mul", Text: "4"}, {Name: "row_shr", Text: "99"}, {Name: "src0_sel", Text: "BYTE_3"},
	{Name: "offset", Text: "-7"}, {Name: "offen"}, {Name: "idxen"}, {Name: "glc"}, {Name: "lds"}, {Name: "byte_sel", Text: "7"},
	{Name: "cbsz", Text: "-1"}, {Name: "abid", Text: "15"}, {Name: "blgp", Text: "7"}, {Name: "index_key", Text: "3"},
	{Name: "format", Text: "127"}, {Name: "hwreg", Text: "1, 31, 32"},
}

// randomArguments mostly follows the table's shape for an instruction, so that it gets as far as running.
func randomArguments(random *rand.Rand, desc *isa.Desc, chip *target.Target) (operands []asm.Operand, modifiers []asm.Modifier) {
	for _, role := range desc.Syntax {
		shape := isa.Operand{Files: isa.LaneMask}
		if at := desc.Index(role); at >= 0 {
			shape = desc.Operands[at]
		}
		o := asm.Operand{Kind: asm.Register, Count: uint8(max(shape.Width(chip), 1)), Value: -int64(random.IntN(3))}
		if shape.Files&(isa.VGPR|isa.AGPR) != 0 {
			o.Reg = asm.A0 - asm.Reg(o.Count)
		}
		switch odd := random.IntN(24); {
		case odd < 2, shape.Files&isa.Registers == 0:
			o.Kind = asm.Integer
		case odd == 2:
			o.Kind = asm.Off
		case odd == 3:
			o.Reg, o.Count = asm.Null, 1
		case odd == 4:
			o.Reg, o.Count, o.High = asm.A0-1, 1, true
		case odd == 5:
			o.Reg = 0
		}
		operands = append(operands, o)
	}
	for random.IntN(2) == 0 {
		modifiers = append(modifiers, modifierPool[random.IntN(len(modifierPool))])
	}
	return operands, modifiers
}
