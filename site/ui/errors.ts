import type { Diagnostic } from "../../wasm/api";

export function firstError(diagnostics: Diagnostic[]): Diagnostic | undefined {
  return diagnostics.find(({ severity }) => severity === "error");
}

/** An error from another frame is no instance of this one's Error, so its type is not tested. */
export function messageOf(error: unknown): string {
  return (error as Error).message ?? String(error);
}
