package main

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/target"
)

const (
	dppFields  = "DPPCtrl RowMask=15 BankMask=15 BoundCtrl"
	sdwaTarget = target.GFX8 | target.GFX9 | target.GFX10
)

var modifierFields = []struct{ letter, roles string }{
	{"c", "Clamp"}, {"o", "Omod"}, {"s", "OpSel"}, {"h", "OpSelHi"}, {"n", "NegLo NegHi"},
}

// withModifiers adds the fields that the letters of the row's shape ask for.
func (r *row) withModifiers(plain []operand) []operand {
	if r.variant == "only" {
		return plain
	}
	list := plain
	if strings.Contains(r.variant, "m") {
		list = r.withSourceModifiers(plain)
	}
	for _, field := range modifierFields {
		if strings.Contains(r.variant, field.letter) {
			list = slices.Concat(list, parseList(field.roles))
		}
	}
	return list
}

func (r *row) withSourceModifiers(plain []operand) []operand {
	var list []operand
	for _, o := range plain {
		if o.isSource() && o.files != "m" && !o.noMods && find(list, o.role+"Mods") < 0 {
			mods := parseOperand(o.role + "Mods")
			if (r.shape == "VOP3P" || r.shape == "WMMA") && !r.has("mix") {
				mods.value = 8
			}
			list = append(list, mods)
		}
		list = append(list, o)
	}
	return list
}

// addVector adds a form of the vector ALU, with the traits that follow from its types.
func (r *row) addVector(suffix, kind, encoding string, on target.Set, operands []operand) *form {
	f := r.add(suffix, kind, encoding, on, operands)
	if !r.has("noexec") {
		f.uses = append(f.uses, "EXEC")
	}
	if slices.ContainsFunc(operands, operand.isFloat) && !strings.Contains(r.name, "_CLASS_") {
		f.uses = append(f.uses, "Mode")
	}
	if slices.ContainsFunc(operands, func(o operand) bool { return o.typ == "F64" }) {
		f.traits = append(f.traits, "Double")
	}
	if slices.ContainsFunc(operands, operand.is16Bit) && encoding != "VOP3P" && !r.has("whole") && f.targets&target.FromGFX11 != 0 {
		f.traits = append(f.traits, "HalfRegisters")
	}
	if strings.Contains(kind, "DPP") {
		f.traits = slices.DeleteFunc(append(f.traits, "Convergent"), func(t string) bool { return t == "Commutable" })
	}
	if kind != "E32" && kind != "Plain" {
		f.traits = slices.DeleteFunc(f.traits, func(t string) bool { return strings.HasPrefix(t, "Dual") || t == "Move" && kind != "E64" })
	}
	return f
}

func (r *row) vectorForms() {
	plain := parseSignature(r.signature, "v", "vsik", sourceRoles)
	switch {
	case r.variant == "only":
		r.addVector("", "Plain", r.shape, target.All, plain)
	case r.shape == "VOP3P":
		r.addVector("", "Plain", "VOP3P", target.All, r.withModifiers(plain))
	case r.shape == "VOPC":
		r.compareForms(plain)
	default:
		r.longAndShortForms(plain)
	}
}

func (r *row) longAndShortForms(plain []operand) {
	long := r.withModifiers(plain)
	narrow := !slices.ContainsFunc(plain, func(o operand) bool { return o.dwords > 1 })
	r.addVector("_e64", "E64", "VOP3", r.limit("e64", target.All), long)
	if narrow && !r.has("nodpp") {
		r.addVector("_e64_dpp", "E64DPP", "VOP3", target.FromGFX11&r.limit("e64", target.All), dppOperands(long, dppFields, true))
	}
	if r.shape == "VOP3" {
		return
	}
	on, short := r.limit("e32", target.All), shortOperands(plain)
	r.addShort("_e32", "E32", on, short, plain)
	if !r.has("nodpp") {
		source, dppOn := short, target.FromGFX8
		if strings.Contains(r.variant, "m") {
			source = slices.DeleteFunc(r.withSourceModifiers(short), func(o operand) bool { return o.role == "Src2Mods" })
		}
		if !narrow {
			dppOn = target.FromCDNA2
		}
		r.addShort("_dpp", "DPP", on&dppOn, dppOperands(source, dppFields, false), plain)
	}
	if r.has("dpp8") {
		r.addShort("_dpp8", "DPP8", target.FromGFX10, dppOperands(short, "DPP8Sel FetchInactive", false), plain)
	}
	if narrow && !r.has("nosdwa") || r.has("sdwa") {
		r.addShort("_sdwa", "SDWA", on&sdwaTarget&r.limit("sdwa", target.All), r.sdwaOperands(short), plain)
	}
}

// shortOperands returns the operands of a 32-bit encoding: no masks or fields, and Src1 in a VGPR.
func shortOperands(plain []operand) []operand {
	var list []operand
	for _, o := range plain {
		if o.role == "Src1" {
			o.files = "v"
		}
		if o.files != "m" && o.files != "" {
			list = append(list, o)
		}
	}
	return list
}

