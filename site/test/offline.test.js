import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chooseTarget, compiled, eventually, host, read, SITE, scratchFolder, setUp } from "./harness.js";

const shared = setUp();
const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);
const cacheNames = (page) => page.evaluate(() => caches.keys());

test("after one visit to one page, the whole site works with its server stopped", async (t) => {
  const site = await host(SITE);
  t.after(site.stop);
  const page = await shared.open(t, `${site.url}docs/offline.html`, { serviceWorkers: "allow" });
  await controlled(page);
  site.stop();

  await page.goto(`${site.url}?from=somewhere`);
  assert.match(await compiled(page), /s_endpgm/);
  await page.getByRole("button", { name: "Control flow" }).click();
  await page.locator(".graph .block").first().waitFor();

  await page.goto(`${site.url}docs/getting-started.html`);
  await page.locator("gfxc-playground").first().scrollIntoViewIfNeeded();
  assert.match(await compiled(page.frameLocator("iframe").first()), /s_endpgm/);
  await page.getByRole("button", { name: "Search" }).click();
  await page.getByRole("searchbox").fill("Jekyll");
  await page.locator(".results a").first().click();
  assert.equal(await page.locator("h1").textContent(), "Embedding");
});

test("an update is taken whole or not at all, and an open page keeps its own build", async (t) => {
  const site = await host(SITE);
  t.after(site.stop);
  const page = await shared.open(t, site.url, { serviceWorkers: "allow" });
  await controlled(page);
  const [first] = await cacheNames(page);

  // The next build: every asset has another name, and the old ones are gone from the host.
  const rename = (text) => text.replace(/(\w+)-(\w{8,12}\.(?:js|css|wasm\.gz))/g, "$1-next$2");
  const next = { "index.html": rename(read("dist/site/index.html")) };
  next["service-worker.js"] = rename(read("dist/site/service-worker.js")).replace(first.split(" ").at(-1), "next");
  for (const name of readdirSync(join(SITE, "assets"))) {
    const bytes = readFileSync(join(SITE, "assets", name));
    next[`assets/${rename(name)}`] = name.endsWith(".js") ? rename(bytes.toString()) : bytes;
    next[`assets/${name}`] = null;
  }
  const wasm = Object.keys(next).find((name) => /next\w+\.wasm/.test(name));
  const update = () =>
    page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      while (!["activated", "redundant"].includes(installing.state)) {
        await new Promise((resolve) => installing.addEventListener("statechange", resolve, { once: true }));
      }
      return installing.state;
    });

  Object.assign(site.files, next, { [wasm]: null });
  assert.equal(await update(), "redundant");
  assert.deepEqual(await cacheNames(page), [first]);
  site.files[wasm] = next[wasm];
  assert.equal(await update(), "activated");

  site.stop();
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("table", { name: "Figures of both sides" }).waitFor();
  const assets = [];
  page.on("request", (request) => request.url().includes("/assets/") && assets.push(request.url()));
  await page.goto(`${site.url}index.html`);
  assert.match(await compiled(page), /s_endpgm/);
  assert.ok(assets.some((url) => url.endsWith(wasm)) && assets.every((url) => url.includes("-next")));
});

test("the single file works alone in another folder", async (t) => {
  const folder = scratchFolder(t, { "copy.html": read("dist/site/gfxc-offline.html") });
  const page = await shared.open(t, pathToFileURL(join(folder, "copy.html")).href, { offline: true });
  assert.match(await compiled(page), /global_load_b32/);
  assert.match(await chooseTarget(page, "gfx900"), /global_load_dword/);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByText("The launch has ended").waitFor();

  await eventually(() => assert.match(page.url(), /#v1:/));
  await page.reload();
  await compiled(page);
  assert.equal(await page.getByLabel("Target", { exact: true }).inputValue(), "gfx900");
});

test("the site holds one wasm file, of at most 2 MB", () => {
  const files = readdirSync(SITE, { recursive: true }).filter((name) => /\.wasm(\.gz)?$/.test(name));
  assert.equal(files.length, 1);
  const { length } = readFileSync(join(SITE, files[0]));
  assert.ok(length <= 2_000_000, `${files[0]} has ${length} bytes`);
});
