/** Light and dark. The site follows the system until the visitor chooses. */

import { h, svg } from "../ui/dom";

const KEY = "gfxc.theme";

export function applySavedTheme(): void {
  try {
    const theme = localStorage.getItem(KEY);
    if (theme) document.documentElement.dataset.theme = theme;
  } catch {
    // Storage is switched off.
  }
}

function toggle(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  try {
    localStorage.setItem(KEY, dataset.theme);
  } catch {
    // The choice then lasts as long as the page.
  }
}

export function themeButton(): HTMLElement {
  const icon = svg(
    "svg",
    { viewBox: "0 0 16 16", width: 16, height: 16, "aria-hidden": "true" },
    svg("circle", { cx: 8, cy: 8, r: 6.5, fill: "none", stroke: "currentColor", "stroke-width": 1.5 }),
    svg("path", { d: "M8 1.5a6.5 6.5 0 0 1 0 13z", fill: "currentColor" }),
  );
  const label = "Switch between light and dark";
  return h("button", { type: "button", class: "quiet", "aria-label": label, title: label, onclick: toggle }, icon);
}
