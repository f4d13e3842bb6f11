/** The table of both sides' figures. */

import { h } from "../../ui/dom";
import { FIGURE_LABELS, type Side } from "./side";

/** Each side comes with its name. The right one's figures are marked as better or worse than the left's. */
export function figureRows(left: [string, Side], right: [string, Side | undefined]): HTMLElement[] {
  const labels = FIGURE_LABELS.filter(
    (label) => label !== "AGPRs" || left[1].figures.get(label) || right[1]?.figures.get(label),
  );
  const row = (position: string, [name, side]: [string, Side | undefined]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("small", {}, `${position} `), name),
      ...labels.map((label) => {
        const value = side?.figures.get(label);
        const change = (value ?? Number.NaN) - (left[1].figures.get(label) ?? Number.NaN);
        const better = label === "Occupancy" ? change > 0 : change < 0;
        const note =
          Boolean(change) &&
          h("small", { class: better ? "better" : "worse" }, ` ${change > 0 ? "+" : "−"}${Math.abs(change)}`);
        return h("td", {}, String(value ?? "–"), note);
      }),
    );
  const head = h("tr", {}, h("td"), ...labels.map((label) => h("th", { scope: "col" }, label)));
  return [head, row("Left", left), row("Right", right)];
}
