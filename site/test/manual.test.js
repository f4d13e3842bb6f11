import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, compiled, SITE, setUp } from "./harness.js";

const shared = setUp();

test("a live example has its ISA in the HTML, and becomes an editor with the same code", async (t) => {
  const address = `${shared.site.url}docs/getting-started.html`;
  const still = await shared.open(t, address, { javaScriptEnabled: false });
  const isa = await still.locator("gfxc-playground code.language-asm").first().innerText();
  assert.match(isa, /s_endpgm/);

  const page = await shared.open(t, address);
  await page.locator("gfxc-playground").first().scrollIntoViewIfNeeded();
  assert.equal(await compiled(page.frameLocator("iframe").first()), isa.trimEnd());
});

test("search and the theme work from the keyboard, and the theme is remembered", async (t) => {
  const page = await shared.open(t, `${shared.site.url}docs/index.html`);
  await assertAccessible(page);
  await page.getByLabel("Switch between light and dark").press("Enter");
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("searchbox").fill("content-security-policy host");
  await page.locator(".results a").first().waitFor();
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await page.waitForURL(/self-hosting\.html#content-security-policy$/);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  await assertAccessible(page);
});

test("no page is wider than a phone", async (t) => {
  const options = { viewport: { width: 390, height: 844 }, javaScriptEnabled: false };
  const page = await shared.open(t, "about:blank", options);
  for (const name of readdirSync(join(SITE, "docs"), { recursive: true }).filter((file) => file.endsWith(".html"))) {
    await page.goto(`${shared.site.url}docs/${name}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, name);
  }
});
