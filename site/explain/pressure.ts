/** The gutter that plots the registers live at each instruction. */

import type { Extension } from "@codemirror/state";
import { GutterMarker } from "@codemirror/view";
import { outsideGutter } from "../editor/gutter";
import type { Listing } from "../editor/listing";
import { h } from "../ui/dom";
import type { CurrentAnswers } from "./answers";

/** Bars fill the gutter at the function's peak, but a handful of registers should not look like many. */
const LEAST_SCALE = 16;

class Bars extends GutterMarker {
  constructor(
    readonly vgprs: number,
    readonly sgprs: number,
    readonly scale: number,
  ) {
    super();
  }

  override eq(other: Bars): boolean {
    return other.vgprs === this.vgprs && other.sgprs === this.sgprs && other.scale === this.scale;
  }

  override toDOM(): Node {
    const bar = (file: string, count: number) => {
      const element = h("div", { class: file });
      element.style.width = `${(100 * count) / this.scale}%`;
      return element;
    };
    const title = `Live: ${this.vgprs} VGPRs, ${this.sgprs} SGPRs`;
    return h("div", { class: "pressure", title }, bar("vgprs", this.vgprs), bar("sgprs", this.sgprs));
  }
}

export function pressureGutter(listing: Listing, current: CurrentAnswers): Extension {
  let scaled: { lines: number[]; scale: number } | undefined;

  function scale(): number {
    const { lines } = listing.excerpt;
    if (scaled?.lines !== lines) {
      const counts = lines
        .map((line) => current()?.instruction(line))
        .map((at) => Math.max(at?.liveVgprs ?? 0, at?.liveSgprs ?? 0));
      scaled = { lines, scale: counts.reduce((a, b) => Math.max(a, b), LEAST_SCALE) };
    }
    return scaled.scale;
  }

  return outsideGutter({
    class: "pressure-gutter",
    lineMarker(_, line) {
      const instruction = current()?.instruction(listing.lineAt(line.from));
      return instruction ? new Bars(instruction.liveVgprs, instruction.liveSgprs, scale()) : null;
    },
  });
}
