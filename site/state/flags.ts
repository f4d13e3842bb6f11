/** llc's command lines: the flags field, a test's RUN lines, and the command that matches the page. */

import type { Options } from "../../wasm/api";
import { isMir } from "../highlight/language";
import type { State } from "./state";

/** Splits as a shell does, for the quoting that flags need. */
function splitFlags(flags: string): string[] {
  const words = flags.match(/(?:[^\s"']|"[^"]*"|'[^']*'|["'])+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function joinFlags(words: string[]): string {
  return words.map((word) => (/^[-\w=+,.:/@%]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}

export function optionsOf({ cpu, waveSize, flags }: Pick<State, "cpu" | "waveSize" | "flags">): Options {
  return { cpu, waveSize, flags: splitFlags(flags) };
}

/** Separates a flag, spelled with "=" or a space, from the other words. */
function takeFlag(words: string[], name: string): { value?: string; rest: string[] } {
  const at = words.findIndex((word) => word.replace(/^--?/, "-").split("=")[0] === `-${name}`);
  const word = words[at];
  if (word === undefined) return { rest: words };
  if (word.includes("=")) return { value: word.slice(word.indexOf("=") + 1), rest: words.toSpliced(at, 1) };
  return { value: words[at + 1], rest: words.toSpliced(at, 2) };
}

/** Removes -mcpu, which would override the target menu. */
export function withoutCpu(flags: string): string {
  const { value, rest } = takeFlag(splitFlags(flags), "mcpu");
  return value === undefined ? flags : joinFlags(rest);
}

/** Removes the wave size from -mattr, where it would override the wave-size switch. */
export function withoutWaveSize(flags: string): string {
  const { value, rest } = takeFlag(splitFlags(flags), "mattr");
  if (!value?.includes("wavefrontsize")) return flags;
  const features = value.split(",").filter((feature) => !feature.includes("wavefrontsize"));
  return joinFlags(features.length > 0 ? [...rest, `-mattr=${features.join(",")}`] : rest);
}

export interface RunLine {
  cpu: string;
  flags: string;
}

/** Finds the distinct llc commands among the RUN lines of a test. */
export function runLines(source: string): RunLine[] {
  const lines = Array.from(source.matchAll(/^[ \t]*(?:;+|#|\/\/)[ \t]*RUN:(.*)/gm), (match) => match[1]?.trim());
  const found = new Map<string, RunLine>();
  for (const command of lines.join("\n").replaceAll("\\\n", " ").split("\n")) {
    const args = /(?:^|[\s|])llc(?:-\d+)?\s([^|]*)/.exec(command)?.[1];
    if (args === undefined) continue;
    const words = takeFlag(splitFlags(args.replace(/\d?[<>]\s*\S+/g, " ")), "o").rest;
    const { value: cpu = "", rest } = takeFlag(words, "mcpu");
    const flags = joinFlags(rest.filter((word) => word !== "-" && !word.startsWith("%")));
    found.set(`${cpu} ${flags}`, { cpu, flags });
  }
  return [...found.values()];
}

/** Returns the flags for a text that is pasted in place of the state's. Those of a RUN line leave with that line. */
export function flagsAfterPaste({ source, flags }: State, pasted: string): string {
  const offers = (text: string) => runLines(text).some((line) => line.flags === flags);
  return offers(source) && !offers(pasted) ? "" : flags;
}

/** Writes the llc command for a state. cpu is the processor that the compile settled on. */
export function llcCommand(state: State, cpu: string): string {
  const flags = splitFlags(state.flags);
  const has = (name: string) => takeFlag(flags, name).value !== undefined;
  const words = ["llc"];
  if (!has("mtriple") && !has("march") && !/^\s*target triple/m.test(state.source)) {
    words.push("-mtriple=amdgcn-amd-amdhsa");
  }
  if (!has("mcpu") && cpu) words.push(`-mcpu=${cpu}`);
  if (state.waveSize) words.push(`-mattr=+wavefrontsize${state.waveSize}`);
  return joinFlags([...words, ...flags, isMir(state.source) ? "input.mir" : "input.ll", "-o", "-"]);
}
