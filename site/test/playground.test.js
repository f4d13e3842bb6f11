import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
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
  setUp,
  textOf,
} from "./harness.js";

const shared = setUp();
const TWICE = "define float @twice(float %x) {\n  %y = fmul float %x, 3.0\n  ret float %y\n}\n";
const figure = (page, name) => page.locator(`[data-figure="${name}"] dd`).textContent();
const messages = (page) => page.getByRole("log", { name: "Messages" }).textContent();
const target = (page) => page.getByLabel("Target", { exact: true });

test("under a path prefix it opens on a compiled example, and follows the controls", async (t) => {
  const page = await shared.open(t);
  const isa = await compiled(page);
  assert.match(isa, /global_load_b32.*s_endpgm/s);
  assert.doesNotMatch(isa, /\.amdhsa_kernel/);
  assert.match(await page.locator(".footer").textContent(), /llc .*-mcpu=gfx1100 .*can differ from ROCm's/);
  assert.match(await target(page).locator('[value="gfx942"]').textContent(), /MI300/);

  await page.getByRole("button", { name: "wave64" }).click();
  assert.match(await compiled(page), /saveexec_b64/);
  assert.match(await chooseTarget(page, "gfx900"), /global_load_dword/);
  assert.ok(await page.getByRole("button", { name: "wave32" }).isDisabled());

  await page.getByRole("button", { name: "Directives" }).click();
  const whole = await compiled(page);
  assert.equal(await figure(page, "VGPRs"), /; NumVgprs: (\d+)/.exec(whole)[1]);
  assert.equal(await figure(page, "Occupancy"), /; Occupancy: (\d+)/.exec(whole)[1]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download" }).click(),
  ]);
  assert.equal(readFileSync(await download.path(), "utf8").trimEnd(), whole);

  await page.getByLabel("llc flags").fill("-stop-after=legalizer");
  assert.match(await compiled(page), /G_LOAD/);
});

test("every example compiles without a message", async (t) => {
  const page = await shared.open(t);
  const menu = page.getByLabel("Examples");
  await compiled(page);
  const count = await menu.locator("option").count();
  for (let index = count - 1; index > 0; index--) {
    const before = await textOf(page, "IR");
    await menu.selectOption({ index });
    await eventually(async () => assert.notEqual(await textOf(page, "IR"), before));
    assert.match(await compiled(page), /s_endpgm|s_setpc_b64|body:/);
    assert.equal(await messages(page), "");
  }
});

test("an error is underlined where it is, and the last good ISA stays, dimmed", async (t) => {
  const page = await shared.open(t);
  const good = await paste(page, TWICE);
  assert.equal(
    await paste(page, TWICE.replace("%y = fmul float %x", '%"é😀" = fmul float %nothing').replace("%y", '%"é😀"')),
    good,
  );
  assert.equal(await page.locator(".underline-error").textContent(), "%nothing");
  assert.match(await messages(page), /error2:22/);
  assert.equal(await page.locator(".output-pane.stale").count(), 1);

  await editor(page, "IR").press("ControlOrMeta+z");
  await compiled(page);
  assert.equal(await page.locator(".stale, .underline-error").count(), 0);
});

test("the main forms of pasted text give the clean text's code", async (t) => {
  const page = await shared.open(t);
  const clean = read("core/testdata/kernels/saxpy.ll");
  const expected = await paste(page, clean);
  assert.match(expected, /v_fma/);
  const forms = {
    CRLF: `\ufeff${clean.replaceAll("\n", "\r\n").trimEnd()}`,
    "a web page": clean.replaceAll("  ", "\u00a0\u00a0").replace(/"([^"\n]*)"/g, "“$1”"),
    "a fence": `\`\`\`llvm\n${clean}\`\`\`\n`,
    "a banner": `*** IR Dump After InstCombinePass on saxpy ***\n${clean}`,
    "line numbers": clean
      .trimEnd()
      .split("\n")
      .map((line, index) => `${String(index + 1).padStart(4)}  ${line}`)
      .join("\n"),
    "terminal colours": clean.replaceAll("define", "\x1b[1;35mdefine\x1b[0m"),
  };
  for (const [name, text] of Object.entries(forms)) {
    assert.equal(await paste(page, text), expected, name);
    assert.equal(await page.locator(".stale").count(), 0, name);
  }
  await paste(page, read("core/testdata/pasted/x86.ll"));
  assert.match(await messages(page), /x86_64/);
});

