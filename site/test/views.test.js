import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { decodeLink } from "../../dist/test/units.js";
import { assertAccessible, compiled, eventually, read, setUp, textOf } from "./harness.js";

const shared = setUp();
const SAXPY = read("site/examples/saxpy.ll");
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const holds = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));
const openState = (t, fields) => shared.openState(t, { source: SAXPY, ...fields });

test("Passes marks what changed, shows its diff, and is part of the link", async (t) => {
  const page = await openState(t, {});
  assert.ok(!shared.site.requests.some((name) => name.includes("/view-")), "no view loads before it is opened");
  await press(page, "Passes");
  await press(page, "si-insert-waitcnts");
  assert.equal(await page.getByRole("button", { name: "si-insert-waitcnts" }).getAttribute("class"), "changed");
  assert.ok((await page.locator(".pass-list button:not(.changed)").count()) > 0);
  await holds(page.locator(".view-bar"), /^si-insert-waitcnts\. \w+ /);
  const added = await page.locator(".cm-changedLine").allInnerTexts();
  assert.ok(added.length > 0 && added.every((line) => line.includes("S_WAITCNT")), added.join("\n"));
  await assertAccessible(page);

  await eventually(async () => assert.equal((await decodeLink(page.url().split("#")[1])).pass, "si-insert-waitcnts"));
  await page.reload();
  await holds(page.locator('.pass-list [aria-pressed="true"]'), /^si-insert-waitcnts$/);
});

test("Passes starts with the IR, and shows what preparing it changed", async (t) => {
  const source = `define i32 @f(i32 %x) {
  %slot = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %slot
  %y = load i32, ptr addrspace(5) %slot
  ret i32 %y
}`;
  const page = await openState(t, { source, view: "passes", pass: "prepare" });
  await holds(page.locator(".cm-deletedChunk").first(), /%slot = alloca/);
  assert.match(await textOf(page, "Code after the pass"), /:\n {2}ret i32 %x\n/);
});

test("Compare shows two targets, then llc's assembly, which Run takes too", async (t) => {
  const page = await openState(t, { view: "compare", otherCpu: "gfx1100" });
  const table = page.getByRole("table", { name: "Figures of both sides" });
  await holds(table, /Code bytes.*gfx900 wave64.*\b10\b.*gfx1100 wave32.*16 \+6/s);
  assert.match(await textOf(page, "Left side"), /global_load_dword/);
  assert.match(await textOf(page, "Right side"), /global_load_b32/);
  await assertAccessible(page);

  const llc = execFileSync("llc-22", ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"], {
    input: SAXPY,
    encoding: "utf8",
  });
  await page.getByLabel("Compare with").selectOption("pasted");
  await page.getByRole("textbox", { name: "Pasted assembly" }).fill(llc);
  await holds(table.getByRole("row").last(), new RegExp(`Pasted.*\\b${/codeLenInByte = (\d+)/.exec(llc)[1]}\\b`, "s"));

  await press(page, "Run");
  await page.getByLabel("Code to run").selectOption({ label: "Pasted assembly" });
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("textbox", { name: "Pasted assembly" }).fill(llc.replace(/\ts_waitcnt vmcnt\(0\)\n/, ""));
  await press(page, "Run");
  await press(page, "Continue");
  await holds(page.locator(".run-status"), /^Fault at line \d+: .*wait/);
  await holds(page.locator(".problem-line"), /v_fma/);
});

test("Compare says so while both sides are the same", async (t) => {
  const page = await openState(t, { view: "compare" });
  await page.getByText("Both sides have the same code").waitFor();
  await page.getByLabel("Compare with").selectOption("gfx1100");
  await page.getByText("Both sides have the same code").waitFor({ state: "hidden" });
});

test("Control flow draws the loop, marks it divergent, and is linked to the text", async (t) => {
  const page = await openState(t, { view: "graph", source: read("site/examples/collatz.ll") });
  const loop = page.locator(".block.divergent");
  assert.match(await loop.textContent(), /%loop/);
  assert.equal(await page.locator(".edge.backward").textContent(), "execnz");
  await loop.press("Enter");
  assert.match((await page.locator(".block-line").allInnerTexts()).join("\n"), /^\.LBB.*s_cbranch_execnz/s);
  await page.getByText("s_endpgm").click();
  assert.equal(await page.locator(".block.current").textContent(), await page.locator(".block").last().textContent());
  await assertAccessible(page);
});

