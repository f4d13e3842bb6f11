package main

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/target"
)

// dataOperands reads a signature whose unnamed operands are the data of a memory instruction.
func dataOperands(signature string) []operand {
	list := parseSignature(signature, "v", "v", []string{"VData", "VData1"})
	for i := range list {
		if o := &list[i]; o.role == "Dst" || strings.HasPrefix(o.role, "VData") {
			o.flags = append(o.flags, "MemoryData")
		}
	}
	return list
}

func (r *row) ldsForms() {
	list := dataOperands(r.signature)
	returns := strings.Contains(r.name, "_RTN")
	if r.variant == "atomic" {
		r.flags["atomic"] = ""
		if !returns {
			list = list[1:]
		}
	}
	fields := map[string]string{"pair": "Offset Offset1 GDS", "lanes": "Offset", "gds": "Offset"}[r.variant]
	if fields == "" {
		fields = "Offset GDS"
	}
	operands := slices.Concat(list, parseList(fields))
	if r.has("d16") {
		operands = append(operands, list[0].as("VDstIn", "Tied", "MemoryData"))
	}
	add := func(suffix, kind string, on target.Set) *form {
		f := r.add(suffix, kind, "DS", on, operands)
		f.event, f.returns, f.uses = "LDS", returns, append(f.uses, "EXEC")
		if data := max(find(list, "VData"), find(list, "Dst")); data >= 0 {
			f.bytes = list[data].bytes
		}
		if r.variant == "pair" && list[0].isDef {
			f.bytes /= 2
		}
		if r.variant == "gds" {
			f.traits = append(f.traits, "AlwaysGDS")
		}
		return f
	}
	bounded := add("", "Plain", target.All)
	if (r.variant == "" || r.variant == "pair" || r.variant == "atomic") && !r.has("unbounded") {
		bounded.uses = append(bounded.uses, "M0")
		bounded.twin = add("_gfx9", "NoM0", target.FromGFX9)
		bounded.twin.twin = bounded
	}
}

// addressing is one addressing mode. Its operands come before and after the data of a store, and a
// load has them in one list.
type addressing struct {
	suffix, kind        string
	on                  target.Set
	load, before, after string
	syntax              string
}

const (
	address64 = "VAddr:v.b64"
	address32 = "VAddr:v.b32"
	resource  = " SRsrc:s.b128 SOffset:si.b32"
)

var bufferModes = []addressing{
	{"_OFFSET", "Offset", target.All, resource, "", resource, "data Off SRsrc SOffset"},
	{"_OFFEN", "Offen", target.All, address32 + resource, "", address32 + resource, "data VAddr SRsrc SOffset"},
	{"_IDXEN", "Idxen", target.All, address32 + resource, "", address32 + resource, "data VAddr SRsrc SOffset"},
	{"_BOTHEN", "Bothen", target.All, address64 + resource, "", address64 + resource, "data VAddr SRsrc SOffset"},
	{"_ADDR64", "Addr64", target.GFX6 | target.GFX7, address64 + resource, "", address64 + resource, "data VAddr SRsrc SOffset"},
}

var addressingModes = map[string][]addressing{
	"FLAT": {{"", "Plain", target.All, address64, address64, "", "Dst VAddr VData"}},
	"GLOBAL": {
		{"", "Plain", target.All, address64, address64, "", "Dst VAddr VData Off"},
		{"_SADDR", "SAddr", target.All, "SAddr:s.b64 " + address32, address32, "SAddr:s.b64", "Dst VAddr VData SAddr"},
	},
	"SCRATCH": {
		{"", "Plain", target.All, address32, "", address32, "Dst VAddr VData Off"},
		{"_SADDR", "SAddr", target.All, "SAddr:s.b32", "", "SAddr:s.b32", "Dst Off VData SAddr"},
		{"_ST", "ST", target.FromCDNA3 | target.FromRDNA2, "", "", "", "Dst Off VData Off"},
		{"_SVS", "SVS", target.FromCDNA3 | target.FromGFX11, address32 + " SAddr:s.b32", "", address32 + " SAddr:s.b32", "Dst VAddr VData SAddr"},
	},
	"MUBUF": bufferModes,
	"MTBUF": bufferModes,
}

var accessTraits = map[string][]string{
	"load":   {"MayLoad"},
	"sample": {"MayLoad"},
	"ray":    {"MayLoad"},
	"store":  {"MayStore"},
	"atomic": {"MayLoad", "MayStore", "Atomic"},
	"lds":    {"MayLoad", "MayStore", "LoadsToLDS"},
	"cache":  {"SideEffects"},
}

