/** The headings of the Run view's tables, and the switch of formats that stands beside them. */

import { button, type Child, h, setPressed } from "../../ui/dom";
import { FORMATS, type Format } from "./format";

export function heading(title: string, ...controls: Child[]): HTMLElement {
  return h("div", { class: "heading" }, h("h3", {}, title), ...controls);
}

export class FormatSwitch {
  readonly element: HTMLElement;
  readonly #buttons = new Map<Format, HTMLElement>();
  #value: Format = "integer";

  constructor(name: string, onChoose: () => void) {
    for (const format of Object.keys(FORMATS) as Format[]) {
      const choose = () => {
        this.value = format;
        onChoose();
      };
      this.#buttons.set(format, button(FORMATS[format], choose, { "aria-pressed": String(format === this.#value) }));
    }
    this.element = h("div", { class: "segmented", role: "group", "aria-label": name }, ...this.#buttons.values());
  }

  get value(): Format {
    return this.#value;
  }

  set value(chosen: Format) {
    this.#value = chosen;
    for (const [format, element] of this.#buttons) setPressed(element, format === chosen);
  }
}
