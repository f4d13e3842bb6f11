/** Chooses the right side of a comparison. */

import type { Playground } from "../../playground/playground";
import { findTarget, flagsField, targetOptions } from "../../playground/target-controls";
import { h, setChildren } from "../../ui/dom";

const PASTED = "pasted";

export function controls({ state, output }: Playground, signal: AbortSignal): HTMLElement {
  const choose = () => {
    const otherPasted = other.value === PASTED;
    state.update({ otherPasted, otherCpu: otherPasted ? "" : other.value, otherWaveSize: 0 });
  };
  const other: HTMLSelectElement = h(
    "select",
    { class: "target", onchange: choose },
    h("option", { value: "" }, "The same processor"),
    h("option", { value: PASTED }, "Pasted assembly"),
    ...targetOptions(),
  );
  const wave: HTMLSelectElement = h("select", {
    "aria-label": "Wave size of the right side",
    onchange: () => state.update({ otherWaveSize: Number(wave.value) }),
  });
  const flags = flagsField("Flags of the right side", () => state.update({ otherFlags: flags.value }));
  const pasted: HTMLTextAreaElement = h("textarea", {
    class: "pasted",
    rows: 3,
    wrap: "off",
    spellcheck: "false",
    "aria-label": "Pasted assembly",
    oninput: () => state.update({ otherAssembly: pasted.value }),
  });

  function render(): void {
    const { otherPasted, otherCpu, otherWaveSize, otherFlags, otherAssembly } = state.value;
    const sizes = findTarget(otherCpu || (output.value.good?.result.cpu ?? ""))?.waveSizes ?? [];
    other.value = otherPasted ? PASTED : (findTarget(otherCpu)?.name ?? "");
    setChildren(
      wave,
      sizes.map((size, index) =>
        h("option", { value: index === 0 ? 0 : size, selected: size === otherWaveSize }, `wave${size}`),
      ),
    );
    flags.value = otherFlags;
    pasted.value = otherAssembly;
    wave.hidden = otherPasted;
    flags.hidden = otherPasted;
    pasted.hidden = !otherPasted;
  }
  state.render(["otherPasted", "otherCpu", "otherWaveSize", "otherFlags", "otherAssembly"], render, signal);
  output.watch(["good"], render, signal);
  return h("div", { class: "view-bar" }, h("label", { class: "group" }, "Compare with", other), wave, flags, pasted);
}
