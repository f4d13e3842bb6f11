/** The npm package's types. They mirror the Go package core. Lines and columns count from 1. */

/** Starts the compiler in a worker. */
export function load(options?: LoadOptions): Promise<Gfxc>;

export interface LoadOptions {
  /** Where gfxc.wasm is, plain or gzipped, if not beside the package's script. */
  wasm?: string | URL;
}

export interface Gfxc {
  /** Compiles LLVM IR or MIR, given as text or as a file's bytes. Bad input resolves, with diagnostics. */
  compile(source: string | Uint8Array, options?: Options, call?: CallOptions): Promise<Result>;
  /** Lists the processors, oldest family first. */
  targets(): Promise<Target[]>;
  /** Frees the worker and rejects the calls in progress. A later call starts a new worker. */
  close(): void;
}

export interface CallOptions {
  /** Rejects the call with the signal's reason, and stops the work. */
  signal?: AbortSignal;
}

export interface Options {
  /** A processor such as "gfx1100". The default is the one that the input names, else gfx900. */
  cpu?: string;
  /** 32 or 64, or 0 for the processor's default. */
  waveSize?: number;
  /** llc's flags, one word each. */
  flags?: string[];
}

export interface Result {
  /** ISA, or MIR if a flag stops the pipeline early. Empty after an error. */
  assembly: string;
  /** What llc would write to standard error besides diagnostics, such as the dumps of -print-after-all. */
  log?: string;
  diagnostics: Diagnostic[];
  /** The target that was compiled for. */
  cpu: string;
  waveSize: number;
  /** The processor that the input itself names. */
  inputCpu?: string;
  functions: CompiledFunction[];
}

export interface CompiledFunction {
  name: string;
  kernel: boolean;
  /** The function's lines in the assembly. */
  firstLine: number;
  lastLine: number;
  vgprs: number;
  agprs: number;
  sgprs: number;
  /** Per lane. */
  scratchBytes: number;
  /** Per workgroup. */
  ldsBytes: number;
  codeBytes: number;
  /** Waves per SIMD; 0 for a function that is only called. */
  occupancy: number;
  /** Set if the function reaches a callee that the module does not define. */
  lowerBound?: boolean;
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  message: string;
  /** Both are 0 for a message about no particular place. Columns count characters. */
  line: number;
  column: number;
}

export interface Target {
  name: string;
  /** The architecture, such as "CDNA 3". */
  family: string;
  /** Cards that have the processor, such as "MI300". */
  products: string;
  aliases: string[];
  /** The default comes first. */
  waveSizes: number[];
}
