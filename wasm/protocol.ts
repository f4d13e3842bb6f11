/** The messages between a Compiler and its worker. */

import type {
  Description,
  Diagnostic,
  OccupancyReport,
  Options,
  Resources,
  Result,
  RunOptions,
  RunResult,
  Target,
} from "./api";

/** The methods of invoke in main.go. */
export interface Methods {
  compile(source: string | Uint8Array, options: Options): Result;
  targets(): Target[];
  decode(file: Uint8Array): { text: string; diagnostics: Diagnostic[] };
  describe(instruction: string, cpu: string): Description;
  occupancy(cpu: string, waveSize: number, use: Resources): OccupancyReport;
  run(source: string | Uint8Array, launch: string, options: RunOptions): RunResult;
  proposeLaunch(source: string, kernel: string, options: Options): { text: string; diagnostics: Diagnostic[] };
  /** Starts the worker's one session, which the three methods after it drive. */
  debug(assembly: string, launch: string, options: Options, wave: number): Diagnostic[];
  seek(step: number): null;
  continue(breakpoints: number[], budget: number): boolean;
  state(): WaveState;
}

/** core.WaveState. Masks are in decimal, and memory is in base64. */
export interface WaveState {
  step: number;
  line: number;
  executed: number;
  waves: number;
  done: boolean;
  cycles: number;
  fault: Diagnostic | null;
  waveSize: number;
  exec: string;
  vcc: string;
  scc: boolean;
  m0: number;
  sgprs: number[];
  vgprs: number[][];
  agprs: number[][];
  pending: { line: number; counter: string; registers: string }[];
  lds: string;
  buffers: { argument: number; type: string; bytes: string }[];
}

export type Method = keyof Methods;

export interface Request {
  /** Sent with a worker's first request. */
  module?: WebAssembly.Module;
  method: Method;
  args: unknown[];
}

export interface Reply {
  /** JSON: {"value": ...} or {"error": "..."}. */
  json: string;
  milliseconds: number;
  /** Set if the worker must not be used again. */
  spent: boolean;
}

/** What browsers' and Node's message ports have in common. */
export interface Port {
  addEventListener(type: "message", listener: (event: Event) => void): void;
  postMessage(message: Reply): void;
}
