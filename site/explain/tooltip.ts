/** Brings up an answer under the pointer, or for Ctrl+I or a tap. */

import type { Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
  tooltips,
} from "@codemirror/view";
import { type Child, h } from "../ui/dom";

type Source = (view: EditorView, position: number) => Promise<Child[]> | Child[];

export function answerTooltips(source: Source): Extension {
  const tooltip = hoverTooltip(
    async (view, position): Promise<Tooltip | null> => {
      const line = view.state.doc.lineAt(position);
      const before = /\S*$/.exec(line.text.slice(0, position - line.from))?.[0] ?? "";
      const after = /^\S*/.exec(line.text.slice(position - line.from))?.[0] ?? "";
      const children = (await source(view, position)).filter(Boolean);
      if (children.length === 0) return null;
      const dom = h("div", { class: "answer", role: "tooltip" }, ...children);
      return { pos: position - before.length, end: position + after.length, create: () => ({ dom }) };
    },
    { hideOnChange: true, hoverTime: 350 },
  );
  function ask(view: EditorView): boolean {
    activateHover(view, view.state.selection.main.head, 1, {
      tooltip,
      until: (change) => change.selection !== undefined,
    });
    return true;
  }
  function close(view: EditorView): boolean {
    view.dispatch({ effects: closeHoverTooltips });
    return false;
  }
  return [
    tooltip,
    tooltips({ position: "fixed" }),
    keymap.of([
      { key: "Mod-i", run: ask },
      { key: "Escape", run: close },
    ]),
    EditorView.domEventHandlers({
      click: (event, view) => void ((event as PointerEvent).pointerType === "touch" && ask(view)),
      blur: (_, view) => void (view.dom.querySelector(".answer:hover") || close(view)),
    }),
  ];
}
