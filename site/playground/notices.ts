import { button, type Child, h, setChildren } from "../ui/dom";

/** The bar under the toolbar, which holds one message at a time. */
export class Notices {
  readonly element = h("div", { role: "status" });

  show(kind: "note" | "error", message: string, action?: Child): void {
    const dismiss = button("Dismiss", () => this.clear());
    setChildren(this.element, [h("div", { class: `notice ${kind}` }, h("p", {}, message), action, dismiss)]);
  }

  clear(): void {
    this.element.replaceChildren();
  }
}
