package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Description is what the instruction table says of a machine instruction.
type Description struct {
	Summary string `json:"summary"`
	// Operands has a sentence for each of the comma-separated operands.
	Operands []string `json:"operands"`
	// Spellings lists the instruction's mnemonic on each family that has it, without a suffix such as _e32.
	Spellings []Spelling `json:"spellings"`
}

// Spelling is an instruction's mnemonic on one family of processors.
type Spelling struct {
	Family string `json:"family"`
	Name   string `json:"name"`
}

// Describe looks up a line of a processor's assembly. The operands may be left out;
// they only choose among the forms that share a mnemonic.
func Describe(instruction, cpu string) (Description, error) {
	t, err := target.New("amdgcn-amd-amdhsa", cpu, "")
	if err != nil {
		return Description{}, err
	}
	instruction = strings.Join(strings.Fields(instruction), " ")
	mnemonic, operandText, _ := strings.Cut(instruction, " ")
	candidates := opcodesSpelled(t, mnemonic)
	if len(candidates) == 0 {
		return Description{}, fmt.Errorf("%s has no instruction %q", t.Name, mnemonic)
	}
	operands := splitOperands(operandText)
	op := candidates[max(0, slices.IndexFunc(candidates, func(op isa.Op) bool { return fitsSyntax(op, operands) }))]

	description := Description{Summary: op.Doc(), Spellings: spellings(op)}
	for _, role := range op.Desc().Syntax {
		description.Operands = append(description.Operands, describeOperand(op.Desc(), role))
	}
	return description, nil
}

func opcodesSpelled(t *target.Target, mnemonic string) []isa.Op {
	if half, dual := strings.CutPrefix(mnemonic, "v_dual_"); dual {
		mnemonic = "v_" + half + "_e32"
	}
	var ops []isa.Op
	for op := range isa.NumOps {
		if !op.On(t) || op.For(t) != op || op.Has(isa.Alias) {
			continue
		}
		stem := op.Stem(t)
		if suffix, ok := strings.CutPrefix(mnemonic, stem); ok && stem != "" && (suffix == "" || suffix == op.Suffix(t)) {
			ops = append(ops, op)
		}
	}
	return ops
}

// splitOperands returns the first word of each operand. Commas inside brackets separate nothing.
func splitOperands(text string) []string {
	depth := 0
	operands := strings.FieldsFunc(text, func(c rune) bool {
		switch c {
		case '[', '(':
			depth++
		case ']', ')':
			depth--
		}
		return c == ',' && depth == 0
	})
	for i, operand := range operands {
		operands[i], _, _ = strings.Cut(strings.TrimSpace(operand), " ")
	}
	return operands
}

func fitsSyntax(op isa.Op, operands []string) bool {
	return slices.EqualFunc(op.Desc().Syntax, operands, func(role isa.Role, operand string) bool {
		return (role == isa.Off) == (operand == "off")
	})
}

func spellings(op isa.Op) []Spelling {
	var list []Spelling
	for _, processor := range target.Processors() {
		t, err := target.New("amdgcn-amd-amdhsa", processor.Name, "")
		if err != nil {
			continue
		}
		for _, form := range [...]isa.Op{op.For(t), op.Base().For(t)} {
			spelling := Spelling{Family: processor.Family, Name: form.Stem(t)}
			if form.On(t) && !slices.Contains(list, spelling) {
				list = append(list, spelling)
			}
		}
	}
	return list
}

var roleTexts = [isa.NumRoles]string{
	isa.Dst:          "The result",
	isa.SDst:         "The resulting lane mask, with a bit for each lane",
	isa.Dst2:         "The second result",
	isa.Src0:         "The first source",
	isa.Src1:         "The second source",
	isa.Src2:         "The third source",
	isa.Src3:         "The fourth source",
	isa.ScaleA:       "The scale of the first matrix",
	isa.ScaleB:       "The scale of the second matrix",
	isa.VAddr:        "Each lane's own address, or its part of the address",
	isa.SAddr:        "The base address, which all lanes share",
	isa.SRsrc:        "The descriptor of the buffer or image",
	isa.SSamp:        "The descriptor of the sampler",
	isa.SOffset:      "An offset in bytes, which all lanes share",
	isa.VData:        "The data",
	isa.VData1:       "The second item of data",
	isa.Offset:       "A constant offset from the base address",
	isa.Imm:          "A constant that is part of the instruction",
	isa.Label:        "The block to branch to",
	isa.ExportTarget: "Where the export goes",
	isa.Attr:         "The attribute to interpolate",
	isa.ImpliedVCC:   "A lane mask, which in this short encoding is always VCC",
	isa.Off:          "A part of the address that is not used",
	isa.ImpliedM0:    "M0, which this instruction always reads",
}

var typeTexts = [...]string{
	isa.I16: "a 16-bit integer", isa.I32: "a 32-bit integer", isa.I64: "a 64-bit integer",
	isa.F16: "a 16-bit float", isa.F32: "a 32-bit float", isa.F64: "a 64-bit float", isa.BF16: "a bfloat",
	isa.V2I16: "two 16-bit integers", isa.V2F16: "two 16-bit floats", isa.V2BF16: "two bfloats",
	isa.V2I32: "two 32-bit integers", isa.V2F32: "two 32-bit floats",
}

var fileTexts = [...]struct {
	files isa.Files
	text  string
}{
	{isa.VGPR, "a VGPR"}, {isa.AGPR, "an AGPR"}, {isa.SGPR, "an SGPR"}, {isa.LaneMask, "a lane mask in SGPRs"},
	{isa.Inline, "an inline constant"}, {isa.Literal, "a literal"},
}

func describeOperand(desc *isa.Desc, role isa.Role) string {
	text := roleTexts[role]
	if text == "" {
		text = "A field of the instruction"
	}
	index := desc.Index(role)
	if index < 0 {
		return text + "."
	}
	operand := desc.Operands[index]
	if operand.Type != isa.Untyped && operand.Dwords <= 2 && operand.Files&isa.LaneMask == 0 {
		text += ": " + typeTexts[operand.Type]
	}
	var choices []string
	for _, file := range fileTexts {
		if operand.Files&file.files != 0 {
			choices = append(choices, file.text)
		}
	}
	if last := len(choices) - 1; last > 0 {
		text += ". It may be " + strings.Join(choices[:last], ", ") + " or " + choices[last]
	}
	return text + "."
}
