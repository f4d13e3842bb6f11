/** Highlights the lines of IR, ISA and embedded source that belong together. The pointer tints; the cursor also scrolls. */

import { StateEffect } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import type { ExplainedInstruction, SourceFile } from "../../wasm/api";
import { baseExtensions, changeBetween, createEditor, languageOf, readOnly, scrollToPosition } from "../editor/base";
import { Layer } from "../editor/layer";
import type { Playground } from "../playground/playground";
import { h } from "../ui/dom";
import type { CurrentAnswers } from "./answers";
import { lineUnder } from "./pointer";

/** One of the texts whose lines are linked. */
interface Pane {
  view: EditorView;
  /** Gives the instructions that the line starting at a position stands for. */
  instructionsAt(position: number): ExplainedInstruction[];
  /** Gives the starts of the lines that stand for instructions. */
  startsFor(instructions: ExplainedInstruction[]): number[];
}

function lineStarts(view: EditorView, lines: number[]): number[] {
  const { doc } = view.state;
  return [...new Set(lines)].filter((line) => line >= 1 && line <= doc.lines).map((line) => doc.line(line).from);
}

function irAndIsaPanes({ source, listing }: Playground, current: CurrentAnswers): Pane[] {
  const ir: Pane = {
    view: source.view,
    instructionsAt: (position) => current()?.madeFrom(source.view.state.doc.lineAt(position).number) ?? [],
    startsFor: (instructions) =>
      lineStarts(
        source.view,
        instructions.map(({ irLine }) => irLine),
      ),
  };
  const isa: Pane = {
    view: listing.view,
    instructionsAt: (position) =>
      current()?.madeFrom(current()?.instruction(listing.lineAt(position))?.irLine ?? 0) ?? [],
    startsFor: (instructions) => listing.startsOf(instructions.map(({ line }) => line)),
  };
  return [ir, isa];
}

/** The pane under the IR, for source that the debug info embeds. It shows the file that most instructions come from. */
function embeddedSource(current: CurrentAnswers): Pane & { element: HTMLElement; refresh(): void } {
  const { host, view } = createEditor("", [
    baseExtensions("Source"),
    languageOf.of(() => "c"),
    lineNumbers(),
    readOnly,
  ]);
  const title = h("h2");
  const element = h("div", { class: "embedded-source", hidden: true }, h("div", { class: "pane-bar" }, title), host);
  let file: SourceFile | undefined;
  const inFile = (instruction: ExplainedInstruction) => file !== undefined && current()?.sourceOf(instruction) === file;

  function refresh(): void {
    const explanation = current()?.explanation;
    if (!explanation) return;
    const uses = (index: number) => explanation.instructions.filter(({ source }) => source === index + 1).length;
    const embedded = explanation.sources.flatMap((source, index) =>
      source.text ? [{ source, uses: uses(index) }] : [],
    );
    file = embedded.sort((a, b) => b.uses - a.uses)[0]?.source;
    element.hidden = !file;
    title.textContent = file?.name ?? "";
    view.dispatch({ changes: changeBetween(view.state.doc.toString(), file?.text?.replace(/\r\n?/g, "\n") ?? "") });
  }
  return {
    element,
    view,
    refresh,
    instructionsAt(position) {
      const { number } = view.state.doc.lineAt(position);
      return current()?.explanation.instructions.filter((at) => at.sourceLine === number && inFile(at)) ?? [];
    },
    startsFor: (instructions) =>
      lineStarts(
        view,
        instructions.filter(inFile).map(({ sourceLine }) => sourceLine),
      ),
  };
}

export function linkLines(playground: Playground, current: CurrentAnswers): { refresh(): void } {
  const embedded = embeddedSource(current);
  playground.source.host.after(embedded.element);
  const panes = [...irAndIsaPanes(playground, current), embedded];
  const layer = new Layer();

  function highlight(from: Pane | undefined, position: number | undefined, scroll: boolean): void {
    const instructions = from && position !== undefined ? from.instructionsAt(position) : [];
    for (const pane of panes) {
      const starts = pane.startsFor(instructions);
      layer.setLines(pane.view, starts, "counterpart");
      if (scroll && pane !== from && starts[0] !== undefined) scrollToPosition(pane.view, starts[0]);
    }
  }
  function highlightCursor(scroll: boolean): void {
    const focused = panes.find(({ view }) => view.hasFocus);
    highlight(focused, focused?.view.state.selection.main.head, scroll);
  }

  for (const pane of panes) {
    let pointed: number | undefined;
    const handlers = EditorView.domEventHandlers({
      mousemove(event, view) {
        const start = lineUnder(view, event);
        if (start !== pointed) highlight(pane, start, false);
        pointed = start;
      },
      mouseleave() {
        pointed = undefined;
        highlightCursor(false);
      },
    });
    const cursor = EditorView.updateListener.of(({ selectionSet, docChanged, state }) => {
      if (selectionSet && !docChanged) queueMicrotask(() => highlight(pane, state.selection.main.head, true));
    });
    pane.view.dispatch({ effects: StateEffect.appendConfig.of([layer.extension, handlers, cursor]) });
  }

  return {
    refresh() {
      embedded.refresh();
      highlightCursor(false);
    },
  };
}
