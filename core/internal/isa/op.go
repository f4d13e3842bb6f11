// Package isa is the instruction table: every opcode's operands, traits, targets and mnemonics, and
// the rules for what an operand may be.
//
// The machine instructions are rows in tables/, which gen expands into one opcode for each form and
// writes as static arrays. Names and operand order are those of LLVM's MIR. One opcode serves every
// generation unless its operands differ, in which case Op.For gives the twin that a target has.
package isa

import (
	"sort"
	"strings"

	"github.com/gfxc/gfxc/core/internal/target"
)

//go:generate go run ./gen

// opEntry is one opcode. Texts are stored by where they end: each starts where the one before ends.
type opEntry struct {
	nameEnd   uint32
	desc, row uint16
	twin      Op
	targets   uint8
	form      Form
}

// rowEntry is what the forms of one instruction share.
type rowEntry struct {
	docEnd                          uint32
	first                           Op
	commuted, inverse, spellingsEnd uint16
}

// spelling is a row's mnemonic, or its other name in MIR, on some targets.
type spelling struct {
	textEnd uint32
	targets uint8
	isMIR   bool
}

// entry returns the blank first entry for a generic or pseudo opcode.
func (op Op) entry() *opEntry {
	if op < firstMachineOp {
		return &ops[0]
	}
	return &ops[op-firstMachineOp+1]
}

func (op Op) String() string {
	if op < firstMachineOp {
		return genericOps[op].name
	}
	i := op - firstMachineOp
	return opNames[ops[i].nameEnd:ops[i+1].nameEnd]
}

// Desc returns the description of any opcode.
func (op Op) Desc() *Desc {
	if op < firstMachineOp {
		return &descs[genericOps[op].traits]
	}
	return &descs[ops[op-firstMachineOp+1].desc]
}

// Has reports whether the opcode has any of some traits.
func (op Op) Has(t Traits) bool { return op.Desc().Has(t) }

// Index returns the position of the operand that has a role, or -1.
func (op Op) Index(r Role) int { return op.Desc().Index(r) }

// Targets returns the processors that have the opcode.
func (op Op) Targets() target.Set { return targetSets[op.entry().targets] }

// On reports whether a target has the opcode. The zero Op is on none.
func (op Op) On(t *target.Target) bool { return op != 0 && t.Is(op.Targets()) }

// Doc returns a sentence about a machine instruction.
func (op Op) Doc() string {
	row := op.entry().row
	if row == 0 {
		return ""
	}
	return docs[rows[row-1].docEnd:rows[row].docEnd]
}

// Form returns the opcode's encoding or addressing mode.
func (op Op) Form() Form { return op.entry().form &^ returns }

// Returns reports whether the opcode is the _RTN form of an atomic.
func (op Op) Returns() bool { return op.entry().form&returns != 0 }

// Base returns the form that stands for all those of an instruction: _e64 in the vector ALU, _IMM,
// _OFFSET, or the name without a suffix. An atomic's does not return, except in LDS, where
// the one that returns is another instruction.
func (op Op) Base() Op {
	if op < firstMachineOp {
		return op
	}
	return firstMachineOp + rows[op.entry().row].first
}

func inRow(row uint16, form Form) Op {
	if row == 0 {
		return 0
	}
	for op := firstMachineOp + rows[row].first; op < NumOps && op.entry().row == row; op++ {
		if op.entry().form == form {
			return op
		}
	}
	return 0
}

// In returns the same instruction in another form, or 0.
func (op Op) In(form Form) Op { return inRow(op.entry().row, form|op.entry().form&returns) }

// Returning returns the form of an atomic that gives the old value, or the one that does not, or 0.
func (op Op) Returning(old bool) Op {
	row, form := op.entry().row, op.Form()
	if old {
		form |= returns
	}
	// An LDS atomic that returns has a row of its own, next after the one that does not.
	if op.Desc().Encoding == DS && op.Has(Atomic) && op.Returns() != old {
		other := inRow(row+1, form)
		if !old {
			other = inRow(row-1, form)
		}
		if strings.Replace(max(op, other).String(), "_RTN", "", 1) != min(op, other).String() {
			return 0
		}
		return other
	}
	return inRow(row, form)
}

// Commuted returns the opcode that does the same with Src0 and Src1 exchanged, or 0. A target may lack it.
func (op Op) Commuted() Op {
	if op < firstMachineOp && op.Has(Commutable) {
		return op
	}
	return inRow(rows[op.entry().row].commuted, op.entry().form)
}

// Inverse returns the compare or branch with the opposite condition, or 0.
func (op Op) Inverse() Op { return inRow(rows[op.entry().row].inverse, op.entry().form) }

