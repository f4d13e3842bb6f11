import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** A set of decorations that code outside the editor replaces as a whole. They move with edits. */
export class Layer {
  readonly #replace = StateEffect.define<DecorationSet>();

  readonly extension: Extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (decorations, transaction) =>
      transaction.effects.findLast((effect) => effect.is(this.#replace))?.value ?? decorations.map(transaction.changes),
    provide: (field) => EditorView.decorations.from(field),
  });

  set(view: EditorView, ranges: Range<Decoration>[]): void {
    view.dispatch({ effects: this.#replace.of(Decoration.set(ranges, true)) });
  }

  /** Gives a class to whole lines, named by their starts. */
  setLines(view: EditorView, starts: number[], className: string): void {
    const decoration = Decoration.line({ class: className });
    this.set(
      view,
      starts.map((start) => decoration.range(start)),
    );
  }
}
