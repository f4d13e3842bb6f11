/** The editors' side of syntax.json. highlight.go is the generator's. */

import syntax from "./syntax.json";

export type Language = "llvm" | "mir" | "asm" | "c";

export interface Token {
  kind: string;
  from: number;
  to: number;
}

/** Lines are not coloured past this column: an initializer can be megabytes long. */
const LONGEST_LINE = 4000;

const patterns = new Map<Language, RegExp>();

export function tokens(language: Language, line: string): Token[] {
  const rules = syntax[language];
  const pattern = patterns.get(language) ?? new RegExp(rules.map((rule) => `(${rule[1]})`).join("|"), "g");
  patterns.set(language, pattern);
  const found: Token[] = [];
  for (const match of line.slice(0, LONGEST_LINE).matchAll(pattern)) {
    const kind = rules.find((_, rule) => match[rule + 1] !== undefined)?.[0];
    const to = match.index + match[0].length;
    if (kind) found.push({ kind, from: to - match[0].trimStart().length, to });
  }
  return found;
}

export function outputLanguage(output: string): Language {
  return output.startsWith("---") ? "mir" : "asm";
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