test("pasted IR that names its processor selects it, and the menu still has the last word", async (t) => {
  const page = await shared.open(t);
  await paste(page, read("core/testdata/pasted/built-for-gfx942.ll"));
  assert.equal(await target(page).inputValue(), "gfx942");
  await chooseTarget(page, "gfx1100");
  assert.equal(await target(page).inputValue(), "gfx1100");
  assert.match(await messages(page), /gfx942/);
});

test("files reach the core as bytes, opened or dropped", async (t) => {
  const page = await shared.open(t);
  const open = (name, buffer) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer });
  await open("powershell.ll", Buffer.from(`\ufeff; é\r\n${TWICE}`, "utf16le"));
  await eventually(async () => assert.equal(await textOf(page, "IR"), `; é\n${TWICE}`));
  assert.match(await compiled(page), /v_mul_f32/);

  await open("kernel.bc", Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0]));
  await page.getByText(/kernel.bc was not opened.*llvm-dis/).waitFor();
  assert.equal(await textOf(page, "IR"), `; é\n${TWICE}`);

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.ll"));
    return transfer;
  }, TWICE);
  await editor(page, "IR").dispatchEvent("drop", { dataTransfer });
  await eventually(async () => assert.equal(await textOf(page, "IR"), TWICE));
});

test("MIR is highlighted, and its RUN lines are offered as flags that leave with it", async (t) => {
  const page = await shared.open(t);
  await paste(page, read("site/examples/fold.mir"));
  assert.equal(await page.locator(".source-pane h2").first().textContent(), "MIR");
  assert.equal(await editor(page, "IR").locator(".tok-keyword").first().textContent(), "COPY");
  await page.getByLabel("RUN lines").selectOption({ index: 1 });
  assert.match(await compiled(page), /V_AND_B32_e\d+ 15, %0/);
  assert.equal(await target(page).inputValue(), "gfx900");
  assert.match(await page.getByLabel("llc flags").inputValue(), /-run-pass=si-fold-operands/);

  assert.match(await paste(page, TWICE), /v_mul_f32/);
  assert.equal(await page.getByLabel("llc flags").inputValue(), "");
});

