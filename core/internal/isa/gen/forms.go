package main

import (
	"log"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/target"
)

// form is one opcode.
type form struct {
	name, kind, encoding, event string
	targets                     target.Set
	operands                    []operand
	syntax                      []string
	traits, defs, uses          []string
	bytes                       int
	returns                     bool
	twin                        *form
}

var implicitNames = map[string]string{"scc": "SCC", "vcc": "VCC", "exec": "EXEC", "m0": "M0", "mode": "Mode"}

// expand fills in the row's forms. The first is its base.
func (r *row) expand() {
	switch r.shape {
	case "SOP1", "SOP2", "SOPK", "SOPC", "SOPP":
		r.scalarForm()
	case "SMEM":
		r.scalarMemoryForms()
	case "VOP1", "VOP2", "VOP3", "VOP3P", "VOPC":
		r.vectorForms()
	case "MFMA":
		r.mfmaForms()
	case "SMFMAC":
		r.sparseForm()
	case "WMMA":
		r.wmmaForm()
	case "DS":
		r.ldsForms()
	case "FLAT", "GLOBAL", "SCRATCH", "MUBUF", "MTBUF":
		r.memoryForms()
	case "MIMG":
		r.imageForms()
	case "Export", "VINTRP", "VINTERP", "LDSDIR":
		r.graphicsForm()
	default:
		log.Fatalf("%s: unknown shape %q", r.name, r.shape)
	}
}

// add gives the row a form, unless none of the row's targets has it. Its syntax is the operands'
// order, without fields and without uses that only repeat a result.
func (r *row) add(suffix, kind, encoding string, on target.Set, operands []operand) *form {
	f := &form{name: r.name + suffix, kind: kind, encoding: encoding, targets: r.targets & on, operands: operands, event: "No"}
	for flag := range r.flags {
		f.traits = append(f.traits, strings.Fields(flagTraits[flag])...)
	}
	f.defs, f.uses = r.implicit("def"), r.implicit("use")
	for _, o := range operands {
		positional := o.files != "" || slices.Contains([]string{"Imm", "Label", "Attr"}, o.role)
		repeats := o.isTied() || slices.Contains(o.flags, "TiedToSecond") || o.role == "Old"
		if positional && !repeats {
			f.syntax = append(f.syntax, o.role)
		}
	}
	if f.targets != 0 {
		r.forms = append(r.forms, f)
	}
	return f
}

func (r *row) implicit(flag string) []string {
	var names []string
	for name := range strings.FieldsFuncSeq(r.flags[flag], func(c rune) bool { return c == ',' }) {
		names = append(names, implicitNames[name])
	}
	return names
}

func (r *row) scalarForm() {
	f := r.add("", "Plain", r.shape, target.All, parseSignature(r.signature, "s", "sik", sourceRoles))
	if slices.ContainsFunc(f.operands, operand.isFloat) {
		f.uses = append(f.uses, "Mode")
	}
	switch {
	case strings.HasPrefix(r.name, "S_SETREG"):
		slices.Reverse(f.syntax)
	case strings.HasSuffix(r.name, "_M0"):
		f.syntax = append(f.syntax, "ImpliedM0")
	}
}

func (r *row) scalarMemoryForms() {
	base := parseSignature(r.signature, "s", "s", nil)
	add := func(suffix, kind string, on target.Set, rest string) *form {
		f := r.add(suffix, kind, "SMEM", on, slices.Concat(base, parseList(rest)))
		f.event = "ScalarLoad"
		if r.has("load") {
			f.bytes = base[0].bytes
		}
		return f
	}
	if r.variant == "plain" {
		if f := add("", "Plain", target.All, ""); find(base, "Offset") >= 0 {
			f.syntax = slices.Insert(f.syntax, 1, "Offset")
		}
		return
	}
	for _, f := range []*form{add("_IMM", "Imm", target.All, "Offset CPol"), add("_IMM_ci", "ImmCI", target.GFX7, "Offset CPol")} {
		f.syntax = append(f.syntax, "Offset")
	}
	add("_SGPR", "SGPR", target.All, "SOffset:s.b32 CPol")
	add("_SGPR_IMM", "SGPRImm", target.FromGFX9, "SOffset:s.b32 Offset CPol")
}

func (r *row) graphicsForm() {
	operands := r.withModifiers(parseSignature(r.signature, "v", "v", sourceRoles))
	f := r.add("", "Plain", r.shape, target.All, operands)
	f.uses = append(f.uses, "EXEC")
	switch r.shape {
	case "Export":
		f.event, f.traits = "Export", append(f.traits, "SideEffects")
	case "LDSDIR":
		f.event, f.uses, f.traits = "Parameter", append(f.uses, "M0"), append(f.traits, "NeedsQuads", "Convergent")
	case "VINTRP":
		f.uses = append(f.uses, "M0", "Mode")
	case "VINTERP":
		f.uses, f.traits = append(f.uses, "Mode"), append(f.traits, "Convergent")
		if slices.ContainsFunc(operands, operand.is16Bit) {
			f.traits = append(f.traits, "HalfRegisters")
		}
	}
}
