import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, editor, eventually, paste, read, setUp } from "./harness.js";

const shared = setUp();
const SAXPY = read("site/examples/saxpy.ll");

const explained = (t, source) => shared.openState(t, { source });
const line = (page, name, text) => editor(page, name).locator(".cm-line").filter({ hasText: text }).first();
const texts = async (page, name, selector) =>
  (await editor(page, name).locator(selector).allInnerTexts()).map((text) => text.trim());

/** Points at something, and checks the answer that comes up. */
async function assertAnswer(page, locator, pattern) {
  await page.mouse.move(0, 0);
  await page.getByRole("tooltip").waitFor({ state: "detached" });
  await locator.hover();
  assert.match(await page.getByRole("tooltip").innerText(), pattern);
}

test("lines are linked both ways, registers and labels to their uses, and values are tinted", async (t) => {
  const page = await explained(t, SAXPY);
  await line(page, "IR", "%sum = call").hover();
  assert.match((await texts(page, "ISA", ".counterpart")).at(-1), /^v_fma/);
  await line(page, "ISA", "global_store_dword").hover();
  assert.deepEqual(await texts(page, "IR", ".counterpart"), ["store float %sum, ptr addrspace(1) %py"]);

  await line(page, "ISA", "s_cbranch_execz").locator(".tok-label").click();
  assert.match(
    await editor(page, "ISA").evaluate((content) => content.getRootNode().getSelection().anchorNode.textContent),
    /^\.LBB\w+:/,
  );

  const distinct = async (selector) => [...new Set(await texts(page, "IR", selector))].sort().join(" ");
  assert.equal(await distinct(".uniform"), "%a %first %group %n %x %y");
  assert.equal(await distinct(".divergent"), "%i %index %inside %lane %px %py %sum %xi %yi");
  const titles = await page.locator(".pressure").evaluateAll((bars) => bars.map((bar) => bar.title));
  assert.match(titles[0], /^Live: 1 VGPRs/);
  assert.equal(titles.at(-1), "Live: 0 VGPRs, 0 SGPRs");

  await paste(page, "define i64 @f(i64 %x, i64 %n) {\n  %y = shl i64 %x, %n\n  %z = xor i64 %y, %n\n  ret i64 %z\n}\n");
  await line(page, "ISA", "v_lshlrev_b64").getByText("v[0:1]").last().hover();
  assert.deepEqual([...new Set(await texts(page, "ISA", ".same-name"))].sort(), ["v0", "v1", "v[0:1]"]);
});

test("answers about a mnemonic, an operand, a wait and a divergent value", async (t) => {
  const page = await explained(t, SAXPY);
  const load = line(page, "ISA", "global_load_dword");
  await assertAnswer(
    page,
    load.locator(".tok-keyword"),
    /global_load_dword · 8 bytes.*global_load_b32 on RDNA 3.*Made from.*= load float/s,
  );
  await assertAnswer(page, load.locator(".tok-vgpr").nth(1), /This operand\s+Each lane's own address/);
  await assertAnswer(
    page,
    line(page, "ISA", "vmcnt(0)").locator(".tok-wait"),
    /Why it waits.*global_load_dword.*v_fma/s,
  );
  await assertAnswer(
    page,
    line(page, "ISA", "v_fma").locator(".tok-keyword"),
    /Why a VGPR.*%sum is computed from.*%lane comes from llvm.amdgcn.workitem.id.x/s,
  );
  await assertAnswer(
    page,
    line(page, "IR", "%inside =").getByText("%inside"),
    /%inside is divergent.*%i is computed from %lane/s,
  );
  await assertAccessible(page);

  await page.mouse.move(0, 0);
  await line(page, "IR", "%first =").getByText("%first").click();
  await page.mouse.move(0, 0);
  await page.keyboard.press("ControlOrMeta+i");
  await eventually(async () => assert.match(await page.getByRole("tooltip").innerText(), /%first is uniform/));
});

test("answers about a hazard, a clobbered load and a spill", async (t) => {
  const hazard = await explained(
    t,
    `define i32 @f(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %sum, i32 1, i32 15, i32 15, i1 true)
  ret i32 %moved
}`,
  );
  await assertAnswer(hazard, line(hazard, "ISA", "s_nop").locator(".tok-wait"), /The hazard.*v_add_u32.*_dpp/s);

  const clobber = await explained(
    t,
    `define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  store i32 1, ptr addrspace(1) %a
  %x = load i32, ptr addrspace(1) %b
  %p = getelementptr i32, ptr addrspace(1) %a, i32 1
  store i32 %x, ptr addrspace(1) %p
  ret void
}`,
  );
  await assertAnswer(
    clobber,
    line(clobber, "ISA", "global_load").locator(".tok-keyword"),
    /Why not a scalar load.*store i32 1,/s,
  );

  const spill = await explained(
    t,
    `define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-waves-per-eu"="10,10" "amdgpu-flat-work-group-size"="64,64" {
  %a = load volatile <16 x i32>, ptr addrspace(1) %p
  %b = load volatile <16 x i32>, ptr addrspace(1) %p
  store volatile <16 x i32> %a, ptr addrspace(1) %p
  store volatile <16 x i32> %b, ptr addrspace(1) %p
  ret void
}`,
  );
  await assertAnswer(
    spill,
    line(spill, "ISA", "buffer_store").locator(".tok-keyword"),
    /Why a spill.*busiest point.*%a = load.*%b = load/s,
  );
});

test("occupancy says what limits it, for a launch that can be edited", async (t) => {
  const page = await explained(t, read("site/examples/reverse.ll"));
  await page.getByRole("button", { name: /^Occupancy 10/ }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("Each SIMD holds 10 waves").waitFor();
  assert.equal(await dialog.getByLabel("Workgroup size", { exact: true }).inputValue(), "256");
  await dialog.getByText("The figure of 10 holds for workgroups of 256").waitFor();
  await dialog.getByLabel("Dynamic LDS").fill("31744");
  await dialog.getByText("Each SIMD holds 2 waves of a possible 10").waitFor();
  assert.match(await dialog.getByRole("row", { name: /^LDS/ }).innerText(), /11264 bytes fewer/);
  await assertAccessible(page);
});

test("embedded source gets a pane of its own, linked to the ISA", async (t) => {
  const page = await explained(t, read("core/testdata/pasted/embedded-source.ll"));
  assert.equal(await page.locator(".embedded-source h2").innerText(), "src/scale.cl");
  await line(page, "ISA", "global_store").hover();
  assert.match((await texts(page, "Source", ".counterpart")).join(), /^v\[i\] \*=/);
});
