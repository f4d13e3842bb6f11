/** The Run view's listing: breakpoints, and the instruction that is next or that faulted. */

import { type EditorView, GutterMarker, keymap } from "@codemirror/view";
import { scrollToPosition } from "../../editor/base";
import { outsideGutter, redrawGutters } from "../../editor/gutter";
import { Layer } from "../../editor/layer";
import { Listing } from "../../editor/listing";
import { labelLinks, nameUses } from "../../explain/names";
import { h } from "../../ui/dom";

class Dot extends GutterMarker {
  constructor(private readonly className: string) {
    super();
  }

  override toDOM(): Node {
    return h("div", { class: this.className, title: "Breakpoint (F9)" });
  }
}

const SET = new Dot("breakpoint set");
const UNSET = new Dot("breakpoint");

function isInstruction(view: EditorView, position: number): boolean {
  return /^\s*[a-z]\w*(?:\s|$)/.test(view.state.doc.lineAt(position).text);
}

export class Program {
  /** Lines of the whole assembly. */
  readonly breakpoints = new Set<number>();
  readonly listing: Listing;
  readonly #current = new Layer();

  constructor() {
    this.listing = new Listing("Running code", [
      outsideGutter({
        lineMarker: (view, { from }) => (isInstruction(view, from) ? this.#dotAt(from) : null),
        domEventHandlers: { click: (view, { from }) => this.#toggle(view, from) },
      }),
      keymap.of([{ key: "F9", run: (view) => this.#toggle(view, view.state.selection.main.head) }]),
      this.#current.extension,
      nameUses,
      labelLinks,
    ]);
  }

  point(line: number, faulted: boolean): void {
    const starts = this.listing.startsOf([line]);
    this.#current.setLines(this.listing.view, starts, faulted ? "problem-line" : "next-line");
    if (starts[0] !== undefined) scrollToPosition(this.listing.view, starts[0]);
  }

  #dotAt(position: number): Dot {
    return this.breakpoints.has(this.listing.lineAt(position)) ? SET : UNSET;
  }

  #toggle(view: EditorView, position: number): boolean {
    const line = this.listing.lineAt(position);
    if (!this.breakpoints.delete(line) && isInstruction(view, position)) this.breakpoints.add(line);
    redrawGutters(view);
    return true;
  }
}