func (r *row) addMemory(suffix, kind string, on target.Set, operands []operand) *form {
	f := r.add(suffix, kind, r.shape, on, operands)
	f.traits, f.uses = append(f.traits, accessTraits[r.variant]...), append(f.uses, "EXEC")
	f.event = "Vector"
	if r.shape == "FLAT" {
		f.event = "Flat"
	}
	if r.shape == "FLAT" || r.shape == "SCRATCH" {
		f.uses = append(f.uses, "FlatScratch")
	}
	if len(operands) > 0 && operands[0].isDef || r.variant == "lds" {
		f.event += "Load"
	} else {
		f.event += "Store"
	}
	if r.variant == "lds" {
		f.uses = append(f.uses, "M0")
	}
	return f
}

func (r *row) memoryForms() {
	if r.variant == "cache" {
		r.addMemory("", "Plain", target.All, parseSignature(r.signature, "", "", nil)).event = "No"
		return
	}
	signature := r.signature
	if !strings.Contains(signature, "<-") {
		signature += " <- " + signature
	}
	data := dataOperands(signature)
	for _, mode := range addressingModes[r.shape] {
		r.addAccess(mode, r.limit("nortn", target.All), data[0], data[1], false)
		if r.variant == "atomic" {
			r.addAccess(mode, r.limit("rtn", target.All), data[0], data[1], true)
		}
	}
}

func (r *row) addAccess(mode addressing, on target.Set, result, data operand, returns bool) {
	isBuffer := strings.HasSuffix(r.shape, "BUF")
	bytes := result.bytes
	var list []operand
	switch {
	case r.variant == "load":
		list = append([]operand{result}, parseList(mode.load)...)
	case r.variant == "lds":
		list = parseList(mode.load)
	case returns && isBuffer:
		result.dwords, result.typ = data.dwords, data.typ
		list = append([]operand{result, data.as("VData", "Tied", "MemoryData")}, parseList(mode.after)...)
	case returns:
		list = []operand{result}
		fallthrough
	default:
		list = slices.Concat(list, parseList(mode.before), []operand{data}, parseList(mode.after))
	}
	fields, suffix := "Offset", mode.suffix
	if r.shape == "MTBUF" {
		fields += " Format"
	}
	fields += " CPol"
	if returns {
		fields, suffix = fields+"=1", suffix+"_RTN"
	}
	if isBuffer && r.variant != "atomic" {
		fields += " Swizzle"
	}
	list = append(list, parseList(fields)...)
	if r.has("d16") || r.has("tfe") {
		list = append(list, result.as("VDstIn", "Tied", "MemoryData"))
	}
	f := r.addMemory(suffix, mode.kind, mode.on&on, list)
	f.returns, f.syntax = returns, nil
	if !strings.Contains(r.name, "FORMAT") && !r.has("tfe") {
		f.bytes = bytes
	}
	for role := range strings.FieldsSeq(mode.syntax) {
		if role == "data" {
			role = list[0].role
			if r.variant == "lds" {
				continue
			}
		}
		if role == "Off" || find(list, role) >= 0 {
			f.syntax = append(f.syntax, role)
		}
	}
}

func (r *row) imageForms() {
	const fields = " DMask Dim Unorm CPol A16 TFE LWE D16"
	operands := " VAddr:v.any SRsrc:s.b256"
	if r.variant == "sample" {
		operands += " SSamp:s.b128"
	}
	operands += fields
	switch r.variant {
	case "ray":
		f := r.addMemory("", "Plain", target.All, parseSignature(r.signature, "v", "v", nil))
		f.event, f.syntax = "Ray", []string{"Dst", "VAddr", "SRsrc"}
	case "store":
		r.addMemory("", "Plain", target.All, dataOperands("<- any"+operands))
	case "atomic":
		r.addMemory("", "Plain", target.All, dataOperands("<- any"+operands))
		returning := dataOperands("any <- any^" + strings.Replace(operands, "CPol", "CPol=1", 1))
		r.addMemory("_RTN", "Plain", target.All, returning).returns = true
	default:
		r.addMemory("", "Plain", target.All, dataOperands("any <-"+operands))
		r.addMemory("_TFE", "TFE", target.All&^target.GFX90A, dataOperands("any <-"+operands+" VDstIn:v.any^"))
		if r.variant == "sample" {
			r.flags["event"] = "Sample"
		}
		if strings.HasPrefix(r.name, "IMAGE_SAMPLE") {
			f := r.addMemory("_nortn", "NoResult", target.FromGFX10, dataOperands("<-"+operands))
			f.syntax, f.traits = slices.Insert(f.syntax, 0, "Off"), append(f.traits, "SideEffects")
		}
	}
}
