// What the browser tests share: a static host, Chromium, and ways to read the page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = join(ROOT, "dist/site");
const PREFIX = "/some/prefix/";
const PATIENCE_MILLISECONDS = 120_000;

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export const read = (path) => readFileSync(join(ROOT, path), "utf8");

export const linkOf = (json) => `v1:${deflateSync(json).toString("base64url")}`;

/** Makes a folder that holds some files and lasts as long as the test. */
export function scratchFolder(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "gfxc-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Serves a folder under a path prefix, with no caching and no CORS headers. `files` adds, overrides or with null hides. */
export async function host(folder, files = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const name = pathname.slice(PREFIX.length).replace(/(^|\/)$/, "$1index.html");
    requests.push(name);
    const body = name in files ? files[name] : folder && (await readFile(join(folder, name)).catch(() => null));
    if (!pathname.startsWith(PREFIX) || !body) return response.writeHead(404).end();
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-store" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}${PREFIX}`, requests, files, stop };
}

export function launch() {
  const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

/** Starts the site and a browser for a file's tests. */
export function setUp() {
  const shared = {
    /** Opens a page in a fresh profile. The test fails on an uncaught error, a broken policy or another host. */
    async open(t, address = shared.site.url, options = {}) {
      const context = await shared.browser.newContext({
        viewport: { width: 1440, height: 900 },
        serviceWorkers: "block",
        ...options,
      });
      context.setDefaultTimeout(PATIENCE_MILLISECONDS);
      const problems = [];
      context.on("weberror", (error) => problems.push(error.error().stack));
      context.on(
        "console",
        (message) => /Content.Security.Policy/.test(message.text()) && problems.push(message.text()),
      );
      context.on(
        "request",
        (request) => /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && problems.push(request.url()),
      );
      t.after(async () => {
        await context.close();
        assert.deepEqual(problems, []);
      });
      const page = await context.newPage();
      await page.goto(address);
      return page;
    },

    /** Opens the playground on a link that holds these fields of the state, and waits for the answers. */
    async openState(t, fields) {
      const page = await shared.open(t, `${shared.site.url}#${linkOf(JSON.stringify({ cpu: "gfx900", ...fields }))}`);
      await page.locator(".explained").waitFor();
      return page;
    },
  };
  before(async () => {
    shared.site = await host(SITE);
    shared.browser = await launch();
  });
  after(async () => {
    shared.site.stop();
    await shared.browser.close();
  });
  return shared;
}

export const editor = (page, name) => page.getByRole("textbox", { name, exact: true, includeHidden: true });

/** Returns an editor's whole text, of which the DOM holds only the part in view. */
export const textOf = (page, name) =>
  editor(page, name).evaluate((content) => content.cmTile.root.view.state.doc.toString());

/** Waits for the compile that is due, and returns the ISA in view. */
export async function compiled(page) {
  await page.locator('.output-pane[aria-busy="false"]').waitFor();
  return textOf(page, "ISA");
}

/** Replaces the IR as Ctrl+A and Ctrl+V would, and returns the ISA. */
export async function paste(page, text) {
  await editor(page, "IR").press("ControlOrMeta+a");
  await editor(page, "IR").evaluate((content, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
  return compiled(page);
}

export async function chooseTarget(page, cpu) {
  await page.getByLabel("Target", { exact: true }).selectOption(cpu);
  return compiled(page);
}

/** Retries an assertion until it holds. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}

export async function assertAccessible(page) {
  await page.evaluate(read("node_modules/axe-core/axe.min.js"));
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false, iframes: false }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
    [],
  );
}
