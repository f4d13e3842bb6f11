#!/usr/bin/env node
/** The package's gfxc command: the WASI build, with this process's arguments, files and standard streams. */

import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

// V8's fast calls into node:wasi crash once the wasm heap has grown.
setFlagsFromString("--no-turbo-fast-api-calls");
// Loading node:wasi warns that it is experimental, which would mix with the compiler's diagnostics.
process.removeAllListeners("warning");
const { WASI } = await import("node:wasi");

// Go makes the standard streams non-blocking, and node:wasi then fails on a full or empty pipe.
const keepBlocking = () => 0;

const wasi = new WASI({
  version: "preview1",
  args: ["gfxc", ...process.argv.slice(2)],
  env: { PWD: process.cwd() },
  preopens: { "/": "/" },
  returnOnExit: true,
});
const module = await WebAssembly.compile(readFileSync(new URL("../gfxc-wasi.wasm", import.meta.url)));
const imports = { wasi_snapshot_preview1: { ...wasi.wasiImport, fd_fdstat_set_flags: keepBlocking } };
process.exitCode = wasi.start(await WebAssembly.instantiate(module, imports));
