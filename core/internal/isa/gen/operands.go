package main

import (
	"log"
	"slices"
	"strconv"
	"strings"
)

// operand is one operand of a form. Its strings are the names of isa's constants.
type operand struct {
	role, typ     string
	files         string // letters, as in the tables, and m for a lane mask; empty for a field
	dwords, bytes int
	value         int
	flags         []string
	isDef, noMods bool
}

type valueType struct {
	name  string
	bytes int
}

var valueTypes = map[string]valueType{
	"u8": {"I32", 1}, "i8": {"I32", 1}, "b8": {"I32", 1},
	"u16": {"I16", 2}, "i16": {"I16", 2}, "b16": {"I16", 2}, "f16": {"F16", 2}, "bf16": {"BF16", 2},
	"v2i16": {"V2I16", 4}, "v2f16": {"V2F16", 4}, "v2bf16": {"V2BF16", 4},
	"i32": {"I32", 4}, "b32": {"I32", 4}, "f32": {"F32", 4}, "addr": {"I32", 4},
	"i64": {"I64", 8}, "b64": {"I64", 8}, "f64": {"F64", 8}, "v2i32": {"V2I32", 8}, "v2f32": {"V2F32", 8},
	"mask": {"Untyped", 0}, "any": {"Untyped", 0},
}

func parseType(text string) valueType {
	element, count, isTuple := strings.Cut(text, "x")
	if t, ok := valueTypes[element]; ok {
		if n, _ := strconv.Atoi(count); isTuple {
			t.bytes *= n
		}
		return t
	}
	bits, err := strconv.Atoi(strings.TrimPrefix(text, "b"))
	if err != nil {
		log.Fatalf("unknown type %q", text)
	}
	return valueType{"Untyped", bits / 8}
}

var operandMarks = [][2]string{{"!", "EarlyClobber"}, {"^1", "TiedToSecond"}, {"^", "Tied"}}

// parseOperand reads one operand. Its role and files stay empty if the text leaves them to the shape.
func parseOperand(text string) operand {
	var o operand
	text, o.noMods = strings.CutSuffix(text, "~")
	for _, mark := range operandMarks {
		if rest, ok := strings.CutSuffix(text, mark[0]); ok {
			text, o.flags = rest, append(o.flags, mark[1])
		}
	}
	if role, rest, ok := strings.Cut(text, ":"); ok {
		o.role, text = role, rest
	} else if text[0] >= 'A' && text[0] <= 'Z' {
		role, value, _ := strings.Cut(text, "=")
		o.role, o.typ = role, "Untyped"
		o.value, _ = strconv.Atoi(value)
		return o
	}
	if files, rest, ok := strings.Cut(text, "."); ok {
		o.files, text = files, rest
	}
	switch text {
	case "mask":
		o.files = "m"
	case "addr":
		o.role, o.files = "VAddr", "v"
	}
	t := parseType(text)
	o.typ, o.bytes, o.dwords = t.name, t.bytes, (t.bytes+3)/4
	return o
}

// parseList reads operands whose roles and files are all written out.
func parseList(text string) []operand {
	var list []operand
	for word := range strings.FieldsSeq(text) {
		list = append(list, parseOperand(word))
	}
	return list
}

var sourceRoles = []string{"Src0", "Src1", "Src2", "Src3"}

// parseSignature reads "results <- uses". Unnamed uses take the roles in turn, and the default files.
func parseSignature(text, defFiles, useFiles string, roles []string) []operand {
	results, uses, _ := strings.Cut(text, "<-")
	list := parseList(results)
	numDefs := len(list)
	list = append(list, parseList(uses)...)
	for i := range list {
		o := &list[i]
		o.isDef = i < numDefs
		files := useFiles
		switch {
		case o.role != "":
			continue
		case o.isDef && o.files == "m":
			o.role = "SDst"
		case o.isDef:
			o.role, files = "Dst", defFiles
		default:
			o.role, roles = roles[0], roles[1:]
		}
		if o.files == "" {
			o.files = files
		}
	}
	return list
}

func (o operand) isSource() bool { return slices.Contains(sourceRoles[:3], o.role) }
func (o operand) isTied() bool   { return slices.Contains(o.flags, "Tied") }
func (o operand) isFloat() bool  { return strings.Contains(o.typ, "F") }
func (o operand) is16Bit() bool  { return o.bytes == 2 }

// without returns the operand with some files taken away.
func (o operand) without(letters string) operand {
	o.files = strings.Map(func(letter rune) rune {
		if strings.ContainsRune(letters, letter) {
			return -1
		}
		return letter
	}, o.files)
	return o
}

// as returns a use of the same shape in another role.
func (o operand) as(role string, flags ...string) operand {
	o.role, o.isDef, o.flags = role, false, flags
	return o
}

func find(list []operand, role string) int {
	return slices.IndexFunc(list, func(o operand) bool { return o.role == role })
}
