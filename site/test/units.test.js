import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as units from "../../dist/test/units.js";
import { linkOf, read } from "./harness.js";

const { EMPTY_STATE, decodeLink, encodeLink } = units;

test("a stored version 1 link gives every field", async () => {
  assert.deepEqual(await decodeLink(JSON.parse(read("site/test/saved-formats.json")).v1.link), {
    source: "; é\ndefine i32 @kept(i32 %x) {\n  ret i32 %x\n}\n",
    cpu: "gfx1100",
    waveSize: 64,
    flags: "-O1",
    function: "kept",
    directives: true,
    view: "compare",
    pass: "legalizer",
    otherCpu: "gfx1030",
    otherWaveSize: 32,
    otherFlags: "-O0",
    otherPasted: true,
    otherAssembly: "s_endpgm\n",
    launch: "{}",
    runPasted: true,
  });
});

test("stored version 1 attributes give every field but the source, and a snippet writes them all", async () => {
  const { link, attributes } = JSON.parse(read("site/test/saved-formats.json")).v1;
  const state = { ...(await decodeLink(link)), source: "" };
  assert.deepEqual(
    units.withAttributes(EMPTY_STATE, (name) => attributes[name] ?? null),
    state,
  );
  assert.deepEqual(Object.fromEntries(units.attributesOf(state)), attributes);
});

test("a link survives what chat does to it, and every cut is reported", async () => {
  const state = { ...EMPTY_STATE, source: "; 😀 \u0000\r\n</script>", cpu: "gfx942" };
  const link = await encodeLink(state);
  for (const form of [link, `${link}).`, link.replace(":", "%3A")]) assert.deepEqual(await decodeLink(form), state);
  for (let length = 0; length < link.length; length++)
    await assert.rejects(decodeLink(link.slice(0, length)), /cut off/);
});

test("a newer, oversized or ill-typed link", async () => {
  await assert.rejects(decodeLink("v2:abc"), /newer version/);
  await assert.rejects(decodeLink(linkOf(`{"source":"${" ".repeat(33 << 20)}"}`)), /limit of 32 MB/);
  assert.deepEqual(await decodeLink(linkOf('{"source":7,"view":"x","more":1}')), EMPTY_STATE);
});

test("RUN lines become flags", () => {
  const source = [
    "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck -check-prefix=A %s",
    "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o - | FileCheck -check-prefix=B %s\r",
    "# RUN: not llc -mcpu tonga -run-pass a,b \\",
    "# RUN:   -o - %s 2>&1 | FileCheck %s",
    "; RUN: opt -passes=sroa %s | llc-22 -march=amdgcn -mattr='+a,-b' 2>%t.err",
    "; RUN: opt -S %s | FileCheck %s",
  ].join("\n");
  assert.deepEqual(units.runLines(source), [
    { cpu: "gfx900", flags: "-mtriple=amdgcn" },
    { cpu: "tonga", flags: "-run-pass a,b" },
    { cpu: "", flags: "-march=amdgcn -mattr=+a,-b" },
  ]);
});

test("the llc command matches the options", () => {
  const command = (fields) => units.llcCommand({ ...EMPTY_STATE, ...fields }, "gfx1100");
  assert.equal(
    command({ source: "body:\n  ret void", waveSize: 64, flags: '-O0 "-a=b;c"' }),
    "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize64 -O0 '-a=b;c' input.ll -o -",
  );
  assert.equal(
    command({ source: "name: f", flags: "--mcpu fiji -march=amdgcn" }),
    "llc --mcpu fiji -march=amdgcn input.mir -o -",
  );
  assert.equal(units.withoutWaveSize("-mattr=+wavefrontsize64,-xnack -O1"), "-O1 -mattr=-xnack");
});

test("a Markdown fence outlasts the backticks in the source", () => {
  const snippet = units.markdownSnippet({ ...EMPTY_STATE, source: "; ````\n" }, undefined, "link");
  assert.equal(snippet, "`````llvm\n; ````\n`````\n\n[Open in the playground](<link>)\n");
});

test("names demangle as llvm-cxxfilt has them, less the return type", () => {
  const names = [
    "plain",
    "_Z6vecAddPKfS0_Pfi",
    "_Z4axpyPU3AS1KfPU3AS3Dv4_fS1_",
    "_ZL6helperv.kd",
    "_ZN12_GLOBAL__N_14sortEPjS0_j",
    "_ZN2ns6kernelIfLi256ELb1ELj3EEEvPT_RKS1_",
    "_ZNK3VecIfLm4EEixEi",
    "_ZN3VecIdEC2ERKS0_",
    "_ZN3VecIdED1Ev",
    "_Z6launchIJifEEvDpT_",
    "_Z4eachIZ4mainEUliE_EvT_",
    "_ZZ4mainENKUlvE0_clEv",
    "_Z3getRSt5arrayIDF16_Lm2EEPS0_",
    "_ZN1a1b1fENS0_1TEPNS_1UIS1_EE",
    "_Z3fwdIRiEvOT_",
  ];
  const expected = execFileSync("llvm-cxxfilt-22", names, { encoding: "utf8" })
    .trimEnd()
    .replace(/^void /gm, "");
  assert.deepEqual(names.map(units.demangle), expected.split("\n"));
  assert.equal(units.demangle("_ZN2ns1fIiEEDTplfp_fp_ET_"), "ns::f…");
  assert.equal(units.demangle(`_Z${"P".repeat(100_000)}`).length, 100_002);
});

