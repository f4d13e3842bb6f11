/** Registers and labels in a listing: pointing at one marks its other uses, and a label leads to its block. */

import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { eachVisibleLine, languageOf, scrollToPosition } from "../editor/base";
import { tokens } from "../highlight/tokens";
import { positionUnder } from "./pointer";

/** A label, or the registers from first to last of one file. */
interface Name {
  file: string;
  first: number;
  last: number;
}

interface NameAt extends Name {
  from: number;
  to: number;
}

const NAMED_KINDS = ["vgpr", "sgpr", "label", "value"];

function parseName(text: string): Name {
  const [, file, first, last] = /^([a-z]+)\[?(\d+)(?::(\d+)\]|\.[lh])?$/.exec(text) ?? [];
  if (file) return { file, first: Number(first), last: Number(last ?? first) };
  const [, pair, half] = /^(.+)_(lo|hi)$/.exec(text) ?? [];
  if (pair && !text.startsWith(".")) return { file: pair, first: Number(half === "hi"), last: Number(half === "hi") };
  return { file: text.replace(/:$/, ""), first: 0, last: 1 };
}

function namesIn(view: EditorView, line: { from: number; text: string }): NameAt[] {
  return tokens(view.state.facet(languageOf)(view.state), line.text)
    .filter(({ kind }) => NAMED_KINDS.includes(kind))
    .map(({ from, to }) => ({ ...parseName(line.text.slice(from, to)), from: line.from + from, to: line.from + to }));
}

function nameAt(view: EditorView, position: number | undefined): NameAt | undefined {
  if (position === undefined) return undefined;
  return namesIn(view, view.state.doc.lineAt(position)).find(({ from, to }) => from <= position && position <= to);
}

const point = StateEffect.define<Name | null>();

const pointedAt = StateField.define<Name | null>({
  create: () => null,
  update(name, transaction) {
    const effect = transaction.effects.find((other) => other.is(point));
    return effect ? effect.value : transaction.docChanged || transaction.selection ? null : name;
  },
});

const uses = EditorView.decorations.of((view) => {
  const { main } = view.state.selection;
  const name = view.state.field(pointedAt) ?? (view.hasFocus && main.empty ? nameAt(view, main.head) : undefined);
  if (!name) return Decoration.none;
  const ranges: Range<Decoration>[] = [];
  const mark = Decoration.mark({ class: name.file.startsWith(".L") ? "same-name label-link" : "same-name" });
  eachVisibleLine(view, (line) => {
    for (const { file, first, last, from, to } of namesIn(view, line)) {
      if (file === name.file && first <= name.last && last >= name.first) ranges.push(mark.range(from, to));
    }
  });
  return Decoration.set(ranges);
});

function followLabel(view: EditorView, position: number | undefined): boolean {
  const name = nameAt(view, position);
  const anchor = name?.file.startsWith(".L") ? view.state.doc.toString().indexOf(`\n${name.file}:`) + 1 : 0;
  if (anchor === 0) return false;
  view.dispatch({ selection: { anchor } });
  scrollToPosition(view, anchor);
  return true;
}

function pointTo(view: EditorView, name: Name | null): void {
  const before = view.state.field(pointedAt);
  const same = before?.file === name?.file && before?.first === name?.first && before?.last === name?.last;
  if (!same) view.dispatch({ effects: point.of(name) });
}

export const nameUses: Extension = [
  pointedAt,
  uses,
  EditorView.domEventHandlers({
    mousemove: (event, view) => pointTo(view, nameAt(view, positionUnder(view, event)) ?? null),
    mouseleave: (_, view) => pointTo(view, null),
  }),
];

export const labelLinks: Extension = [
  EditorView.domEventHandlers({
    click: (event, view) => view.state.selection.main.empty && followLabel(view, positionUnder(view, event)),
  }),
  keymap.of([{ key: "Enter", run: (view) => followLabel(view, view.state.selection.main.head) }]),
];
