import { button, type Child, h } from "./dom";

/** Shows a modal dialog, which is removed when it closes. */
export function showDialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = () => dialog.close();
  const dialog: HTMLDialogElement = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onmousedown: (event: Event) => event.target === dialog && close(),
    },
    h("div", { class: "dialog-title" }, h("h2", {}, title), button("Close", close)),
    h("div", { class: "dialog-body" }, ...children),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
