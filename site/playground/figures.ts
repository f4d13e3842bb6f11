/** A function's resource figures. */

import type { CompiledFunction } from "../../wasm/api";
import { button, h, setChildren } from "../ui/dom";
import type { Playground } from "./playground";

interface Figure {
  label: string;
  text: string;
  title: string;
}

function figuresOf(compiled: CompiledFunction): Figure[] {
  const least = compiled.lowerBound ? "≥ " : "";
  const most = compiled.lowerBound ? "≤ " : "";
  const all: (Figure | false)[] = [
    { label: "VGPRs", text: `${least}${compiled.vgprs}`, title: "Vector registers" },
    compiled.agprs > 0 && { label: "AGPRs", text: `${least}${compiled.agprs}`, title: "Accumulation registers" },
    { label: "SGPRs", text: `${least}${compiled.sgprs}`, title: "Scalar registers" },
    { label: "Scratch", text: `${least}${compiled.scratchBytes} B`, title: "Private memory for each lane" },
    { label: "LDS", text: `${least}${compiled.ldsBytes} B`, title: "Static LDS for each workgroup" },
    compiled.occupancy > 0 && {
      label: "Occupancy",
      text: `${most}${compiled.occupancy}`,
      title: "Waves for each SIMD",
    },
    { label: "Code", text: `${compiled.codeBytes} B`, title: "The size of the machine code" },
  ];
  return all.filter((figure) => figure !== false);
}

function figureElement(playground: Playground, { label, text, title }: Figure): HTMLElement {
  const explain = async () => (await import("../explain/occupancy")).showOccupancy(playground);
  const value =
    label === "Occupancy"
      ? button(text, explain, { class: "link", "aria-label": `Occupancy ${text}: what limits it` })
      : text;
  return h("div", { title, "data-figure": label }, h("dt", {}, label), h("dd", {}, value));
}

export function figures(playground: Playground): HTMLElement {
  const list = h("dl", { class: "figures" });
  function render(): void {
    const { good } = playground.output.value;
    const compiled = playground.chosenFunction();
    const shown = compiled ? figuresOf(compiled) : [];
    if (good) {
      const text = `${good.milliseconds.toFixed(good.milliseconds < 10 ? 1 : 0)} ms`;
      shown.push({ label: "Compiled in", text, title: "Compile time for the whole module, in this browser" });
    }
    setChildren(
      list,
      shown.map((figure) => figureElement(playground, figure)),
    );
  }
  playground.output.watch(["good"], render);
  playground.state.watch(["function"], render);
  return list;
}
