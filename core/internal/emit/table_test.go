package emit

import (
	"bytes"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/analysis/codesize"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// One processor for each set of instructions.
var distinctTargets = []string{"gfx600", "gfx700", "gfx803", "gfx810", "gfx900", "gfx904", "gfx906", "gfx908", "gfx90a",
	"gfx942", "gfx950", "gfx1010", "gfx1012", "gfx1013", "gfx1030", "gfx1100", "gfx1150", "gfx1200", "gfx1100:64", "gfx1200:64"}

// sample builds an instruction with plausible operands. With fields set, its modifiers are not the defaults.
func sample(f *mir.Func, op isa.Op, fields bool) *mir.Instr {
	d := op.Desc()
	var operands []mir.Operand
	for i, o := range d.Operands {
		width := o.Width(f.Target)
		if width == 0 && o.Files&isa.VGPR != 0 {
			width = imageWidth(f.Target, op, o.Role)
		}
		switch {
		case o.TiedTo() >= 0:
			operands = append(operands, mir.Use(operands[o.TiedTo()].Reg))
		case o.Files&isa.VGPR != 0:
			operands = append(operands, mir.Use(mir.VGPRs(32*(i%7), width)))
			if width == 1 {
				operands[i] = mir.Use(mir.VGPRs(2*i, 1))
			}
		case o.Files&isa.AGPR != 0:
			operands = append(operands, mir.Use(mir.Physical(mir.FirstAGPR+mir.Unit(32*i), width)))
		case o.Files&isa.LaneMask != 0:
			operands = append(operands, mir.Use(f.VCC()))
		case d.Has(isa.Hint) && o.Role == isa.Src0:
			operands = append(operands, mir.Use(mir.Null))
		case o.Files&isa.SGPR != 0:
			operands = append(operands, mir.Use(mir.SGPRs(16, width)))
		case o.Files == isa.Block:
			operands = append(operands, mir.Label(f.Blocks[0]))
		case o.Files == isa.Literal:
			operands = append(operands, mir.Imm(0x1234))
		default:
			operands = append(operands, mir.Imm(fieldValue(f.Target, op, o, fields)))
		}
	}
	b := f.AtEnd(f.Blocks[0])
	return b.Emit(op, operands...)
}

func imageWidth(t *target.Target, op isa.Op, role isa.Role) int {
	name := op.String() + "_"
	if role == isa.Dst2 {
		return 11 + bit(strings.Contains(name, "DUAL"))
	}
	if role != isa.VAddr {
		width := 1
		if strings.Contains(name, "GATHER") || strings.Contains(name, "MSAA") && t.Has(target.GFX11Insts) {
			width = 4
		} else if strings.Contains(name, "CMPSWAP") {
			width = 2
		}
		return width + bit(op.Form() == isa.FormTFE)
	}
	if op.Desc().Event == isa.RayEvent {
		return 11 + bit(strings.Contains(name, "64"))
	}
	width := 1 + 2*bit(strings.Contains(name, "MSAA"))
	for _, part := range []string{"_C_", "_O_", "_CL_", "_B_", "_L_", "_MIP_", "_D_", "_D_", "_CD_", "_CD_"} {
		width += bit(strings.Contains(name, part))
	}
	return width
}

func fieldValue(t *target.Target, op isa.Op, o isa.Operand, unusual bool) int64 {
	name, d := op.String(), op.Desc()
	formats := map[string]int64{"f8": 0, "f6": 2, "f4": 4}
	_, suffix, mixed := strings.Cut(name, "F8F6F4_")
	switch {
	case o.Role == isa.CBSZ && mixed:
		return formats[suffix[:2]]
	case o.Role == isa.BLGP && mixed:
		return formats[suffix[3:5]]
	case o.Role == isa.DPPCtrl && (d.Operands[0].Dwords == 2 || d.Has(isa.Double)):
		return 0x151
	case o.Role == isa.DMask:
		return 1 + 2*int64(bit(strings.Contains(name, "CMPSWAP")))
	case o.Role == isa.Dim:
		return 6 * int64(bit(strings.Contains(name, "MSAA")))
	case o.Role == isa.TFE:
		return int64(bit(op.Form() == isa.FormTFE))
	case o.Role == isa.Offset && op.Form() == isa.FormImmCI:
		return 0x1234
	case o.Role == isa.Enable:
		return 15
	case !unusual:
	case o.Role == isa.Offset && (d.Encoding != isa.FLAT || t.FlatOffsets().Max > 0), o.Role == isa.Offset1:
		return 4
	case o.Role == isa.Src0Mods && d.Index(isa.OpSel) >= 0 && !d.Has(isa.Dot|isa.WMMA) && d.Encoding != isa.VINTERP:
		return isa.ModOpSel * int64(bit(op.Form() != isa.FormE64DPP))
	case o.Role == isa.Src0Mods && d.Operands[d.Index(isa.Src0)].Type == isa.F32 && !strings.Contains(name, "CVT"):
		return isa.ModNeg
	case o.Role == isa.Clamp && t.Has(target.IntClamp) && !d.Has(isa.Compare):
		return 1
	case o.Role == isa.CPol && len(d.Syntax) > 0 && t.Has(target.GFX8Insts):
		return 1
	case o.Role == isa.Imm, o.Role == isa.BitOp, o.Role == isa.ByteSel, o.Role == isa.IndexKey, o.Role == isa.BoundCtrl,
		o.Role == isa.Unorm, o.Role == isa.High:
		return 1
	}
	return int64(o.Default)
}

func assemble(t *testing.T, machine *target.Target, source string, flags ...string) (output, errors string) {
	t.Helper()
	attributes := "-mattr=+wavefrontsize" + strconv.Itoa(machine.WaveSize)
	if machine.XNACK == target.On {
		attributes += ",+xnack"
	}
	flags = append(flags, "-triple="+strings.TrimRight(machine.Triple, "-"), "-mcpu="+machine.Name, attributes)
	command := exec.Command("llvm-mc-22", flags...)
	var out, log bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(source), &out, &log
	if err := command.Run(); err != nil && log.Len() == 0 {
		t.Fatalf("this test needs llvm-mc-22 (Debian's llvm-22): %v", err)
	}
	return out.String(), log.String()
}

// TestEveryOpcodeAssembles prints each opcode for each target that has it. The assembler must accept
// the line, print the same mnemonic back, and encode it in as many bytes as codesize says.
func TestEveryOpcodeAssembles(t *testing.T) {
	for _, name := range distinctTargets {
		cpu, wave, _ := strings.Cut(name, ":")
		machine, _ := target.New("", cpu, "+wavefrontsize"+wave)
		otherWave := isa.Wave32Only << bit(machine.WaveSize == 32)
		var f mir.Func
		f.Reset("f", machine, mir.Options{})
		f.AppendBlock()
		var instrs []*mir.Instr
		for op := range isa.NumOps {
			// gfx12's assembler takes these only with +real-true16, which changes the spelling of others.
			needsTrue16 := namesHalves(op) && machine.Has(target.GFX12Insts)
			if op.IsMachine() && op.On(machine) && !op.Has(otherWave) && op != isa.V_NOP_e64 && !needsTrue16 {
				instrs = append(instrs, sample(&f, op, false), sample(&f, op, true))
			}
		}
		source := string(Print(&f, 0).body)
		output, errors := assemble(t, machine, source, "-show-encoding")
		if errors != "" {
			t.Errorf("%s: %s", name, errors)
			continue
		}
		ours := strings.Split(source, "\n")[1:]
		for line := range strings.Lines(output) {
			theirs, encoding, ok := strings.Cut(line, "; encoding:")
			if !ok {
				continue
			}
			if size := strings.Count(encoding, ",") + 1; size != codesize.Of(&f, instrs[0]) {
				t.Errorf("%s: %s takes %d bytes", name, ours[0], size)
			}
			if strings.Fields(theirs)[0] != strings.Fields(ours[0])[0] {
				t.Errorf("%s: %s comes back as %s", name, ours[0], theirs)
			}
			ours, instrs = ours[1:], instrs[1:]
		}
		if len(instrs) > 0 {
			t.Errorf("%s: %d instructions were not encoded", name, len(instrs))
		}
	}
}

// TestLegalSourcesAssemble gives a few opcodes every mix of kinds of source. The assembler must take
// each mix that isa.Legal allows, and refuse the others.
func TestLegalSourcesAssemble(t *testing.T) {
	kinds := []mir.Operand{mir.Use(mir.VGPRs(4, 1)), mir.Use(mir.SGPRs(4, 1)), mir.Use(mir.SGPRs(8, 1)), mir.Imm(7), mir.Imm(1000), mir.Imm(2000)}
	for _, cpu := range []string{"gfx600", "gfx803", "gfx900", "gfx1030", "gfx1200"} {
		machine, _ := target.New("", cpu, "")
		var f mir.Func
		f.Reset("f", machine, mir.Options{})
		f.AppendBlock()
		var legal []bool
		for _, op := range []isa.Op{isa.V_FMA_F32_e64, isa.V_AND_B32_e32, isa.V_CNDMASK_B32_e32, isa.V_CNDMASK_B32_e64, isa.S_AND_B32,
			isa.V_DIV_FMAS_F32_e64, isa.V_LSHLREV_B64_e64, isa.V_AND_B32_sdwa, isa.V_PK_MAD_U16, isa.V_CMP_EQ_U64_e64} {
			for mix := 0; op.On(machine) && mix < 6*6*6; mix++ {
				in := sample(&f, op, false)
				for k, digits := range [...]int{mix % 6, mix / 6 % 6, mix / 36} {
					if i := op.Index(isa.Src0 + isa.Role(k)); i >= 0 && op.Desc().Operands[i].Files != isa.LaneMask {
						if in.Ops[i] = kinds[digits]; in.Ops[i].Reg != 0 {
							in.Ops[i].Reg = in.Ops[i].Reg.Part(0, int(op.Desc().Operands[i].Dwords))
						}
					}
				}
				legal = append(legal, isa.Legal(machine, op, f.Sources(in)))
			}
		}
		source := string(Print(&f, 0).body)
		_, errors := assemble(t, machine, source)
		refused := map[string]bool{}
		for line := range strings.Lines(errors) {
			if parts := strings.Split(line, ":"); parts[0] == "<stdin>" {
				refused[parts[1]] = true
			}
		}
		for i, line := range strings.Split(source, "\n")[1:][:len(legal)] {
			if legal[i] == refused[strconv.Itoa(i+2)] {
				t.Errorf("%s: Legal says %t of %s", cpu, legal[i], line)
			}
		}
	}
}