test("the function list is demangled with kernels first, and names stay text", async (t) => {
  const page = await shared.open(t);
  const markup = "<img src=x onerror=alert(1)>";
  await paste(
    page,
    `${TWICE.replace("@twice", `@"${markup}"`)}define amdgpu_kernel void @_ZN2ns1kEPf(ptr %p) {\n  ret void\n}\n`,
  );
  const menu = page.getByLabel("Function", { exact: true });
  await eventually(async () =>
    assert.deepEqual((await menu.locator("option").allTextContents()).slice(0, 2), ["ns::k(float*)", markup]),
  );
  assert.doesNotMatch(await compiled(page), /v_mul_f32/);
  await menu.selectOption({ index: 1 });
  assert.match(await compiled(page), /v_mul_f32/);
  assert.equal(await page.locator('[data-figure="Occupancy"]').count(), 0);

  await paste(page, `define void @f() {\n  br label %"${markup}"\n}\n`);
  assert.ok((await messages(page)).includes(markup));
  await page.getByRole("button", { name: "Drafts" }).click();
  await page.getByRole("dialog").waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("choosing a function scrolls the IR to it, and an edit that moves the code renumbers the ISA", async (t) => {
  const source = Array.from({ length: 40 }, (_, index) => TWICE.replace("@twice", `@f${index}`)).join("\n");
  const page = await shared.openState(t, { source });
  await page.getByLabel("Function", { exact: true }).selectOption("f30");
  const top = (content) => {
    const { view } = content.cmTile.root;
    return view.state.doc.lineAt(view.lineBlockAtHeight(view.scrollDOM.scrollTop + 5).from).text;
  };
  await eventually(async () => assert.match(await editor(page, "IR").evaluate(top), /@f30\(/));

  const isa = await compiled(page);
  const firstNumber = () => page.locator(".output .cm-lineNumbers .cm-gutterElement:visible").first().innerText();
  const before = Number(await firstNumber());
  assert.equal(await paste(page, source.replace("  ret float %y", "  %z = fadd float %y, %x\n  ret float %z")), isa);
  await eventually(async () => assert.equal(Number(await firstNumber()), before + 1));
});

test("a large text's answers never hold up its ISA", async (t) => {
  const source = `${TWICE}${"; padding\n".repeat(3000)}`;
  const page = await shared.openState(t, { source });
  const [main, spare] = page.workers();
  await spare.evaluate(() => {
    globalThis.gfxcCall = () => {
      console.log("stuck");
      for (;;);
    };
  });
  await Promise.all([page.waitForEvent("console", (message) => message.text() === "stuck"), paste(page, `${source};`)]);
  assert.match(await paste(page, source.replace("fmul", "fadd")), /v_add_f32/);
  await page.locator(".explained").waitFor();
  assert.ok(page.workers().includes(main));
});

test("a worker that crashes or hangs is replaced, and the text is kept", async (t) => {
  const page = await shared.open(t);
  await compiled(page);
  await page.locator(".explained").waitFor();
  await page.workers()[0].evaluate(() => {
    globalThis.gfxcCall = () => {
      throw new RangeError("Maximum call stack size exceeded");
    };
  });
  await paste(page, TWICE);
  assert.match(await messages(page), /internal fault: Maximum call stack/);
  assert.equal(await textOf(page, "IR"), TWICE);
  assert.match(await paste(page, `${TWICE}\n`), /v_mul_f32/);

  await page.locator(".explained").waitFor();
  await page
    .workers()
    .at(-1)
    .evaluate(() => {
      globalThis.gfxcCall = () => {
        console.log("stuck");
        for (;;);
      };
    });
  await Promise.all([
    page.waitForEvent("console", (message) => message.text() === "stuck"),
    editor(page, "IR").press(";"),
  ]);
  assert.match(await paste(page, TWICE.replace("fmul", "fadd")), /v_add_f32/);
});

test("progress shows while the wasm loads, a failed download is retried, and the scripts stay small", async (t) => {
  const site = await host(SITE);
  t.after(site.stop);
  const page = await shared.open(t, "about:blank");
  const held = new Promise((resolve) => page.route("**/*.wasm.gz", resolve, { times: 1 }));
  await page.goto(site.url);
  const route = await held;
  await page.getByRole("progressbar").waitFor();
  const scripts = site.requests.filter((name) => name.endsWith(".js"));
  const bytes = scripts.reduce((sum, name) => sum + gzipSync(read(`dist/site/${name}`)).length, 0);
  assert.ok(bytes < 150_000, `${bytes} bytes of scripts come before the first ISA`);

  await route.abort();
  await compiled(page);
  assert.match(await messages(page), /could not be loaded/);
  assert.match(await paste(page, TWICE), /v_mul_f32/);
});

test("the keyboard reaches everything, and axe finds nothing serious in either theme or on a phone", async (t) => {
  const page = await shared.open(t);
  await page.locator(".explained").waitFor();
  const reached = [];
  for (let presses = 0; presses < 32; presses++) {
    await page.keyboard.press("Tab");
    reached.push(
      await page.evaluate(() => {
        const element = document.activeElement.shadowRoot?.activeElement ?? document.activeElement;
        return element.ariaLabel ?? element.textContent;
      }),
    );
  }
  for (const name of ["Examples", "Target", "llc flags", "Share", "IR", "Resize the panes", "Run", "Download", "ISA"]) {
    assert.ok(reached.includes(name), name);
  }
  const width = async () => (await page.locator(".source-pane").boundingBox()).width;
  const before = await width();
  await page.getByRole("separator").press("ArrowRight");
  assert.ok((await width()) > before);

  await assertAccessible(page);
  await page.getByLabel("Switch between light and dark").click();
  await page.setViewportSize({ width: 390, height: 844 });
  await assertAccessible(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});
