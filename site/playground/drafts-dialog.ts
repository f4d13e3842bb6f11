import { FUNCTION_NAME } from "../highlight/language";
import { type Draft, deleteDraft, listDrafts } from "../state/drafts";
import { showDialog } from "../ui/dialog";
import { button, h } from "../ui/dom";
import type { Workspace } from "./workspace";

/** Names a draft after its first function, or its first line. */
function titleOf({ state }: Draft): string {
  const [first] = state.source.matchAll(FUNCTION_NAME);
  return (first?.[1] ?? /\S.*/.exec(state.source)?.[0] ?? "Empty").slice(0, 80);
}

export function showDrafts(workspace: Workspace): void {
  function row(draft: Draft): HTMLElement {
    const { source, cpu } = draft.state;
    const details = [new Date(draft.savedAt).toLocaleString(), `${source.split("\n").length} lines`, cpu];
    const open = () => {
      dialog.close();
      void workspace.open(draft.state);
    };
    const remove = () => {
      deleteDraft(draft.id);
      item.remove();
    };
    const label = h("div", {}, h("code", {}, titleOf(draft)), h("small", {}, details.filter(Boolean).join(" · ")));
    const item = h("li", {}, label, button("Open", open), button("Delete", remove));
    return item;
  }
  const dialog = showDialog(
    "Drafts",
    h("p", { class: "muted" }, "Whatever you edit is kept here, in this browser alone."),
    h("ul", { class: "drafts" }, ...listDrafts().map(row)),
  );
}
