/** The entry point of the header, on every page of the site. */

import { button, byId } from "../ui/dom";
import { themeButton } from "./theme";

const site = new URL("..", import.meta.url);

async function search(): Promise<void> {
  if (!document.querySelector("dialog")) (await import("./search")).showSearch(site);
}

byId("header-tools").append(
  button("Search", search, { class: "search-button", title: "Search the docs (Ctrl+K)" }),
  themeButton(),
);

addEventListener("keydown", (event) => {
  if (event.key !== "k" || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
  event.preventDefault();
  void search();
});

// Following the link would replace the playground's state, which is the part of the address after "#".
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  const main = byId("main");
  main.tabIndex = -1;
  main.focus();
});

// Registering waits for the playground's first compile, so that the worker finds the wasm in the HTTP cache.
function register(): void {
  navigator.serviceWorker?.register(new URL("service-worker.js", site)).catch((error) => {
    console.warn("gfxc will not work offline:", error);
  });
}
if (document.body.classList.contains("fills-window")) addEventListener("gfxc-ready", register, { once: true });
else register();
