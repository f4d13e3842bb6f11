/** Runs the Go program inside a worker, and answers one request at a time. */

import "go-wasm-exec";
import type { Port, Reply, Request } from "./protocol";

/** A wasm heap never shrinks, so a worker that has passed this size is replaced after a compile or a run. */
const LARGE_HEAP_BYTES = 512 << 20;

export function serve(port: Port): void {
  const go = new Go();
  let memory: WebAssembly.Memory;

  async function answer({ module, method, args }: Request): Promise<Reply> {
    if (module) {
      const instance = await WebAssembly.instantiate(module, go.importObject);
      memory = instance.exports.mem as WebAssembly.Memory;
      void go.run(instance);
    }
    const start = performance.now();
    const json = gfxcCall(method, ...args);
    if (json === undefined || go.exited) throw new Error("the compiler ran out of memory or stopped");
    const spent = (method === "compile" || method === "run") && memory.buffer.byteLength > LARGE_HEAP_BYTES;
    return { json, milliseconds: performance.now() - start, spent };
  }

  // A stack overflow arrives here as a RangeError, past Go's recover, and leaves the runtime unusable.
  const crash = (error: Error): Reply => ({
    json: JSON.stringify({ error: `internal fault: ${error.message}` }),
    milliseconds: 0,
    spent: true,
  });

  port.addEventListener("message", async (event) => {
    port.postMessage(await answer((event as MessageEvent<Request>).data).catch(crash));
  });
}
