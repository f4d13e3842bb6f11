/** A read-only editor that shows some of the lines of assembly or MIR, under their own line numbers. */

import { Compartment, type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { Store } from "../state/store";
import { baseExtensions, changeBetween, createEditor, languageOf, readOnly, scrollToPosition } from "./base";
import type { Excerpt } from "./excerpt";
import { Layer } from "./layer";

const setExcerpt = StateEffect.define<Excerpt>();

const shown = StateField.define<Excerpt>({
  create: () => ({ text: "", language: "asm", lines: [] }),
  update: (value, transaction) => transaction.effects.find((effect) => effect.is(setExcerpt))?.value ?? value,
});

function numbersOf({ lines }: Excerpt): Extension {
  return lineNumbers({ formatNumber: (row) => String(lines[row - 1] ?? lines.at(-1) ?? row) });
}

export class Listing {
  readonly host: HTMLElement;
  readonly view: EditorView;
  /** The line of the output that the cursor was last put on. */
  readonly cursor = new Store({ line: 0 });
  readonly #block = new Layer();
  readonly #numbers = new Compartment();
  #rows = new Map<number, number>();

  constructor(name: string, extensions: Extension = []) {
    ({ host: this.host, view: this.view } = createEditor("", [
      extensions,
      shown,
      this.#block.extension,
      EditorView.updateListener.of(({ selectionSet, state }) => {
        if (selectionSet) this.cursor.update({ line: this.lineAt(state.selection.main.head) });
      }),
      languageOf.of((state) => state.field(shown).language),
      this.#numbers.of(lineNumbers()),
      baseExtensions(name),
      readOnly,
    ]));
  }

  get excerpt(): Excerpt {
    return this.view.state.field(shown);
  }

  show(next: Excerpt): void {
    this.#rows = new Map(next.lines.map((line, index) => [line, index + 1]));
    const effects = [setExcerpt.of(next), this.#numbers.reconfigure(numbersOf(next))];
    this.view.dispatch({ changes: changeBetween(this.excerpt.text, next.text), effects });
  }

  /** Returns the output's line number at a position in the editor. */
  lineAt(position: number): number {
    return this.excerpt.lines[this.view.state.doc.lineAt(position).number - 1] ?? 0;
  }

  /** Returns where those of the output's lines that are shown start in the editor. */
  startsOf(lines: number[]): number[] {
    return lines.flatMap((line) => {
      const row = this.#rows.get(line);
      return row ? [this.view.state.doc.line(row).from] : [];
    });
  }

  /** Tints some of the output's lines, in place of those tinted before. */
  markBlock(lines: number[]): void {
    this.#block.setLines(this.view, this.startsOf(lines), "block-line");
  }

  /** Puts the cursor on a line of the output, if it is shown. */
  select(line: number): void {
    const [anchor] = this.startsOf([line]);
    if (anchor === undefined) return;
    this.view.dispatch({ selection: { anchor } });
    scrollToPosition(this.view, anchor);
  }
}
