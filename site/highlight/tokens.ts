/** The editors' side of syntax.json. highlight.go is the generator's. */

import type { Language } from "./language";
import syntax from "./syntax.json";

interface Token {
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
