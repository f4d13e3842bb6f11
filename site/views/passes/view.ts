/** The Passes view: the pipeline as a list, and what each pass changed. */

import { unifiedMergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import type { Pass } from "../../../wasm/api";
import { editorHost } from "../../editor/base";
import { compileAside } from "../../playground/compile";
import type { MountView } from "../../playground/output-pane";
import { latestOnly } from "../../state/latest-only";
import { button, h, setChildren, setPressed } from "../../ui/dom";
import { firstError } from "../../ui/errors";
import { DIFF_OPTIONS, diffExtensions } from "../diff";

/** A pass, and the shown functions before and after it. */
interface Step {
  pass: Pass;
  /** The pass's name, numbered from its second run on. */
  id: string;
  before: string;
  after: string;
}

/** A function's text is IR until it has been translated, and from then on the blocks of MIR. */
const isIr = (text: string) => text.startsWith("define");

/** name is the function to follow, or undefined for all. */
function stepsOf(passes: Pass[], name: string | undefined): Step[] {
  const texts = new Map<string, string>();
  let after = "";
  return passes.map((pass, index) => {
    const before = after;
    const changes = pass.changes.filter((change) => name === undefined || change.function === name);
    for (const { function: symbol, text } of changes) texts.set(symbol, isIr(text) ? text : `name: ${symbol}\n${text}`);
    if (changes.length > 0) after = [...texts.values()].join("\n");
    const earlier = passes.slice(0, index).filter((other) => other.name === pass.name).length;
    return { pass, id: earlier > 0 ? `${pass.name},${earlier}` : pass.name, before, after };
  });
}

export const mount: MountView = (panel, playground, signal) => {
  const { state, output } = playground;
  const list = h("ul", { class: "pass-list", "aria-label": "Passes" });
  const summary = h("p", { role: "status" }, "Running the passes…");
  const { host, root } = editorHost();
  panel.append(list, h("div", { class: "column" }, h("div", { class: "view-bar" }, summary), host));
  let passes: Pass[] = [];
  let steps: Step[] = [];
  let editor: EditorView | undefined;
  let shownId: string | undefined;

  function showList(): void {
    steps = stepsOf(passes, playground.shownFunction()?.name);
    const item = ({ pass, id, before, after }: Step) => {
      const attributes = before === after ? { title: "No change" } : { title: "Changed the code", class: "changed" };
      return h(
        "li",
        {},
        button(pass.name, () => state.update({ pass: id }), attributes),
      );
    };
    setChildren(list, steps.map(item));
    showStep();
  }

  function showStep(): void {
    const step = steps.find(({ id }) => id === state.value.pass) ?? steps.find(({ before, after }) => before !== after);
    for (const [index, item] of list.querySelectorAll("button").entries()) setPressed(item, steps[index] === step);
    const scrollTo = step?.id === shownId ? editor?.scrollSnapshot() : undefined;
    shownId = step?.id;
    editor?.destroy();
    if (!step) return;
    const { pass, before, after } = step;
    setChildren(summary, [
      h("strong", {}, `${pass.name}. `),
      pass.summary,
      before === after && " It changed nothing here.",
    ]);
    const comparable = before !== "" && before !== after && isIr(before) === isIr(after);
    const diff = comparable
      ? unifiedMergeView({ original: before, mergeControls: false, syntaxHighlightDeletions: false, ...DIFF_OPTIONS })
      : [];
    const extensions = [diffExtensions("Code after the pass", isIr(after) ? "llvm" : "mir"), diff];
    editor = new EditorView({ doc: after, extensions, parent: root, root, scrollTo });
  }

  const update = latestOnly(signal, async (current) => {
    const { good, busy } = output.value;
    const result = good && !busy && (await compileAside(playground, good.state, current, { passes: true }));
    if (!result || current.aborted) return;
    passes = result.passes ?? [];
    summary.textContent = firstError(result.diagnostics)?.message ?? "";
    showList();
  });
  output.render(["good", "busy"], update, signal);
  state.watch(["function"], showList, signal);
  state.watch(["pass"], showStep, signal);
  signal.addEventListener("abort", () => editor?.destroy());
};
