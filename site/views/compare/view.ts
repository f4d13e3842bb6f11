/** The Compare view: the page's compile beside another target, other options or pasted assembly. */

import { MergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import type { Result } from "../../../wasm/api";
import { editorHost } from "../../editor/base";
import { compileAside } from "../../playground/compile";
import type { MountView } from "../../playground/output-pane";
import type { Playground } from "../../playground/playground";
import { latestOnly } from "../../state/latest-only";
import { WHOLE_MODULE } from "../../state/state";
import { h, setChildren } from "../../ui/dom";
import { firstError } from "../../ui/errors";
import { DIFF_OPTIONS, diffExtensions } from "../diff";
import { controls } from "./controls";
import { figureRows } from "./figures";
import { compiledSide, pastedSide, type Side } from "./side";

const SAME = "Both sides have the same code. Choose another processor, wave size or flags above.";

export const mount: MountView = (panel, playground, signal) => {
  const { state, output } = playground;
  const table = h("table", { class: "comparison", "aria-label": "Figures of both sides" });
  const message = h("p", { class: "placeholder", role: "status" });
  const { host, root } = editorHost();
  const figures = h("div", { class: "strip", tabindex: 0 }, table);
  panel.append(h("div", { class: "column" }, controls(playground, signal), figures, message, host));
  let merge: MergeView | undefined;

  const update = latestOnly(signal, async (current) => {
    const { good, busy } = output.value;
    if (!good || busy) return;
    const whole = state.value.function === WHOLE_MODULE;
    const left = compiledSide(good.result, playground.chosenFunction(), whole);
    const right = await otherSide(playground, whole, current);
    if (!right) return;

    const top = merge?.dom.scrollTop;
    merge?.destroy();
    const { name, side, problem = "" } = right;
    message.textContent = side?.text === left.text ? SAME : problem;
    message.hidden = !message.textContent;
    setChildren(table, figureRows([nameOf(good.result, good.state.flags), left], [name, side]));
    merge =
      side &&
      new MergeView({
        a: { doc: left.text, extensions: [diffExtensions("Left side", left.language), EditorView.lineWrapping] },
        b: { doc: side.text, extensions: [diffExtensions("Right side", side.language), EditorView.lineWrapping] },
        parent: root,
        root,
        ...DIFF_OPTIONS,
      });
    merge?.dom.scrollTo({ top });
  });
  output.render(["good", "busy"], update, signal);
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
  const result = await compileAside(playground, other, signal);
  if (!result || signal.aborted) return undefined;
  const error = firstError(result.diagnostics);
  if (error) return { name: other.cpu, problem: `The right side does not compile: ${error.message}` };
  return { name: nameOf(result, otherFlags), side: compiledSide(result, playground.chosenFunction(result), whole) };
}
