/** The right pane: the views' tabs, the figures, and the ISA or the view that is open. */

import { excerpt } from "../editor/excerpt";
import { latestOnly } from "../state/latest-only";
import { VIEWS, type View } from "../state/state";
import { button, h, setPressed } from "../ui/dom";
import { messageOf } from "../ui/errors";
import { copyButton, download } from "../ui/export";
import { figures } from "./figures";
import { functionMenu } from "./function-menu";
import type { Playground } from "./playground";

/** A view fills the panel, and cleans up when the signal is aborted. */
export type MountView = (panel: HTMLElement, playground: Playground, signal: AbortSignal) => void | Promise<void>;

const VIEW_TABLE: Record<View, { title: string; load?: () => Promise<{ mount: MountView }> }> = {
  isa: { title: "ISA" },
  passes: { title: "Passes", load: () => import("../views/passes/view") },
  compare: { title: "Compare", load: () => import("../views/compare/view") },
  graph: { title: "Control flow", load: () => import("../views/graph/view") },
  run: { title: "Run", load: () => import("../views/run/view") },
};

export function outputPane(playground: Playground): HTMLElement {
  const { state, output, listing } = playground;
  function showCode(): void {
    const assembly = output.value.good?.result.assembly ?? "";
    listing.show(excerpt(assembly, playground.shownFunction(), state.value.directives));
  }
  output.watch(["good"], showCode);
  state.watch(["function", "directives"], showCode);
  state.watch(["function"], () => listing.view.scrollDOM.scrollTo(0, 0));

  const pane = h(
    "div",
    { class: "pane output-pane" },
    h("div", { class: "pane-bar" }, tabs(playground), actions(playground)),
    h("div", { class: "summary" }, functionMenu(playground), figures(playground)),
    progress(playground),
    h("div", { class: "output" }, listing.host, viewPanel(playground)),
  );
  output.render(["latest", "good", "busy"], () => {
    const { latest, good, busy } = output.value;
    pane.classList.toggle("stale", latest !== good?.result);
    pane.setAttribute("aria-busy", String(busy));
  });
  return pane;
}

function tabs({ state }: Playground): HTMLElement {
  const buttons = VIEWS.map((view) => {
    const tab = button(VIEW_TABLE[view].title, () => state.update({ view }));
    state.render(["view"], () => setPressed(tab, state.value.view === view));
    return tab;
  });
  return h("div", { class: "tabs", role: "group", "aria-label": "View" }, ...buttons);
}

function actions(playground: Playground): HTMLElement {
  const { state, output, listing } = playground;
  const directives = button("Directives", () => state.update({ directives: !state.value.directives }), {
    title: "Show directives, comments and metadata",
  });
  state.render(["directives"], () => setPressed(directives, state.value.directives));
  function save(): void {
    const result = output.value.good?.result;
    const name = playground.chosenFunction()?.name.slice(0, 60) ?? "module";
    if (result) download(`${name}-${result.cpu}.${listing.excerpt.language === "mir" ? "mir" : "s"}`, result.assembly);
  }
  return h(
    "div",
    { class: "actions" },
    directives,
    copyButton(() => `${listing.excerpt.text}\n`, "Copy the lines in view"),
    button("Download", save, { title: "Save the whole module, ready for an assembler" }),
  );
}

function progress({ output }: Playground): HTMLElement {
  const bar = h("progress", { max: 1 });
  const element = h("label", { class: "loading" }, "Loading the compiler", bar);
  output.render(["loaded", "latest"], () => {
    bar.value = output.value.loaded;
    element.hidden = output.value.latest !== undefined;
  });
  return element;
}

function viewPanel(playground: Playground): HTMLElement {
  const panel = h("div", { class: "view" });
  const open = latestOnly(undefined, async (signal) => {
    panel.replaceChildren();
    try {
      const view = await VIEW_TABLE[playground.state.value.view].load?.();
      if (!signal.aborted) await view?.mount(panel, playground, signal);
    } catch (error) {
      panel.append(
        h("p", { class: "placeholder" }, `This view could not be loaded (${messageOf(error)}). Reload the page.`),
      );
    }
  });
  playground.state.render(["view"], open);
  return panel;
}