/** A compiler whose workers are driven by hand. */
function manualCompiler() {
  const threads = [];
  const compiler = new units.Compiler("module", (onReply, onError) => {
    const thread = { requests: [], onError, post: (request) => thread.requests.push(request) };
    thread.terminate = () => Object.assign(thread, { terminated: true });
    thread.reply = (body, spent = false) => onReply({ json: JSON.stringify(body), milliseconds: 1, spent });
    threads.push(thread);
    return thread;
  });
  return { compiler, threads };
}

test("a crashed worker gives a diagnostic, and the next call gets a new worker", async () => {
  const { compiler, threads } = manualCompiler();
  const calls = ["a", "b", "c"].map((source) => compiler.compile(source, {}));
  threads[0].reply({ error: "internal fault: stack" }, true);
  threads[1].onError("gone");
  threads[2].reply({ value: { assembly: "c" } });
  const [first, second, third] = (await Promise.all(calls)).map(({ value }) => value);
  assert.equal(first.diagnostics[0].message, "internal fault: stack");
  assert.match(second.diagnostics[0].message, /gone/);
  assert.equal(third.assembly, "c");
  assert.deepEqual(
    threads.map((thread) => [thread.terminated, thread.requests[0].module]),
    [true, true, undefined].map((terminated) => [terminated, "module"]),
  );
});

test("a cancelled call keeps a worker that answers soon, and loses one that is stuck", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { compiler, threads } = manualCompiler();
  const cancelled = (source) => {
    const controller = new AbortController();
    const call = compiler.compile(source, {}, controller.signal);
    controller.abort();
    return assert.rejects(call, { name: "AbortError" });
  };
  await cancelled("quick");
  threads[0].reply({ value: {} });
  t.mock.timers.tick(1000);
  await cancelled("stuck");
  await cancelled("never started");
  const wanted = compiler.compile("wanted", {});
  t.mock.timers.tick(1000);
  threads[0].reply({ value: { assembly: "late" } });
  threads[1].reply({ value: { assembly: "wanted" } });
  assert.equal((await wanted).value.assembly, "wanted");
  assert.deepEqual(
    threads.map(({ requests }) => requests.map(({ args }) => args[0])),
    [["quick", "stuck"], ["wanted"]],
  );
});

test("pasted assembly gives a function's instructions and figures", () => {
  const dump = units.pastedSide(read("core/testdata/pasted/objdump-gfx1100.txt").replaceAll("\n", "\r\n"), "scale");
  assert.deepEqual(
    [...dump.figures],
    [
      ["Code bytes", 64],
      ["Instructions", 9],
    ],
  );
  assert.match(dump.text, /^scale:\n {2}s_load_b64 s\[0:1\], s\[0:1\], null\n[^:]*.*\n {2}s_endpgm\n$/s);

  const llc = execFileSync("llc-22", ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"], {
    input: "define void @a() { ret void }\ndefine i32 @b(i32 %x, i32 %y) { ret i32 %y }",
    encoding: "utf8",
  });
  const { text, figures } = units.pastedSide(llc, "b");
  assert.equal(text, "b:\n  s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)\n  v_mov_b32_e32 v0, v1\n  s_setpc_b64 s[30:31]\n");
  assert.deepEqual([figures.get("VGPRs"), figures.get("Code bytes")], [2, 12]);
  const wrapped = `\`\`\`asm\n${llc.replaceAll("v0", "\x1b[0;36mv0\x1b[0m")}\`\`\`\n`;
  assert.deepEqual(units.pastedSide(wrapped, undefined), units.pastedSide(llc, undefined));
});

test("blocks, their edges and their rows come from the assembly", () => {
  const text = `k:
    s_cbranch_scc1 .LBB0_3
    s_and_saveexec_b64 s[0:1], vcc
    s_xor_b64 s[0:1], exec, s[0:1]
.LBB0_2: ; %loop
    s_andn2_b64 exec, exec, s[2:3]
    s_cbranch_execnz .LBB0_2
    s_branch .LBB0_4
.LBB0_3:
    s_endpgm
.LBB0_4:
    s_endpgm`;
  const blocks = units.findBlocks(text, []);
  assert.deepEqual(
    blocks.map(({ label, divergent, edges }) => [label, divergent, edges.map((edge) => `${edge.to}${edge.condition}`)]),
    [
      ["entry", false, ["3scc1", "1"]],
      ["after entry", true, ["2"]],
      ["BB0_2", true, ["2execnz", "4"]],
      ["BB0_3", false, []],
      ["BB0_4", false, []],
    ],
  );
  const { nodes, routes } = units.layOut(blocks);
  assert.ok(nodes[1].y === nodes[3].y && nodes[1].x < nodes[3].x && nodes[2].y < nodes[4].y);
  assert.deepEqual(
    routes.filter(({ backward }) => backward).map(({ edge }) => edge.to),
    [2],
  );
});
