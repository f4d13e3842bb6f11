/** The playground as a page of its own: with examples, files, drafts and links. */

import { EXAMPLES } from "../examples/examples";
import { EMPTY_STATE } from "../state/state";
import { button, byId, h } from "../ui/dom";
import { firstError, messageOf } from "../ui/errors";
import { type Host, Playground } from "./playground";
import { findStart, Workspace } from "./workspace";

/** The largest file that is read at all. The compiler's own limit is lower, and has its own message. */
const FILE_LIMIT_MB = 128;

/** site is the root of the hosted site, which snippets refer to; the single file has none. */
export async function startPage(compiler: Host["compiler"], site: URL | undefined): Promise<void> {
  const start = await findStart();
  const playground = new Playground({ compiler, editable: true }, start.state);
  const workspace = new Workspace(playground, start);
  const showDrafts = async () => (await import("./drafts-dialog")).showDrafts(workspace);
  const showShare = async () => (await import("../share/dialog")).showShare(playground, site);

  const files = fileControls((file) => openFile(playground, workspace, file));
  playground.toolbar.prepend(
    h("div", { class: "group" }, exampleMenu(playground, workspace), ...files, button("Drafts", showDrafts)),
  );
  playground.toolbar.append(button("Share", showShare, { class: "primary" }));
  byId("main").append(playground.element);
  playground.output.watch(["latest"], () => dispatchEvent(new Event("gfxc-ready")));
}

function exampleMenu({ state }: Playground, workspace: Workspace): HTMLElement {
  const open = () => {
    const example = EXAMPLES[menu.selectedIndex - 1];
    if (example) void workspace.open({ ...EMPTY_STATE, view: state.value.view, ...example.state });
  };
  const menu: HTMLSelectElement = h(
    "select",
    { class: "examples", "aria-label": "Examples", onchange: open },
    h("option", {}, "Examples…"),
    ...EXAMPLES.map(({ title }) => h("option", {}, title)),
  );
  state.render(["source"], () => {
    menu.selectedIndex = 1 + EXAMPLES.findIndex((example) => example.state.source === state.value.source);
  });
  return menu;
}

/** Makes the Open button, and takes a file dropped anywhere on the page. */
function fileControls(open: (file: File) => void): HTMLElement[] {
  const input = h("input", { type: "file", hidden: true });
  input.addEventListener("change", () => {
    if (input.files?.[0]) open(input.files[0]);
    input.value = "";
  });
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  });
  return [input, button("Open…", () => input.click(), { title: "Open a file of IR or MIR" })];
}

/** The core turns the file's bytes into text, as it does for the command line. */
async function openFile(playground: Playground, workspace: Workspace, file: File): Promise<void> {
  try {
    if (file.size > FILE_LIMIT_MB << 20) throw new Error(`it is over the limit of ${FILE_LIMIT_MB} MB`);
    const compiler = await playground.compiler();
    const { text, diagnostics } = (await compiler.call("decode", [new Uint8Array(await file.arrayBuffer())])).value;
    const error = firstError(diagnostics);
    if (error) throw new Error(error.message);
    const { cpu, waveSize, view } = playground.state.value;
    await workspace.open({ ...EMPTY_STATE, source: text, cpu, waveSize, view }, { fromFile: true });
  } catch (error) {
    playground.notices.show("error", `${file.name} was not opened: ${messageOf(error)}`);
  }
}
