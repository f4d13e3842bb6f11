/** Tints the IR's values by whether all lanes hold the same one. */

import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { eachVisibleLine } from "../editor/base";
import { tokens } from "../highlight/tokens";
import { h } from "../ui/dom";
import type { Answers, CurrentAnswers } from "./answers";

const UNIFORM = Decoration.mark({ class: "uniform" });
const DIVERGENT = Decoration.mark({ class: "divergent" });

function tintValues(view: EditorView, answers: Answers): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  eachVisibleLine(view, (line) => {
    for (const { kind, from, to } of tokens("llvm", line.text)) {
      const value = kind === "value" && answers.value(line.text.slice(from, to), line.number);
      if (value) builder.add(line.from + from, line.from + to, value.divergent ? DIVERGENT : UNIFORM);
    }
  });
  return builder.finish();
}

/** Between an edit and its answers the old tints move with the text, so that typing does not make them flicker. */
export function uniformityTint(current: CurrentAnswers): Extension {
  return ViewPlugin.define(
    () => ({
      decorations: Decoration.none,
      drawn: undefined as Answers | undefined,
      update({ view, changes, docChanged, viewportChanged }: ViewUpdate) {
        const answers = current();
        if (docChanged) this.decorations = this.decorations.map(changes);
        else if (answers && (answers !== this.drawn || viewportChanged)) this.decorations = tintValues(view, answers);
        this.drawn = answers;
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}

export function uniformityKey(): HTMLElement {
  return h(
    "p",
    { class: "uniformity-key", hidden: true },
    h("span", { class: "uniform", title: "The same in every lane" }, "uniform"),
    h("span", { class: "divergent", title: "May differ from lane to lane" }, "divergent"),
  );
}
