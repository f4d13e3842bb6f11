/** The Compare view: the page's compile beside another target, other options or pasted assembly. */

import { MergeView } from "@codemirror/merge";
import type { Result } from "../../../wasm/api";
import { editorHost } from "../../editor/base";
import { compileState, succeeded } from "../../playground/compile-loop";
import type { MountView } from "../../playground/output-pane";
import type { Playground } from "../../playground/playground";
import { findTarget, flagsField, targetOptions } from "../../playground/target-controls";
import { latestOnly } from "../../state/latest-only";
import { WHOLE_MODULE } from "../../state/state";
import { h, setChildren } from "../../ui/dom";
import { DIFF_OPTIONS, diffExtensions } from "../diff";
import { compiledSide, FIGURE_LABELS, pastedSide, type Side } from "./side";

const PASTED = "pasted";

export const mount: MountView = (panel, playground, signal) => {
  const { state, output } = playground;
  const table = h("table", { class: "comparison", "aria-label": "Figures of both sides" });
  const message = h("p", { class: "placeholder", role: "status" });
  const { host, root } = editorHost();
  const figures = h("div", { class: "strip", tabindex: 0 }, table);
  panel.append(h("div", { class: "column" }, ...controls(playground, signal), figures, message, host));
  let merge: MergeView | undefined;

  const update = latestOnly(signal, async (current) => {
    const { good } = output.value;
    if (!good) return;
    const whole = state.value.function === WHOLE_MODULE;
    const left = compiledSide(good.result, playground.chosenFunction(), whole);
    const right = await otherSide(playground, whole, current);
    if (!right) return;

    merge?.destroy();
    const { name, side, problem = "" } = right;
    message.textContent = problem;
    message.hidden = !problem;
    setChildren(table, figureRows([nameOf(good.result, good.state.flags), left], [name, side]));
    merge =
      side &&
      new MergeView({
        a: { doc: left.text, extensions: diffExtensions("Left side", left.language) },
        b: { doc: side.text, extensions: diffExtensions("Right side", side.language) },
        parent: root,
        root,
        ...DIFF_OPTIONS,
      });
  });
  output.render(["good"], update, signal);
  state.watch(["function", "otherCpu", "otherWaveSize", "otherFlags", "otherPasted", "otherAssembly"], update, signal);
  signal.addEventListener("abort", () => merge?.destroy());
};

function nameOf({ cpu, waveSize }: Result, flags: string): string {
  return `${cpu} wave${waveSize} ${flags}`.trim();
}

async function otherSide(
  playground: Playground,
  whole: boolean,
  signal: AbortSignal,
): Promise<{ name: string; side?: Side; problem?: string } | undefined> {
  const { otherPasted, otherAssembly, otherCpu, otherWaveSize, otherFlags } = playground.state.value;
  const good = playground.output.value.good;
  if (otherPasted) {
    if (!otherAssembly.trim()) return { name: "Pasted", problem: "Paste assembly from llc or llvm-objdump -d above." };
    return { name: "Pasted", side: pastedSide(otherAssembly, whole ? undefined : playground.chosenFunction()?.name) };
  }
  if (!good) return undefined;
  const other = { ...good.state, cpu: otherCpu || good.result.cpu, waveSize: otherWaveSize, flags: otherFlags };
  const result = (await compileState(playground, other, signal))?.value;
  if (!result || signal.aborted) return undefined;
  if (succeeded(result)) {
    return { name: nameOf(result, otherFlags), side: compiledSide(result, playground.chosenFunction(result), whole) };
  }
  const error = result.diagnostics.find(({ severity }) => severity === "error");
  return { name: other.cpu, problem: `The right side does not compile: ${error?.message}` };
}

function figureRows(left: [string, Side], right: [string, Side | undefined]): HTMLElement[] {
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

function controls({ state, output }: Playground, signal: AbortSignal): HTMLElement[] {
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
  return [h("div", { class: "view-bar" }, h("label", { class: "group" }, "Compare with", other), wave, flags, pasted)];
}
