import type { Playground } from "../playground/playground";
import { encodeLink, LONGEST_LINK } from "../state/link";
import { showDialog } from "../ui/dialog";
import { h } from "../ui/dom";
import { copyButton } from "../ui/export";
import { elementSnippet, iframeSnippet, markdownSnippet } from "./snippets";

function snippetRow(title: string, purpose: string, text: string, rows: number): HTMLElement {
  const select = () => area.select();
  const area: HTMLTextAreaElement = h(
    "textarea",
    { readonly: true, rows, wrap: "off", "aria-label": title, onfocus: select },
    text,
  );
  const copy = copyButton(() => text, `Copy the ${title}`);
  return h("div", { class: "snippet" }, h("div", {}, h("h3", {}, title), h("small", {}, purpose), copy), area);
}

/** site is where embeds load from. Without one, only the forms that need no host are offered. */
export async function showShare({ state, output, listing, notices }: Playground, site: URL | undefined): Promise<void> {
  const fragment = await encodeLink(state.value);
  if (fragment.length > LONGEST_LINK) {
    notices.show("error", "This text is past the limit of what a link can hold. Send it as a file.");
    return;
  }
  const link = new URL(`#${fragment}`, location.href).href;
  const { good, latest, busy } = output.value;
  const { text: code, language } = listing.excerpt;
  const current = !busy && good && good.result === latest ? { code, language, cpu: latest.cpu } : undefined;
  const linkPurpose = site
    ? "It holds the text and the options; nothing is uploaded."
    : "It opens this copy of the file.";
  showDialog(
    "Share",
    snippetRow("Link", linkPurpose, link, 1),
    snippetRow(
      "Markdown",
      "Static, with the ISA and the link: for GitHub.",
      markdownSnippet(state.value, current, link),
      4,
    ),
    site && snippetRow("HTML", "A live example that sizes itself.", elementSnippet(state.value, site), 4),
    site && snippetRow("iframe", "For hosts that forbid scripts.", iframeSnippet(fragment, site), 1),
  );
}
