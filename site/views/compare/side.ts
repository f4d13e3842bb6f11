/** One side of a comparison: its instructions in a common layout, and its figures. */

import type { CompiledFunction, Result } from "../../../wasm/api";
import { codeFilter, excerpt } from "../../editor/excerpt";
import type { Language } from "../../highlight/language";

export interface Side {
  text: string;
  language: Language;
  figures: Map<string, number>;
}

/** Each figure's field in a compile, and the closing comment that gives it in llc's output. */
const FIGURES: [label: string, field: keyof CompiledFunction, comment: RegExp][] = [
  ["VGPRs", "vgprs", /^; NumVgprs: (\d+)/m],
  ["AGPRs", "agprs", /^; NumAgprs: (\d+)/m],
  ["SGPRs", "sgprs", /^; (?:Total)?NumSgprs: (\d+)/m],
  ["Scratch", "scratchBytes", /^; ScratchSize: (\d+)/m],
  ["LDS", "ldsBytes", /^; LDSByteSize: (\d+)/m],
  ["Occupancy", "occupancy", /^; Occupancy: (\d+)/m],
  ["Code bytes", "codeBytes", /^; codeLenInByte = (\d+)/m],
];

export const FIGURE_LABELS = ["Instructions", ...FIGURES.map(([label]) => label)];

/** llvm-objdump writes "0000000000001600 <name>:" for a label, and an instruction's words in a comment. */
const DUMPED_LABEL = /^[0-9a-f]+ <(.+)>:\s*$/gm;
const DUMPED_WORDS = /\/\/ [0-9A-F]+:((?: [0-9A-F]{8})+)/g;
const DUMP_HEADING = /^(?:.*:\s+file format .*|Disassembly of section .*)$/gm;
/** A terminal's colour codes, and the lines of a Markdown fence. */
const WRAPPING = /\p{Cc}\[[\d;]*m|^\s*```.*/gmu;
/** What follows the last instruction of a function in a dump. */
const PADDING = /^\s*(?:$|s_code_end|s_nop 0 |\.\.\.)/;
const FUNCTION_LABEL = /^(?![.;]|L\d+:)("[^"]*"|[^\s:]+):/gm;

function plainSide(code: string, figures: Map<string, number>): Side {
  const lines = code
    .split("\n")
    .map((line) => line.replace(/\s*(?:;|\/\/).*/, "").trim())
    .filter((line) => line !== "")
    .map((line) => (line.endsWith(":") ? line : `  ${line.replace(/\s+/g, " ")}`));
  figures.set("Instructions", lines.filter((line) => line.startsWith(" ")).length);
  return { text: `${lines.join("\n")}\n`, language: "asm", figures };
}

/** The figures are the chosen function's, and so is the code unless whole is set. */
export function compiledSide(result: Result, chosen: CompiledFunction | undefined, whole: boolean): Side {
  const { text, language } = excerpt(result.assembly, whole ? undefined : chosen, false);
  const figures = new Map(chosen ? FIGURES.map(([label, field]) => [label, Number(chosen[field])]) : []);
  return language === "asm" ? plainSide(text, figures) : { text, language, figures };
}

/** Reads llc's or llvm-objdump's text: the named function if it is there, else all of it. */
export function pastedSide(pasted: string, name: string | undefined): Side {
  const all = pasted
    .replace(/\r\n?/g, "\n")
    .replace(WRAPPING, "")
    .replace(DUMP_HEADING, "")
    .replace(DUMPED_LABEL, "$1:");
  const labels = [...all.matchAll(FUNCTION_LABEL)];
  const at = labels.findIndex((label) => label[1]?.replace(/^"|"$/g, "") === name);
  const lines = (at < 0 ? all : all.slice(labels[at]?.index, labels[at + 1]?.index)).split("\n");
  const text = lines.slice(0, lines.findLastIndex((line) => !PADDING.test(line)) + 1).join("\n");

  const figures = new Map<string, number>();
  for (const [label, , comment] of FIGURES) {
    const value = comment.exec(text)?.[1];
    if (value) figures.set(label, Number(value));
  }
  const words = [...text.matchAll(DUMPED_WORDS)].flatMap((match) => match[1]?.trim().split(" ") ?? []);
  if (words.length > 0) figures.set("Code bytes", 4 * words.length);
  return plainSide(text.split("\n").filter(codeFilter()).join("\n"), figures);
}
