import type { EditorView } from "@codemirror/view";

/** Returns the position of the character under the pointer, or undefined where there is no text. */
export function positionUnder(view: EditorView, { clientX: x, clientY: y }: MouseEvent): number | undefined {
  const position = view.posAtCoords({ x, y });
  const box = position === null ? null : view.coordsAtPos(position);
  const near =
    box && Math.abs(box.left - x) <= view.defaultCharacterWidth && Math.abs(y - box.top) < 1.5 * view.defaultLineHeight;
  return near && position !== null ? position : undefined;
}

/** Returns the start of the line that the pointer is level with, or undefined below the text. */
export function lineUnder(view: EditorView, { clientY }: MouseEvent): number | undefined {
  const height = clientY - view.documentTop;
  const { from, bottom } = view.lineBlockAtHeight(height);
  return height <= bottom ? from : undefined;
}
