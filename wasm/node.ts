/** The npm package's entry point for Node. */

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import type * as api from "./api";
import { Compiler, publicApi, type Spawn } from "./compiler";
import { compileModule } from "./module";

/** The worker keeps the process alive only while it has a request to answer. */
const spawnInNode: Spawn = (onReply, onError) => {
  // Flags such as --input-type, which a worker would inherit, stop it from loading a file.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", (reply) => {
    worker.unref();
    onReply(reply);
  });
  worker.on("error", (error) => onError(error.message));
  return {
    post(request) {
      worker.ref();
      worker.postMessage(request);
    },
    terminate: () => void worker.terminate(),
  };
};

export const load: typeof api.load = async (options = {}) => {
  const bytes = await readFile(options.wasm ?? new URL("./gfxc.wasm", import.meta.url));
  return publicApi(new Compiler(await compileModule(new Uint8Array(bytes)), spawnInNode));
};
