/** The entry point of embed.html. Its state comes from its address, and it never reads or writes a draft. */

import { Playground } from "../playground/playground";
import { withAttributes } from "../state/attributes";
import { decodeLink, encodeLink } from "../state/link";
import { EMPTY_STATE, type State } from "../state/state";
import { byId, h } from "../ui/dom";
import { messageOf } from "../ui/errors";
import { isTheme, type SizeMessage, type ThemeMessage } from "./messages";
import { sharedCompiler } from "./shared-compiler";

const query = new URLSearchParams(location.search);

function setTheme(theme: unknown): void {
  if (isTheme(theme)) document.documentElement.dataset.theme = theme;
}

/** The height is no secret, so it goes to the parent whatever its origin. */
function reportHeight(): void {
  const message: SizeMessage = { gfxc: "size", height: Math.ceil(byId("main").getBoundingClientRect().height) };
  parent.postMessage(message, "*");
}

function openLink({ state, output }: Playground): HTMLElement {
  const link = h("a", { class: "button", target: "_blank", rel: "noopener" }, "Open in playground");
  async function update(): Promise<void> {
    link.href = `index.html#${await encodeLink(state.value)}`;
  }
  output.render(["latest"], update);
  link.addEventListener("pointerenter", update);
  link.addEventListener("focus", update);
  return link;
}

async function start(): Promise<void> {
  let state: State = EMPTY_STATE;
  let problem: string | undefined;
  try {
    if (location.hash) state = await decodeLink(location.hash.slice(1));
  } catch (error) {
    problem = messageOf(error);
  }
  const host = { compiler: sharedCompiler, editable: !query.has("readonly") };
  const playground = new Playground(
    host,
    withAttributes(state, (name) => query.get(name)),
  );
  if (problem) playground.notices.show("error", problem);
  playground.toolbar.append(openLink(playground));
  byId("main").append(playground.element);
  if (!query.has("fit")) return;

  // The host page shows its static content until the first report, so that waits for the first compile.
  document.body.classList.replace("fills-window", "fits-content");
  const observer = new ResizeObserver(reportHeight);
  playground.output.watch(["latest"], () => {
    observer.observe(byId("main"));
    reportHeight();
  });
}

setTheme(query.get("theme"));
addEventListener("message", ({ source, data }: MessageEvent<ThemeMessage | undefined>) => {
  if (source === parent && data?.gfxc === "theme") setTheme(data.theme);
});
void start();
