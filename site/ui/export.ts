/** Hands text to the user. */

import { button, h } from "./dom";

const FEEDBACK_MILLISECONDS = 1500;

export function copyButton(text: () => string, title: string): HTMLButtonElement {
  const element = button("Copy", copy, { title, "aria-live": "polite" });
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text());
      element.textContent = "Copied";
    } catch {
      element.textContent = "Not allowed";
    }
    setTimeout(() => element.replaceChildren("Copy"), FEEDBACK_MILLISECONDS);
  }
  return element;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