test("Run steps forward and back, stops at a breakpoint, and gives the result", async (t) => {
  const launch = JSON.stringify({
    kernel: "saxpy",
    grid: [1, 1, 1],
    block: [64, 1, 1],
    args: [
      { type: "f32", buffer: [10, 20, 30, 40] },
      { type: "f32", buffer: [1, 2, 3, 4] },
      { type: "f32", value: 0.5 },
      { type: "i32", value: 3 },
    ],
  });
  const page = await openState(t, { view: "run", launch });
  const status = page.locator(".run-status");
  const row = (table, title) => page.getByRole("table", { name: table }).getByRole("row").filter({ hasText: title });
  await holds(row("Vector registers", /^v0/), /^v0\s+0\s+1\s+2\s+3\s/);
  await page.getByRole("img", { name: "EXEC 0xffffffffffffffff" }).waitFor();

  const wait = page.getByRole("textbox", { name: "Running code" }).getByText("vmcnt(0)");
  await wait.click();
  await page.keyboard.press("F9");
  await press(page, "Continue");
  await holds(page.locator(".next-line"), /s_waitcnt vmcnt\(0\)/);
  await page.getByRole("img", { name: "EXEC 0x0000000000000007" }).waitFor();
  const inFlight = page.getByRole("list", { name: "In flight" });
  await holds(inFlight, /into v\d+, counted by vmcnt\n.*into v\d+, counted by vmcnt/);

  await holds(row("Memory contents", "[0]"), /10\s+20\s+30\s+40/);
  await page.getByRole("group", { name: "Show registers as" }).getByText("Floats").click();
  await press(page, "Step");
  await holds(inFlight, /^Nothing$/);
  await press(page, "Step");
  await eventually(async () =>
    assert.deepEqual(await page.locator(".grid mark").allInnerTexts(), ["10.5", "21", "31.5"]),
  );
  await assertAccessible(page);
  await press(page, "Back");
  await press(page, "Back");
  await holds(inFlight, /vmcnt/);

  await press(page, "Continue");
  await holds(status, /The launch has ended/);
  await holds(row("Memory contents", "[0]"), /10\.5\s+21\s+31\.5\s+40/);
  await press(page, "Restart");
  await holds(status, /^Step 0$/);

  await page.getByText("Launch: grid").click();
  await page.getByRole("textbox", { name: "Launch" }).fill(launch.replace(',{"type":"i32","value":3}', ""));
  await holds(status, /argument/);
});

test("Run proposes a launch with the IR's types, and room for what the kernel writes", async (t) => {
  const source = `define amdgpu_kernel void @spread(ptr addrspace(1) %p, float %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [4 x float], ptr addrspace(1) %p, i32 %id
  store float %x, ptr addrspace(1) %at
  ret void
}`;
  const page = await openState(t, { view: "run", source });
  await press(page, "Continue");
  await holds(page.locator(".run-status"), /The launch has ended/);
  await page.getByText("Launch: grid").click();
  const { args } = JSON.parse(await page.getByRole("textbox", { name: "Launch" }).inputValue());
  assert.deepEqual([args[0].type, args[0].buffer.length, args[1]], ["f32", 256, { type: "f32", value: 2 }]);
});

test("a long run shows its progress and can be stopped", async (t) => {
  const source = `define amdgpu_kernel void @spin(ptr addrspace(1) %p) {
  br label %loop
loop:
  store volatile i32 1, ptr addrspace(1) %p
  br label %loop
}`;
  const page = await openState(t, { view: "run", source });
  await press(page, "Continue");
  await holds(page.locator(".run-status"), /All waves have run [\d,]{5,} instructions/);
  await press(page, "Stop");
  await holds(page.locator(".run-status"), /^Step [\d,]+$/);
  assert.match(await compiled(page), /global_store_dword/);
});
