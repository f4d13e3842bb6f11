import { llcCommand } from "../state/flags";
import { h } from "../ui/dom";
import { copyButton } from "../ui/export";
import type { Playground } from "./playground";

/** Shows the llc command that matches the options, and whose figures these are. */
export function footer({ state, output }: Playground): HTMLElement {
  const command = h("code");
  output.render(["latest"], () => {
    command.textContent = llcCommand(state.value, output.value.latest?.cpu || state.value.cpu);
  });
  const copy = copyButton(() => command.textContent, "Copy the llc command that matches these options");
  return h(
    "div",
    { class: "footer" },
    h("div", { class: "command" }, command, copy),
    h("p", {}, "The code and figures are gfxc's, and can differ from ROCm's."),
  );
}
