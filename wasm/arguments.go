//go:build js

package main

import (
	"reflect"
	"strings"

	"github.com/hack-pad/safejs"
)

// argument converts a JavaScript value. It panics, in words for the caller, on a value of the wrong type.
func argument[T any](value safejs.Value) T {
	var converted T
	convert(reflect.ValueOf(&converted).Elem(), value, "an argument")
	return converted
}

func convert(to reflect.Value, from safejs.Value, name string) {
	if from.IsUndefined() || from.IsNull() {
		return
	}
	switch kind := to.Kind(); {
	case kind == reflect.String && from.Type() == safejs.TypeString:
		to.SetString(must(from.String()))
	case kind == reflect.String && isA(from, "Uint8Array"):
		data := make([]byte, must(from.Length()))
		must(safejs.CopyBytesToGo(data, from))
		to.SetString(string(data))
	case to.CanInt() && from.Type() == safejs.TypeNumber:
		to.SetInt(int64(must(from.Int())))
	case kind == reflect.Bool && from.Type() == safejs.TypeBoolean:
		to.SetBool(must(from.Bool()))
	case kind == reflect.Slice && isA(from, "Array"):
		length := must(from.Length())
		to.Set(reflect.MakeSlice(to.Type(), length, length))
		for i := range length {
			convert(to.Index(i), must(from.Index(i)), "each of "+name)
		}
	case kind == reflect.Struct && from.Type() == safejs.TypeObject:
		convertObject(to, from)
	default:
		panic(name + " must be of type " + to.Type().String() + ", not " + from.Type().String())
	}
}

// convertObject matches properties to fields whatever their case: waveSize sets WaveSize.
func convertObject(to reflect.Value, from safejs.Value) {
	keys := must(must(safejs.Global().Get("Object")).Call("keys", from))
	for _, key := range argument[[]string](keys) {
		field := to.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, key) })
		if !field.IsValid() {
			panic("there is no option " + key)
		}
		convert(field, must(from.Get(key)), key)
	}
}

func isA(value safejs.Value, class string) bool {
	return must(value.InstanceOf(must(safejs.Global().Get(class))))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
