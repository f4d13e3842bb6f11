/** The part of the compiler's output that is shown: one function, with or without its directives. */

import type { CompiledFunction } from "../../wasm/api";
import { type Language, outputLanguage } from "../highlight/language";
import syntax from "../highlight/syntax.json";

export interface Excerpt {
  text: string;
  language: Language;
  /** For each line of text, its number in the whole output. */
  lines: number[];
}

/** Cuts one function, or all if there is none, out of the compiler's output. */
export function excerpt(output: string, only: CompiledFunction | undefined, directives: boolean): Excerpt {
  const language = outputLanguage(output);
  const all = output.trimEnd().split(/\r?\n/);
  const keep = directives || language !== "asm" ? () => true : codeFilter();
  const lines: number[] = [];
  for (let line = only?.firstLine ?? 1; line <= Math.min(only?.lastLine ?? all.length, all.length); line++) {
    if (keep(all[line - 1] ?? "")) lines.push(line);
  }
  return { text: lines.map((line) => all[line - 1]).join("\n"), language, lines };
}

const directive = new RegExp(syntax.directive);
const metadataStart = new RegExp(syntax.metadataStart);
const metadataEnd = new RegExp(syntax.metadataEnd);

/** Returns a test that is true of labels and instructions. It must be given the lines in order. */
export function codeFilter(): (line: string) => boolean {
  let inMetadata = false;
  return (line) => {
    inMetadata = (inMetadata || metadataStart.test(line)) && !metadataEnd.test(line);
    return !inMetadata && !directive.test(line);
  };
}