// addShort adds a form in which the masks that it has no operands for are VCC.
func (r *row) addShort(suffix, kind string, on target.Set, operands, plain []operand) *form {
	f := r.addVector(suffix, kind, r.shape, on, operands)
	for i, o := range plain {
		switch {
		case o.files != "m" || find(operands, o.role) >= 0:
		case o.isDef:
			f.defs, f.syntax = append(f.defs, "VCC"), slices.Insert(f.syntax, i, "ImpliedVCC")
		default:
			f.uses, f.syntax = append(f.uses, "VCC"), append(f.syntax, "ImpliedVCC")
		}
	}
	return f
}

func dppOperands(source []operand, fields string, long bool) []operand {
	accumulates := slices.ContainsFunc(source, operand.isTied)
	var list []operand
	for i, o := range source {
		if !o.isDef && source[i-1].isDef {
			switch {
			case !accumulates:
				list = append(list, source[0].as("Old", "Tied"))
			case long:
				list = append(list, source[0].as("Old"))
			}
		}
		if o.role == "Src0" || o.role == "Src1" {
			o.files = "v"
		}
		list = append(list, o.without("k"))
	}
	return append(list, parseList(fields)...)
}

func (r *row) sdwaOperands(short []operand) []operand {
	var list []operand
	fields := "Clamp "
	if short[0].role == "Dst" {
		if short[0].isFloat() {
			fields += "Omod "
		}
		fields += "DstSel=6 DstUnused "
	}
	if strings.HasSuffix(r.name, "P8") || strings.HasSuffix(r.name, "F8") {
		fields = "Clamp Omod "
	}
	for _, o := range short {
		if o.role == "Src0" || o.role == "Src1" {
			o.files = "vsi"
			list = append(list, parseOperand(o.role+"Mods"))
			fields += o.role + "Sel=6 "
		}
		list = append(list, o)
	}
	return append(list, parseList(fields)...)
}

func (r *row) compareForms(plain []operand) {
	r.flags["cmp"] = ""
	long, short := r.withModifiers(plain), shortOperands(plain)
	if !strings.HasPrefix(r.name, "V_CMPX") {
		r.addVector("_e64", "E64", "VOP3", target.All, long)
		r.addShort("_e32", "E32", target.All, short, plain)
		if plain[1].dwords == 1 {
			r.addVector("_sdwa", "SDWA", "VOPC", sdwaTarget, r.sdwaOperands(slices.Concat(plain[:1], short)))
			r.addVector("_e64_dpp", "E64DPP", "VOP3", target.FromGFX11, slices.Delete(dppOperands(long, dppFields, true), 1, 2))
		}
		return
	}
	r.flags["def"], r.flags["side"] = "exec", ""
	r.addVector("_e64", "E64", "VOP3", target.BeforeGFX10, long)
	r.addShort("_e32", "E32", target.BeforeGFX10, short, plain)
	r.addVector("_nosdst_e64", "E64NoSDst", "VOP3", target.FromGFX10, long[1:])
	r.addVector("_nosdst_e32", "E32NoSDst", "VOPC", target.FromGFX10, short)
}

func (r *row) addMatrix(suffix, kind, unit string, on target.Set, operands []operand) {
	f := r.addVector(suffix, kind, "VOP3P", on, operands)
	f.traits = append(f.traits, "Matrix", "Convergent", unit)
	if unit == "MFMA" {
		f.uses = append(f.uses, "Mode")
	}
}

func (r *row) mfmaForms() {
	fields := map[string]string{
		"":        "CBSZ ABID BLGP",
		"formats": "CBSZ BLGP",
		"scaled":  "CBSZ BLGP ScaleA:vi.b32 ScaleB:vi.b32 Src0Mods Src1Mods",
	}[r.variant]
	add := func(suffix, kind, file string, on target.Set, tied bool) {
		list := parseSignature(r.signature, file, "va", sourceRoles)
		sum := list[0].as("Src2", "Tied")
		if !tied {
			sum.files, sum.flags = file+"i", nil
			if sum.dwords > 4 {
				list[0].flags = []string{"EarlyClobber"}
			}
		}
		r.addMatrix(suffix, kind, "MFMA", on, slices.Concat(list, []operand{sum}, parseList(fields)))
		if f := r.forms[len(r.forms)-1]; tied && f.kind == kind {
			f.syntax, f.traits = slices.Insert(f.syntax, 3, "Src2"), append(f.traits, "Alias")
		}
	}
	add("_e64", "E64", "a", target.All, false)
	add("_vgprcd_e64", "VGPR", "v", target.FromCDNA2, false)
	if r.forms[0].operands[0].dwords > 4 {
		add("_mac_e64", "Mac", "a", target.All, true)
		add("_mac_vgprcd_e64", "MacVGPR", "v", target.FromCDNA2, true)
	}
}

func (r *row) sparseForm() {
	list := parseSignature(r.signature+" v.b32 CBSZ ABID", "va", "va", sourceRoles)
	r.addMatrix("_e64", "E64", "MFMA", target.All, append(list, list[0].as("VDstIn", "Tied")))
}

func (r *row) wmmaForm() {
	r.flags["cost"] = "8"
	r.addMatrix("", "Plain", "WMMA", target.All, r.withModifiers(parseSignature(r.signature, "v", "v", sourceRoles)))
	if f := r.forms[0]; !slices.Contains(f.syntax, "Src2") {
		f.syntax = append(f.syntax, "Src2")
	}
}
