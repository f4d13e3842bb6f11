import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeLink } from "../../dist/test/units.js";
import { chooseTarget, compiled, editor, eventually, paste, read, setUp, textOf } from "./harness.js";

const shared = setUp();
const { v1 } = JSON.parse(read("site/test/saved-formats.json"));
const MINE = "; mine: é <b>\ndefine i32 @mine(i32 %x) {\n  %y = shl i32 %x, 7\n  ret i32 %y\n}\n";
const showsSource = (page, pattern) => eventually(async () => assert.match(await textOf(page, "IR"), pattern));
const linkOf = (page) => decodeLink(new URL(page.url()).hash.slice(1));

test("the address follows edits, and restores them in a fresh profile", async (t) => {
  const page = await shared.open(t);
  await paste(page, MINE);
  await page.getByLabel("llc flags").fill("-O1");
  const isa = await chooseTarget(page, "gfx942");
  await eventually(async () => assert.equal((await linkOf(page)).cpu, "gfx942"));

  const fresh = await shared.open(t, page.url());
  assert.equal(await compiled(fresh), isa);
  assert.equal(await textOf(fresh, "IR"), MINE);
  assert.equal(await fresh.getByLabel("Target", { exact: true }).inputValue(), "gfx942");
  assert.equal(await fresh.getByLabel("llc flags").inputValue(), "-O1");
});

test("a draft survives an immediate reload, and a tab that dies", async (t) => {
  const page = await shared.open(t);
  await paste(page, MINE);
  await editor(page, "IR").pressSequentially("; last");
  await page.reload();
  await showsSource(page, /@mine.*; last$/s);

  await editor(page, "IR").pressSequentially("; first ");
  await eventually(async () => assert.match((await linkOf(page)).source, /^; first/));
  const devtools = await page.context().newCDPSession(page);
  await Promise.all([
    page.waitForEvent("crash"),
    Promise.race([devtools.send("Page.crash").catch(() => {}), Promise.resolve()]),
  ]);
  const next = await page.context().newPage();
  await next.goto(shared.site.url);
  await showsSource(next, /^; first.*@mine/s);
});

test("a draft survives a reload that has lost the history entry's state and has an old address", async (t) => {
  const page = await shared.open(t);
  await paste(page, MINE);
  await eventually(async () => assert.equal((await linkOf(page)).source, MINE));
  const old = page.url();
  await editor(page, "IR").pressSequentially("; last");
  await eventually(async () => assert.match((await linkOf(page)).source, /; last$/));
  await page.evaluate((address) => history.replaceState(null, "", address), old);
  await page.reload();
  await showsSource(page, /@mine.*; last$/s);
});

test("opening a link or an example, even editing it, never destroys the draft", async (t) => {
  const page = await shared.open(t);
  await paste(page, MINE);
  await page.getByLabel("Examples").selectOption({ index: 2 });
  await showsSource(page, /@collatz/);
  await page.getByRole("button", { name: "Back to my draft" }).click();
  await showsSource(page, /@mine/);

  await page.goto(`${shared.site.url}#${v1.link}`);
  await showsSource(page, /@kept/);
  await editor(page, "IR").pressSequentially("; edited ");
  await page.goBack();
  await showsSource(page, /@mine/);
  await page.goForward();
  await showsSource(page, /^; edited/);

  await page.getByRole("button", { name: "Drafts" }).click();
  await page.getByRole("listitem").filter({ hasText: "mine" }).getByRole("button", { name: "Open" }).click();
  await eventually(async () => assert.equal(await textOf(page, "IR"), MINE));
});

test("a stored version 1 draft opens, and outlives links that cannot be opened", async (t) => {
  const localStorage = [{ name: v1.draftKey, value: v1.draft }];
  const storageState = { cookies: [], origins: [{ origin: new URL(shared.site.url).origin, localStorage }] };
  const page = await shared.open(t, `${shared.site.url}#${v1.link.slice(0, -9)}`, { storageState });
  await page.getByText("This link is cut off").waitFor();
  assert.match(await compiled(page), /^drafted:/);
  assert.equal(await page.getByLabel("Target", { exact: true }).inputValue(), "gfx942");

  await page.goto(`${shared.site.url}#v2:whatever`);
  await page.getByText("made by a newer version").waitFor();
  assert.match(await textOf(page, "IR"), /@drafted/);
});

test("when storage is full the page says so, and the address still holds the text", async (t) => {
  const page = await shared.open(t);
  await page.evaluate(() => localStorage.setItem("filler", "x".repeat(5_242_800)));
  await paste(page, MINE);
  await page.getByText("this draft is not saved").waitFor();
  await eventually(async () => assert.equal((await linkOf(page)).source, MINE));
  await page.reload();
  await showsSource(page, /@mine/);
});
