//go:build js

// Command wasm is the core as a WebAssembly module for browsers and Node. It gives the worker one function,
// gfxcCall(method, ...arguments), which returns JSON. protocol.ts is the other side of the methods table.
package main

import (
	"fmt"
	"runtime/debug"

	"github.com/hack-pad/safejs"

	"github.com/gfxc/gfxc/core"
	"github.com/gfxc/gfxc/wasm/internal/marshal"
)

// gcPercent trades memory for speed; the loader replaces a worker whose heap has grown large.
const gcPercent = 400

// memoryLimit makes the collector work harder well before wasm's 4 GB are used up.
const memoryLimit = 768 << 20

func main() {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(memoryLimit)
	entry := must(safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any { return call(args) }))
	if err := safejs.Global().Set("gfxcCall", entry.Value()); err != nil {
		panic(err)
	}
	select {}
}

// call returns {"value": ...}, or {"error": "..."} if the method panicked.
func call(args []safejs.Value) (reply string) {
	defer func() {
		if fault := recover(); fault != nil {
			reply = `{"error":` + string(marshal.JSON(fmt.Sprint(fault))) + "}"
		}
	}()
	value := invoke(must(args[0].String()), args[1:])
	return `{"value":` + string(marshal.JSON(value)) + "}"
}

func invoke(method string, args []safejs.Value) any {
	switch method {
	case "compile":
		return core.Compile(argument[string](args[0]), argument[core.Options](args[1]))
	case "targets":
		return core.Targets()
	}
	panic("no method " + method)
}
