import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { EMPTY_STATE, elementSnippet } from "../../dist/test/units.js";
import {
  assertAccessible,
  chooseTarget,
  compiled,
  editor,
  eventually,
  host,
  paste,
  read,
  SITE,
  scratchFolder,
  setUp,
  textOf,
} from "./harness.js";

const shared = setUp();

/** It has what breaks in HTML and Markdown: blank lines, vector constants, markup, template braces, backticks. */
const SOURCE = `; </pre></script> &amp; {{< x >}} {% y %} \`\`\`
define <2 x float> @scale(<2 x float> %x) {

  %y = fmul <2 x float> %x, <float 2.0, float 3.0>

    %z = fadd <2 x float> %y, %x
  ret <2 x float> %z
}
`;
const escaped = SOURCE.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const element = (attributes = "") => `<gfxc-playground ${attributes}><pre>${escaped}</pre></gfxc-playground>`;
const script = (site, attributes = "") => `<script src="${site.url}embed.js" defer ${attributes}></script>`;

/** Serves a post from an origin of its own. */
async function post(t, body, files = {}, options = {}) {
  const blog = await host(undefined, { "index.html": `<!doctype html><meta charset="utf-8"><body>${body}`, ...files });
  t.after(blog.stop);
  return shared.open(t, blog.url, options);
}

/** Scrolls to an embed, and returns its frame once that has replaced the static content. */
async function live(page, index) {
  const embed = page.locator("gfxc-playground").nth(index);
  await embed.evaluate((element) => element.scrollIntoView());
  await embed.locator("iframe:not([inert])").waitFor();
  return embed.frameLocator("iframe");
}

test("embed.js is at most 10 KB gzipped", () => {
  assert.ok(gzipSync(read("dist/site/embed.js")).length <= 10_000);
});

test("on a second origin: attributes, src, size, theme, read-only and the way to the playground", async (t) => {
  const body = `${script(shared.site)}${element('cpu="gfx1100" wave="64" flags="-O1"')}
    <gfxc-playground cpu="gfx900" src="saxpy.ll" theme="dark" readonly></gfxc-playground>
    <gfxc-playground src="absent.ll"></gfxc-playground>`;
  const page = await post(t, body, { "saxpy.ll": Buffer.from(`\ufeff${read("site/examples/saxpy.ll")}`, "utf16le") });
  const first = await live(page, 0);
  assert.equal(await textOf(first, "IR"), SOURCE);
  assert.equal(await first.getByRole("button", { name: "wave64" }).getAttribute("aria-pressed"), "true");
  assert.equal(await first.getByLabel("llc flags").inputValue(), "-O1");
  assert.ok(await page.locator("pre").isHidden());

  const height = async () => (await page.locator("iframe").first().boundingBox()).height;
  const before = await height();
  await paste(first, `${SOURCE}${"; more\n".repeat(12)}`);
  await eventually(async () => assert.ok((await height()) > before + 100));

  const theme = (frame) => frame.locator("html").getAttribute("data-theme");
  assert.equal(await theme(first), "light");
  await page.evaluate(() => document.body.setAttribute("style", "color: #eee; background: #111"));
  await eventually(async () => assert.equal(await theme(first), "dark"));

  const [opened] = await Promise.all([
    page.context().waitForEvent("page"),
    first.getByText("Open in playground").click(),
  ]);
  assert.match(await textOf(opened, "IR"), /@scale.*; more/s);
  assert.deepEqual(await opened.evaluate(() => Object.keys(localStorage)), []);
  await opened.close();

  const second = await live(page, 1);
  assert.match(await compiled(second), /global_load_dword/);
  await editor(second, "IR").pressSequentially("typed");
  assert.equal(await textOf(second, "IR"), read("site/examples/saxpy.ll"));
  await page.locator("gfxc-playground").nth(2).scrollIntoViewIfNeeded();
  await page.getByText("absent.ll could not be loaded (status 404)").waitFor();
});

test("ten embeds load as they near the viewport, with one download and one compiler", async (t) => {
  const site = await host(SITE);
  t.after(site.stop);
  const page = await post(t, script(site) + `${element('cpu="gfx942"')}<div style="height: 900px"></div>`.repeat(10));
  await live(page, 0);
  assert.ok((await page.locator("iframe").count()) <= 2);
  for (let index = 0; index < 10; index++) assert.match(await compiled(await live(page, index)), /mul_f32/);
  assert.equal(site.requests.filter((name) => name.includes(".wasm")).length, 1);
  assert.equal(page.workers().length, 1);

  await page
    .locator("gfxc-playground")
    .first()
    .evaluate((holder) => holder.remove());
  assert.match(await chooseTarget(await live(page, 8), "gfx1100"), /mul_f32/);
});

test("embeds that open on Run do not each keep a worker, and step on when asked", async (t) => {
  const embed = '<gfxc-playground cpu="gfx900" src="saxpy.ll" view="run"></gfxc-playground>';
  const page = await post(t, script(shared.site) + embed.repeat(3), { "saxpy.ll": read("site/examples/saxpy.ll") });
  for (let index = 0; index < 3; index++) await (await live(page, index)).getByText("Step 0").waitFor();
  await eventually(() => assert.equal(page.workers().length, 1));
  const frame = await live(page, 1);
  await frame.getByRole("button", { name: "Step", exact: true }).click();
  await frame.getByText("Step 1").waitFor();
  assert.match(await frame.getByRole("list", { name: "In flight" }).innerText(), /counted by lgkmcnt/);
});

