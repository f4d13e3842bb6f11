/** Searches the docs, in an index that the generator wrote. */

import { showDialog } from "../ui/dialog";
import { type Child, h, setChildren } from "../ui/dom";

interface Entry {
  page: string;
  heading: string;
  address: string;
  text: string;
}

const MOST_RESULTS = 12;

/** Every word must occur. A word counts most in a heading, then in the page's title, then by its frequency. */
function score({ page, heading, text }: Entry, words: string[]): number {
  let total = 0;
  for (const word of words) {
    const count = (field: string) => field.toLowerCase().split(word).length - 1;
    const points = 10 * Math.sign(count(heading)) + 4 * Math.sign(count(page)) + Math.min(count(text), 5);
    if (points === 0) return 0;
    total += points;
  }
  return total;
}

function context(text: string, word: string): Child[] {
  const at = text.toLowerCase().indexOf(word);
  if (at < 0) return [text.slice(0, 140)];
  const end = at + word.length;
  return [
    at > 50 && "…",
    text.slice(Math.max(0, at - 50), at),
    h("mark", {}, text.slice(at, end)),
    text.slice(end, end + 90),
  ];
}

export function showSearch(site: URL): void {
  const index: Promise<Entry[]> = fetch(new URL("search.json", site)).then((response) => response.json());
  const results = h("ul", { class: "results" });
  const status = h("p", { class: "muted", role: "status" });

  function row(entry: Entry, word: string): HTMLElement {
    const title = entry.heading === entry.page ? entry.page : `${entry.page} › ${entry.heading}`;
    const attributes = { href: new URL(entry.address, site).href, onclick: () => dialog.close() };
    return h("li", {}, h("a", attributes, h("strong", {}, title), h("small", {}, ...context(entry.text, word))));
  }
  async function update(): Promise<void> {
    const entries = await index.catch(() => undefined);
    const words = field.value.toLowerCase().match(/\S+/g) ?? [];
    const found = (entries ?? [])
      .map((entry) => ({ entry, points: score(entry, words) }))
      .filter(({ points }) => points > 0)
      .sort((a, b) => b.points - a.points);
    setChildren(
      results,
      found.slice(0, MOST_RESULTS).map(({ entry }) => row(entry, words[0] ?? "")),
    );
    if (!entries) status.textContent = "The search index could not be loaded.";
    else status.textContent = words.length > 0 && found.length === 0 ? "Nothing matches." : "";
  }
  function navigate(event: KeyboardEvent): void {
    const stops: HTMLElement[] = [field, ...results.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && event.target === field) stops[1]?.click();
    else if (step) stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
    else return;
    event.preventDefault();
  }

  const field = h("input", {
    type: "search",
    class: "search-field",
    "aria-label": "Words to find",
    autofocus: true,
    oninput: update,
  });
  const dialog = showDialog("Search the docs", field, status, results);
  dialog.addEventListener("keydown", navigate);
}
