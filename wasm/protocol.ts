/** The messages between a Compiler and its worker. */

import type { Diagnostic, Options, Result, Target } from "./api";

/** The methods of invoke in main.go. */
export interface Methods {
  compile(source: string | Uint8Array, options: Options): Result;
  targets(): Target[];
  decode(file: Uint8Array): { text: string; diagnostics: Diagnostic[] };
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