// For returns the twin of an opcode that suits a target, such as DS_READ_B32_gfx9 for DS_READ_B32 or
// V_FMA_F16_e64 for V_FMA_F16_gfx9_e64. Most opcodes are their own. Twins differ in their fields and
// implicit operands, and never in their sources or results.
func (op Op) For(t *target.Target) Op {
	twin := op.entry().twin
	if twin == 0 {
		return op
	}
	twin += firstMachineOp - 1
	if twin.On(t) && (!op.On(t) || twin.Form() == FormNoM0) {
		return twin
	}
	return op
}

// spelled returns the mnemonic of the opcode's row or its other MIR name, or "".
func (op Op) spelled(t *target.Target, isMIR bool) string {
	row := op.entry().row
	if row == 0 {
		return ""
	}
	for i := rows[row].spellingsEnd; i > rows[row-1].spellingsEnd; i-- {
		if s := &spellings[i]; s.isMIR == isMIR && t.Is(targetSets[s.targets]) {
			return spellingText[spellings[i-1].textEnd:s.textEnd]
		}
	}
	return ""
}

// Stem returns the mnemonic without the suffix of its form.
func (op Op) Stem(t *target.Target) string { return op.spelled(t, false) }

// Suffix returns what follows the stem in the mnemonic, such as "_e32". It is empty where the
// target has only one encoding of the instruction.
func (op Op) Suffix(t *target.Target) string {
	switch op.Form() {
	case FormE32, FormE32NoSDst:
		if op == V_NOP_e32 || op.Has(Dot) && !op.Base().On(t) {
			return ""
		}
		return "_e32"
	case FormE64:
		if op.In(FormE32).On(t) {
			return "_e64"
		}
	case FormE64NoSDst:
		return "_e64"
	case FormDPP, FormDPP8:
		return "_dpp"
	case FormE64DPP:
		return "_e64_dpp"
	case FormSDWA:
		if op.Has(Compare) && !t.Has(target.SDWAScalar) {
			return ""
		}
		return "_sdwa"
	case FormPlain:
		if d := op.Desc(); d.Encoding == VINTRP && d.Index(High) < 0 && t.Has(target.GFX8Insts) {
			return "_e32"
		}
	}
	return ""
}

// Mnemonic returns the opcode's name in a target's assembly.
func (op Op) Mnemonic(t *target.Target) string { return op.Stem(t) + op.Suffix(t) }

// Mnemonics returns a target's opcodes by mnemonic, for a parser to keep. A mnemonic has several
// where only the operands tell them apart. A stem without its suffix gives all the forms.
func Mnemonics(t *target.Target) map[string][]Op {
	index := make(map[string][]Op, 4096)
	otherWave := Wave64Only
	if t.WaveSize == 64 {
		otherWave = Wave32Only
	}
	for op := firstMachineOp; op < NumOps; op++ {
		if !op.On(t) || op.For(t) != op || op.Has(Alias|otherWave) {
			continue
		}
		stem := op.Stem(t)
		index[stem] = append(index[stem], op)
		if suffix := op.Suffix(t); suffix != "" {
			index[stem+suffix] = append(index[stem+suffix], op)
		}
	}
	return index
}

// NameOn returns the name that llc gives the opcode in MIR for a target.
func (op Op) NameOn(t *target.Target) string {
	name, d := op.String(), op.Desc()
	if d.Encoding == MUBUF || d.Encoding == MTBUF {
		if t.Has(target.GFX12Insts) && op.Form() != FormPlain {
			cut := strings.LastIndexByte(strings.TrimSuffix(name, "_RTN"), '_')
			return name[:cut] + "_VBUFFER" + name[cut:]
		}
		return name
	}
	other := op.spelled(t, true)
	fake := d.Has(HalfRegisters) && t.Has(target.True16)
	if other == "" && !fake {
		return name
	}
	cut := len(name)
	for _, suffix := range [...]string{"_dpp", "_e32", "_e64", "_nosdst"} {
		cut = len(strings.TrimSuffix(name[:cut], suffix))
	}
	if other == "" {
		other = name[:cut]
	}
	if fake {
		other += "_fake16"
	}
	return other + name[cut:]
}

// ignoredParts are the pieces of LLVM's names that tell apart opcodes which are one here.
var ignoredParts = [...]string{"_fake16", "_t16", "_VBUFFER", "_pseudo", "_NUM", "_ec", "_soft", "_agpr", "_exact", "_mode"}

// Lookup returns the opcode with a MIR name, or 0.
func Lookup(name string) Op {
	if op := lookupExact(name); op != 0 {
		return op
	}
	for _, part := range ignoredParts {
		name = strings.Replace(name, part, "", 1)
	}
	return lookupExact(name)
}

func lookupExact(name string) Op {
	i, found := sort.Find(len(opsByName), func(i int) int {
		return strings.Compare(name, (firstMachineOp + opsByName[i]).String())
	})
	if found {
		return firstMachineOp + opsByName[i]
	}
	for op := Op(1); op < firstMachineOp; op++ {
		if genericOps[op].name == name {
			return op
		}
	}
	return 0
}
