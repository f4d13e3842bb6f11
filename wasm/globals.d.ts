/** The text of browser-worker.ts, bundled; the build supplies it. */
declare const WORKER_SOURCE: string;

/** The toolchain's lib/wasm/wasm_exec.js, which defines Go. */
declare module "go-wasm-exec";

declare class Go {
  importObject: WebAssembly.Imports;
  exited: boolean;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Defined by main.go once it runs. Returns undefined if Go's runtime dies. */
declare function gfxcCall(method: string, ...args: unknown[]): string | undefined;
