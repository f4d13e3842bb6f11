/** What the Passes and Compare views' diffs share. */

import { Change, diff } from "@codemirror/merge";
import type { Extension } from "@codemirror/state";
import { lineNumbers } from "@codemirror/view";
import { baseExtensions, languageOf, readOnly } from "../editor/base";
import type { Language } from "../highlight/language";

/** The default limit lumps scattered edits together; the timeout keeps a large diff from stalling the page. */
const SEARCH = { scanLimit: 1e9, timeout: 80 };

/** Code units below the surrogates, each of which can stand for a line. */
const LINE_CODES = 0xd800;

/**
 * Matches whole lines first, since a diff of characters pairs up unrelated instructions by their common letters.
 * Runs that replace as many lines as they remove are then compared line by line.
 */
function diffByLines(before: string, after: string): Change[] {
  const codes = new Map<string, number>();
  const [a, b] = [before, after].map((text) => {
    const starts = [0];
    let coded = "";
    for (const line of text.match(/.*\n|.+/g) ?? []) {
      if (!codes.has(line)) codes.set(line, codes.size);
      coded += String.fromCharCode(codes.get(line) ?? 0);
      starts.push((starts.at(-1) ?? 0) + line.length);
    }
    return { coded, at: (line: number) => starts[line] ?? text.length };
  });
  if (!a || !b || codes.size > LINE_CODES) return [...diff(before, after, SEARCH)];
  return diff(a.coded, b.coded, SEARCH).flatMap(({ fromA, toA, fromB, toB }) => {
    if (toA - fromA !== toB - fromB) return [new Change(a.at(fromA), a.at(toA), b.at(fromB), b.at(toB))];
    return Array.from({ length: toA - fromA }, (_, line) => {
      const [startA, startB] = [a.at(fromA + line), b.at(fromB + line)];
      return diff(before.slice(startA, a.at(fromA + line + 1)), after.slice(startB, b.at(fromB + line + 1))).map(
        (change) => new Change(startA + change.fromA, startA + change.toA, startB + change.fromB, startB + change.toB),
      );
    }).flat();
  });
}

export const DIFF_OPTIONS = { diffConfig: { override: diffByLines }, collapseUnchanged: { margin: 4, minSize: 16 } };

export function diffExtensions(name: string, language: Language): Extension {
  return [baseExtensions(name), languageOf.of(() => language), lineNumbers(), readOnly];
}
