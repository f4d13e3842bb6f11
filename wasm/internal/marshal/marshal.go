// Package marshal writes core's results as JSON, following their json tags. It stands in for encoding/json,
// which would add a twelfth to the download, and differs from it in two ways that suit JavaScript:
// a nil slice is [], and a uint64 is a string, since a number would lose its low bits.
package marshal

import (
	"encoding/base64"
	"reflect"
	"strconv"
	"strings"
)

// JSON writes a value made of structs, pointers, slices, strings, integers and booleans.
func JSON(value any) []byte {
	return appendValue(nil, reflect.ValueOf(value))
}

func appendValue(out []byte, value reflect.Value) []byte {
	switch kind := value.Kind(); {
	case kind == reflect.Invalid:
		return append(out, "null"...)
	case kind == reflect.Pointer:
		return appendValue(out, value.Elem())
	case kind == reflect.Bool:
		return strconv.AppendBool(out, value.Bool())
	case kind == reflect.Uint64:
		return appendString(out, strconv.FormatUint(value.Uint(), 10))
	case value.CanInt():
		return strconv.AppendInt(out, value.Int(), 10)
	case value.CanUint():
		return strconv.AppendUint(out, value.Uint(), 10)
	case kind == reflect.String:
		return appendString(out, value.String())
	case kind == reflect.Slice:
		return appendSlice(out, value)
	case kind == reflect.Struct:
		return appendStruct(out, value, fieldsOf(value.Type()))
	}
	panic("marshal: no JSON form for " + value.Type().String())
}

func appendSlice(out []byte, slice reflect.Value) []byte {
	element := slice.Type().Elem()
	if element.Kind() == reflect.Uint8 {
		return append(base64.StdEncoding.AppendEncode(append(out, '"'), slice.Bytes()), '"')
	}
	var fields []field
	if element.Kind() == reflect.Struct {
		fields = fieldsOf(element)
	}
	out = append(out, '[')
	for i := range slice.Len() {
		if i > 0 {
			out = append(out, ',')
		}
		if fields != nil {
			out = appendStruct(out, slice.Index(i), fields)
		} else {
			out = appendValue(out, slice.Index(i))
		}
	}
	return append(out, ']')
}

type field struct {
	index     int
	name      string
	omitEmpty bool
}

// fieldsOf lists the fields that have a json tag.
func fieldsOf(structure reflect.Type) []field {
	var fields []field
	for i := range structure.NumField() {
		name, option, _ := strings.Cut(structure.Field(i).Tag.Get("json"), ",")
		if name != "" && name != "-" {
			fields = append(fields, field{index: i, name: name, omitEmpty: option == "omitempty"})
		}
	}
	return fields
}

func appendStruct(out []byte, structure reflect.Value, fields []field) []byte {
	out = append(out, '{')
	start := len(out)
	for _, field := range fields {
		value := structure.Field(field.index)
		if field.omitEmpty && value.IsZero() {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = append(appendString(out, field.name), ':')
		out = appendValue(out, value)
	}
	return append(out, '}')
}

func appendString(out []byte, text string) []byte {
	const hexDigits = "0123456789abcdef"
	out = append(out, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, `\n`...)
		case c == '\t':
			out = append(out, `\t`...)
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15])
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}
