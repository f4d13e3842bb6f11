/** The left pane: the IR editor, its RUN lines and its diagnostics. */

import type { Diagnostic } from "../../wasm/api";
import { type RunLine, runLines } from "../state/flags";
import { button, h, setChildren } from "../ui/dom";
import { download } from "../ui/export";
import type { Playground } from "./playground";

const MOST_DIAGNOSTICS = 100;
const LONGEST_LOG = 200_000;

export function sourcePane(playground: Playground): HTMLElement {
  const { source, state, output } = playground;
  const title = h("h2");
  state.render(["source"], () => title.replaceChildren(source.holdsMir ? "MIR" : "LLVM IR"));

  const messages = h("div", { class: "diagnostics", role: "log", "aria-label": "Messages" });
  output.watch(["latest"], () => {
    const { diagnostics = [], log } = output.value.latest ?? {};
    const listed = diagnostics.slice(0, MOST_DIAGNOSTICS);
    source.underline(listed);
    setChildren(messages, [...listed.map((diagnostic) => diagnosticRow(playground, diagnostic)), log && logRow(log)]);
    if (messages.hasChildNodes()) messages.tabIndex = 0;
  });

  const bar = h("div", { class: "pane-bar" }, title, runLineMenu(playground));
  return h("div", { class: "pane source-pane" }, bar, source.host, messages);
}

function diagnosticRow({ source }: Playground, { severity, message, line, column }: Diagnostic): HTMLElement {
  const jump = () => {
    source.select(line, column);
    source.view.focus();
  };
  return h(
    "div",
    { class: `diagnostic ${severity}` },
    h("strong", {}, severity),
    line > 0 && button(`${line}:${column}`, jump, { class: "link", title: "Go to this place" }),
    h("span", {}, message),
  );
}

function logRow(log: string): HTMLElement {
  return h(
    "details",
    { class: "log" },
    h("summary", {}, "The compiler's log"),
    button("Download all of it", () => download("gfxc.log", log)),
    h("pre", {}, log.slice(0, LONGEST_LOG)),
  );
}

/** Offers the llc commands in a pasted test's RUN lines. */
function runLineMenu({ state, output }: Playground): HTMLElement {
  let offered: RunLine[] = [];
  const apply = () => {
    const line = offered[menu.selectedIndex - 1];
    if (line) state.update({ ...line, waveSize: 0 });
  };
  const menu: HTMLSelectElement = h("select", {
    class: "run-lines",
    "aria-label": "RUN lines",
    hidden: true,
    onchange: apply,
  });
  output.watch(["latest"], () => {
    const { source, cpu, flags } = state.value;
    offered = runLines(source);
    menu.hidden = offered.length === 0;
    setChildren(menu, [
      h("option", {}, `Apply a RUN line (${offered.length})…`),
      ...offered.map((line) => h("option", {}, line.cpu ? `-mcpu=${line.cpu} ${line.flags}` : line.flags)),
    ]);
    menu.selectedIndex = 1 + offered.findIndex((line) => line.cpu === cpu && line.flags === flags);
  });
  return menu;
}
