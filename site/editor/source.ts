/** The IR editor. */

import { history, historyKeymap, insertNewlineKeepIndent, isolateHistory } from "@codemirror/commands";
import { EditorState, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Diagnostic } from "../../wasm/api";
import { FUNCTION_NAME, isMir } from "../highlight/language";
import { baseExtensions, createEditor, languageOf, readOnly, scrollToPosition } from "./base";
import { Layer } from "./layer";

/** MIR is told from IR by this much of the text's start and end. */
const SAMPLE_CHARACTERS = 50_000;

function holdsMir(doc: Text): boolean {
  const end = doc.sliceString(Math.max(0, doc.length - SAMPLE_CHARACTERS));
  return isMir(doc.sliceString(0, SAMPLE_CHARACTERS)) || isMir(end);
}

const mir = StateField.define<boolean>({
  create: (state) => holdsMir(state.doc),
  update: (value, transaction) => (transaction.docChanged ? holdsMir(transaction.newDoc) : value),
});

const LONG_MODULE_LINES = 100;

/** A long module that is pasted over everything is shown from its start: its end is only metadata. */
const pasteShowsStart = EditorState.transactionFilter.of((transaction) => {
  const { startState, newDoc } = transaction;
  const { from, to } = startState.selection.main;
  const replacesAll = transaction.isUserEvent("input.paste") && to - from === startState.doc.length;
  return replacesAll && newDoc.lines > LONG_MODULE_LINES
    ? [transaction, { selection: { anchor: 0 }, sequential: true }]
    : transaction;
});

/** pasted is set if the edit brought in a block of text rather than a keystroke's worth. */
type OnEdit = (text: string, pasted: boolean) => void;

export class SourceEditor {
  readonly host: HTMLElement;
  readonly view: EditorView;
  readonly #underlines = new Layer();
  #text: string;

  constructor(text: string, editable: boolean, onEdit: OnEdit) {
    this.#text = text;
    ({ host: this.host, view: this.view } = createEditor(text, [
      mir,
      languageOf.of((state) => (state.field(mir) ? "mir" : "llvm")),
      lineNumbers(),
      history(),
      pasteShowsStart,
      keymap.of([{ key: "Enter", run: insertNewlineKeepIndent }, ...historyKeymap]),
      placeholder("Paste LLVM IR or MIR here, or drop a file."),
      this.#underlines.extension,
      baseExtensions("IR"),
      editable ? [] : readOnly,
      // A dropped file is the page's to open, as bytes.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged || update.transactions.some((transaction) => transaction.isUserEvent("open"))) return;
        let pasted = false;
        update.changes.iterChanges((_fromA, _toA, _fromB, _toB, inserted) => {
          pasted ||= inserted.lines > 2;
        });
        this.#text = update.state.doc.toString();
        onEdit(this.#text, pasted);
      }),
    ]));
  }

  get holdsMir(): boolean {
    return this.view.state.field(mir);
  }

  /** Replaces the text, in a step that can be undone. */
  setText(text: string): void {
    if (text === this.#text) return;
    this.#text = text;
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({
      changes,
      selection: { anchor: 0 },
      userEvent: "open",
      annotations: isolateHistory.of("full"),
    });
    this.view.scrollDOM.scrollTo(0, 0);
  }

  underline(diagnostics: Diagnostic[]): void {
    const ranges = diagnostics.flatMap(({ severity, message, line, column }) => {
      if (line === 0 || severity === "note") return [];
      const { from, to } = this.#span(line, column);
      const spec = { class: `underline-${severity}`, attributes: { title: message } };
      return [
        from < to ? Decoration.mark(spec).range(from, to) : Decoration.line({ class: "problem-line" }).range(from),
      ];
    });
    this.#underlines.set(this.view, ranges);
  }

  select(line: number, column: number): void {
    const anchor = this.#span(line, column).from;
    this.view.dispatch({ selection: { anchor } });
    scrollToPosition(this.view, anchor);
  }

  /** Scrolls the definition of a function to the top, if the text has one. */
  showDefinition(symbol: string): void {
    const text = this.view.state.doc.toString();
    for (const { index, 1: name } of text.matchAll(FUNCTION_NAME)) {
      if (name === symbol || name === `"${symbol}"`) this.view.scrollDOM.scrollTop = this.view.lineBlockAt(index).top;
    }
  }

  /** Returns the token at a place, or the line's last character if the place is past its end. */
  #span(lineNumber: number, column: number): { from: number; to: number } {
    const { doc } = this.view.state;
    const line = doc.line(Math.min(lineNumber, doc.lines));
    // The compiler counts characters, and JavaScript UTF-16 units.
    const before = Array.from(line.text.slice(0, 2 * column)).slice(0, Math.max(0, column - 1));
    const offset = Math.max(0, Math.min(before.join("").length, line.length - 1));
    const token = /^(?:[%@!#$]?(?:[-\w.$]+|"[^"]*")|.)?/u.exec(line.text.slice(offset))?.[0] ?? "";
    return { from: line.from + offset, to: line.from + offset + token.length };
  }
}
