import { spawnInBrowser } from "../../wasm/browser-thread";
import { Compiler } from "../../wasm/compiler";
import { fetchModule } from "../../wasm/module";

let loading: Promise<Compiler> | undefined;

/** Downloads the site's wasm once, or again if that failed. */
export function loadCompiler(onProgress: (done: number) => void): Promise<Compiler> {
  loading ??= fetchModule(new URL(WASM_FILE, import.meta.url), (bytes) =>
    onProgress(Math.min(1, bytes / WASM_BYTES)),
  ).then(
    (module) => new Compiler(module, spawnInBrowser),
    (error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}
