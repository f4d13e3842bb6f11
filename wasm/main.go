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
	text := func(i int) string { return argument[string](args[i]) }
	switch method {
	case "compile":
		return core.Compile(text(0), argument[core.Options](args[1]))
	case "targets":
		return core.Targets()
	case "decode":
		return newTextResult(core.Decode(text(0)))
	case "describe":
		return must(core.Describe(text(0), text(1)))
	case "occupancy":
		return must(core.Occupancy(text(0), argument[int](args[1]), argument[core.Resources](args[2])))
	case "run":
		return core.Run(text(0), text(1), argument[core.RunOptions](args[2]))
	case "proposeLaunch":
		return newTextResult(core.ProposeLaunch(text(0), text(1), argument[core.Options](args[2])))
	case "debug":
		return startSession(text(0), text(1), argument[core.Options](args[2]), argument[int](args[3]))
	case "seek":
		session.Seek(argument[int](args[0]))
		return nil
	case "continue":
		return session.Continue(argument[[]int](args[0]), argument[int](args[1]))
	case "state":
		return session.State()
	}
	panic("no method " + method)
}
