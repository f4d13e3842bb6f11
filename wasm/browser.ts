/** The npm package's entry point for browsers and bundlers. */

import type * as api from "./api";
import { spawnInBrowser } from "./browser-thread";
import { Compiler, publicApi } from "./compiler";
import { fetchModule } from "./module";

export const load: typeof api.load = async (options = {}) => {
  const module = await fetchModule(options.wasm ?? new URL("./gfxc.wasm", import.meta.url));
  return publicApi(new Compiler(module, spawnInBrowser));
};
