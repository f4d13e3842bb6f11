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
  /** Runs a launch file's JSON in the emulator. The source is IR or assembly. A fault resolves, with diagnostics. */
  run(source: string | Uint8Array, launch: string, options?: RunOptions, call?: CallOptions): Promise<RunResult>;
  /** Lists the processors, oldest family first. */
  targets(): Promise<Target[]>;
  /** Looks up a line of a processor's assembly. Rejects if there is no such instruction. */
  describe(instruction: string, cpu: string): Promise<Description>;
  /** Works out what limits a kernel's waves. A waveSize of 0 is the processor's default. */
  occupancy(cpu: string, waveSize: number, use: Resources): Promise<OccupancyReport>;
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
  /** Asks for Result.explanation. */
  explain?: boolean;
  /** Asks for Result.passes. */
  passes?: boolean;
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
  explanation?: Explanation;
  passes?: Pass[];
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
  /** A size that the kernel permits and at which `occupancy` holds. */
  workgroupSize: number;
  /** VGPRs that are claimed but not used, to keep `occupancy` within "amdgpu-waves-per-eu". */
  paddingVgprs?: number;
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

export interface RunOptions extends Options {
  /** Makes approximate instructions, such as v_rcp, err by their documented bound. */
  inexact?: boolean;
  /** Limits the work of the launch. The default is 40 million. */
  steps?: number;
}

export interface RunResult {
  /** The JSON that `gfxc run` prints, with the arguments after the launch. Empty after an error. */
  output: string;
  /** The waves' instructions, without waits, no-ops and hints. */
  executed: number;
  /** An estimate for comparing two versions of a kernel, not a prediction of time. */
  cycles: number;
  diagnostics: Diagnostic[];
  launchDiagnostics: Diagnostic[];
}

export interface Pass {
  name: string;
  summary: string;
  /** Each function that the pass changed, afterwards: as IR before irtranslator, and from there on as MIR. */
  changes: { function: string; text: string }[];
}

/** What the passes recorded about their choices. "line" is in the assembly and "irLine" in the input; 0 is none. */
export interface Explanation {
  instructions: ExplainedInstruction[];
  values: ExplainedValue[];
  /** The files that the debug info names. */
  sources: SourceFile[];
}

export interface ExplainedInstruction {
  line: number;
  irLine: number;
  /** A position in Explanation.sources, counted from 1, and a line of that file. */
  source: number;
  sourceLine: number;
  bytes: number;
  liveVgprs: number;
  liveSgprs: number;
  reasons: Reason[];
}

export interface Reason {
  kind: "wait" | "hazard" | "vgpr" | "clobber" | "spill";
  text: string;
  /** The instructions and the lines of IR that the text speaks of. */
  lines: number[];
  irLines: number[];
  /** A position in Explanation.values, counted from 1. */
  value?: number;
}

export interface ExplainedValue {
  /** As in the IR, such as "%5". */
  name: string;
  function: string;
  irLine: number;
  divergent: boolean;
  /** Why it is divergent, in words that follow its name. */
  why: string;
  /** The position in Explanation.values, counted from 1, of the value that made it divergent; 0 at the root. */
  from: number;
}

export interface SourceFile {
  name: string;
  /** Present if the debug info embeds the source. */
  text?: string;
}

export interface Description {
  summary: string;
  /** A sentence for each of the comma-separated operands. */
  operands: string[];
  /** The mnemonic on each family that has the instruction. */
  spellings: { family: string; name: string }[];
}

export interface Resources {
  vgprs?: number;
  agprs?: number;
  sgprs?: number;
  /** Claimed beyond the VGPRs and AGPRs. */
  paddingVgprs?: number;
  /** For each workgroup, static and dynamic together. */
  ldsBytes?: number;
  workgroupSize: number;
}

export interface OccupancyReport {
  /** Waves per SIMD; 0 if one workgroup does not fit. */
  waves: number;
  maxWaves: number;
  limits: OccupancyLimit[];
}

/** The occupancy that one resource alone would allow. */
export interface OccupancyLimit {
  resource: "VGPRs" | "SGPRs" | "LDS" | "Workgroup size";
  waves: number;
  /** How many registers or bytes must go for it to allow more waves; 0 if that would not help. */
  fewer: number;
}
