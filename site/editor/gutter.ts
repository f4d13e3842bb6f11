import { type Extension, StateEffect } from "@codemirror/state";
import { type EditorView, gutter } from "@codemirror/view";

const redraw = StateEffect.define<null>();

/** Makes a gutter whose markers come from outside the editor's state. Call redrawGutters when they change. */
export function outsideGutter(config: Parameters<typeof gutter>[0]): Extension {
  return gutter({
    ...config,
    lineMarkerChange: ({ transactions }) => transactions.some(({ effects }) => effects.some((one) => one.is(redraw))),
  });
}

export function redrawGutters(view: EditorView): void {
  view.dispatch({ effects: redraw.of(null) });
}