test("both sides ignore messages from anyone else", async (t) => {
  const page = await post(
    t,
    `${script(shared.site)}${element()}<iframe id="other" src="${shared.site.url}docs/offline.html"></iframe>`,
  );
  const embed = await live(page, 0);
  await page
    .frameLocator("#other")
    .locator("body")
    .evaluate(() => {
      parent.postMessage({ gfxc: "size", height: 7 }, "*");
      for (let index = 0; index < parent.length; index++)
        parent[index].postMessage({ gfxc: "theme", theme: "dark" }, "*");
    });
  await chooseTarget(embed, "gfx942");
  assert.equal(await embed.locator("html").getAttribute("data-theme"), "light");
  assert.ok((await page.locator("gfxc-playground iframe").boundingBox()).height > 200);
});

test("without JavaScript the source is there to read", async (t) => {
  const page = await post(t, script(shared.site) + element(), {}, { javaScriptEnabled: false });
  assert.equal(await page.locator("pre").innerText(), SOURCE);
});

/** Builds a post with a real site generator, which writes it to public/, and serves it from an origin of its own. */
async function generatedPost(t, [program, ...args], files) {
  const folder = scratchFolder(t, files);
  execFileSync(program, args, { cwd: folder });
  const blog = await host(join(folder, "public"));
  t.after(blog.stop);
  return shared.open(t, blog.url);
}

test("the three snippets, and code blocks with and without line numbers, survive Hugo", async (t) => {
  const playground = await shared.open(t);
  const isa = await paste(playground, SOURCE);
  await playground.getByRole("button", { name: "Share" }).click();
  const snippet = (name) => playground.getByRole("textbox", { name, exact: true }).inputValue();
  // Hugo runs shortcodes even inside a fence, so an author has to escape those.
  const fenceable = SOURCE.replace("{{< x >}}", "{{</* x */>}}");
  const fence = (options) => `\`\`\`\`llvm ${options}\n${fenceable}\`\`\`\``;
  const content = [
    await snippet("HTML"),
    (await snippet("Markdown")).replace(SOURCE, fenceable),
    fence("{linenos=table}"),
    fence("{linenos=inline}"),
    fence('{linenos=inline noClasses=false class="gfxc" cpu="gfx900"}'),
    "```llvm\n%fragment = add i32 1, 2\n```",
    await snippet("iframe"),
  ];
  const page = await generatedPost(t, ["hugo", "--quiet"], {
    "config.toml": "[markup.goldmark.renderer]\nunsafe = true\n",
    "layouts/index.html": `<!doctype html><meta charset="utf-8">${script(shared.site, 'data-upgrade data-cpu="gfx1100"')}{{ .Content }}`,
    "content/_index.md": `---\ntitle: A post\n---\n${content.join("\n\n")}\n`,
  });
  const targets = [];
  for (let index = 0; index < 5; index++) {
    const frame = await live(page, index);
    assert.equal(await textOf(frame, "IR"), SOURCE, `embed ${index}`);
    targets.push(await frame.getByLabel("Target", { exact: true }).inputValue());
  }
  assert.deepEqual(targets, ["gfx1100", "gfx1100", "gfx1100", "gfx1100", "gfx900"]);
  assert.equal(await page.locator("gfxc-playground").count(), 5);
  assert.equal((await page.locator("code.language-asm").textContent()).trimEnd(), isa);

  await page.locator("body > iframe").scrollIntoViewIfNeeded();
  assert.equal(await compiled(page.frameLocator("body > iframe")), isa);
  assert.equal(page.workers().length, 1);
  await page.getByRole("link", { name: "Open in the playground" }).click();
  assert.equal(await textOf(page, "IR"), SOURCE);
});

test("the HTML snippet, and code blocks with and without line numbers, survive Jekyll", async (t) => {
  const raw = (text) => `{% raw %}${text}{% endraw %}`;
  const fence = raw(`\`\`\`\`llvm\n${SOURCE}\`\`\`\``);
  const content = [
    elementSnippet({ ...EMPTY_STATE, source: SOURCE, cpu: "gfx1030" }, new URL(shared.site.url)),
    `${fence}\n{: .gfxc cpu="gfx942"}`,
    fence,
    `{% highlight llvm linenos %}${raw(SOURCE)}{% endhighlight %}`,
  ];
  for (const [numbered, attributes, targets] of [
    [false, "", ["gfx1030", "gfx942"]],
    [true, 'data-upgrade data-cpu="gfx1100"', ["gfx1030", "gfx942", "gfx1100", "gfx1100"]],
  ]) {
    const page = await generatedPost(t, ["jekyll", "build", "--quiet", "--destination", "public"], {
      "_config.yml": `kramdown: {syntax_highlighter_opts: {block: {line_numbers: ${numbered}}}}\n`,
      "_layouts/post.html": `<!doctype html><meta charset="utf-8">${script(shared.site, attributes)}{{ content }}`,
      "index.md": `---\nlayout: post\n---\n${content.join("\n\n")}\n`,
    });
    for (const [index, cpu] of targets.entries()) {
      const frame = await live(page, index);
      assert.equal((await textOf(frame, "IR")).trimEnd(), SOURCE.trimEnd(), `embed ${index}`);
      assert.equal(await frame.getByLabel("Target", { exact: true }).inputValue(), cpu);
    }
    assert.equal(await page.locator("gfxc-playground").count(), targets.length);
  }
});

test("a stored version 1 address opens, its query overriding its link, and axe finds nothing serious in it", async (t) => {
  const page = await shared.open(t, shared.site.url + JSON.parse(read("site/test/saved-formats.json")).v1.embedAddress);
  assert.match(await compiled(page), /^kept:/m);
  assert.equal(await page.getByLabel("Target", { exact: true }).inputValue(), "gfx942");
  assert.equal(await page.getByLabel("llc flags").inputValue(), "-O1");
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  assert.equal(await editor(page, "IR").getAttribute("aria-readonly"), "true");
  await assertAccessible(page);
});
