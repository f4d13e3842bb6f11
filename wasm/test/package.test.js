import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { load } from "../../dist/npm/node.js";
import { host, launch, ROOT, read } from "../../site/test/harness.js";

const scratch = mkdtempSync(join(tmpdir(), "gfxc-"));
after(() => rmSync(scratch, { recursive: true }));

const SAXPY = read("site/examples/saxpy.ll");
const run = (cwd, program, args, input) =>
  execFileSync(program, args, { cwd, input, encoding: "utf8", maxBuffer: 1 << 28 });

/** A repository that holds the working tree's files and nothing built. */
function freshCheckout() {
  const checkout = join(scratch, "checkout");
  if (existsSync(checkout)) return checkout;
  const files = run(ROOT, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(checkout, file));
  run(checkout, "git", ["init", "--quiet"]);
  run(checkout, "git", ["add", "."]);
  run(checkout, "git", [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.org",
    "commit",
    "--quiet",
    "-m",
    "Test",
  ]);
  return checkout;
}

function install(name, from) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  run(project, "npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", from]);
  return project;
}

/** The script must also end by itself, or this would never return. */
function assertCompiles(project) {
  writeFileSync(join(project, "a kernel.ll"), SAXPY);
  const script = `import { load } from "gfxc";
    const { assembly } = await (await load()).compile(${JSON.stringify(SAXPY)}, { cpu: "gfx1100" });
    process.stdout.write(assembly);`;
  const assembly = run(project, "node", ["--input-type=module", "-e", script]);
  assert.match(assembly, /global_load_b32/);
  const bin = join(project, "node_modules/.bin/gfxc");
  assert.equal(run(project, bin, ["-mcpu=gfx1100", "a kernel.ll"]), assembly);
  assert.equal(run(project, bin, ["-mcpu=gfx1100"], SAXPY), assembly);
}

test("from npm pack's tarball: the API, the bin, the types and a browser", async (t) => {
  const [{ filename }] = JSON.parse(run(freshCheckout(), "npm", ["pack", "--json", "--pack-destination", scratch]));
  const project = install("from-tarball", join(scratch, filename));
  assertCompiles(project);

  writeFileSync(
    join(project, "typed.ts"),
    `import { load } from "gfxc";
    const result = await (await load()).compile("", { cpu: "gfx942" });
    export const line: number | undefined = result.diagnostics[0]?.line;
    // @ts-expect-error
    result.nothing;`,
  );
  run(project, join(ROOT, "node_modules/.bin/tsc"), ["--noEmit", "--strict", "--module", "nodenext", "typed.ts"]);

  const site = await host(join(project, "node_modules/gfxc/dist/npm"), { "index.html": "<!doctype html>" });
  const browser = await launch();
  t.after(() => Promise.all([browser.close(), site.stop()]));
  const page = await browser.newPage();
  await page.goto(site.url);
  const compile = async ([url, source]) => (await (await (await import(url)).load()).compile(source)).assembly;
  assert.match(await page.evaluate(compile, [`${site.url}browser.js`, SAXPY]), /s_endpgm/);
});

test("from a git URL: the API and the bin", () => {
  assertCompiles(install("from-git", `git+${pathToFileURL(freshCheckout())}`));
});

test("bad input and bad options resolve with diagnostics, and a signal cancels", async () => {
  const gfxc = await load();
  const { assembly, diagnostics } = await gfxc.compile("define void @f() {\n  ret i32 %x\n}");
  assert.deepEqual([assembly, diagnostics[0].severity, diagnostics[0].line], ["", "error", 2]);
  const message = async (...args) => (await gfxc.compile(...args)).diagnostics[0].message;
  assert.match(await message(SAXPY, { flags: "-O0" }), /flags must be/);
  assert.match(await message(SAXPY, { target: "gfx942" }), /no option target/);
  assert.match(await message(SAXPY, { cpu: "gfx1105" }), /gfx11/);
  await assert.rejects(gfxc.compile(SAXPY, {}, { signal: AbortSignal.abort() }), { name: "AbortError" });

  const fromBytes = await gfxc.compile(Buffer.from(`\ufeff${SAXPY}`, "utf16le"));
  gfxc.close();
  assert.deepEqual(fromBytes, await gfxc.compile(SAXPY));
  assert.ok((await gfxc.targets()).some(({ name }) => name === "gfx942"));
});

test("the bin reports errors, and passes megabytes through pipes", () => {
  const bin = join(ROOT, "dist/npm/bin.js");
  const failed = spawnSync(bin, [], { input: "define oops", encoding: "utf8" });
  assert.equal(failed.status, 1);
  assert.match(failed.stderr, /^[^\n]*:1:8: error: /);

  const many = Array.from({ length: 1000 }, (_, index) => SAXPY.replace("@saxpy", `@saxpy${index}`)).join("");
  const output = run(ROOT, "sh", ["-c", '(sleep 1; cat) | "$0" | (sleep 2; cat)', bin], many);
  assert.equal(output.match(/\.end_amdhsa_kernel/g).length, 1000);
});

test("the js build prints the native build's bytes for the kernel corpus", async () => {
  const native = join(scratch, "gfxc");
  run(ROOT, "go", ["build", "-o", native, "./core/cmd/gfxc"]);
  const gfxc = await load();
  const kernels = readdirSync(join(ROOT, "core/testdata/kernels")).filter((name) => name.endsWith(".ll"));
  assert.ok(kernels.length >= 40);
  for (const name of kernels) {
    const source = read(`core/testdata/kernels/${name}`);
    for (const cpu of ["gfx900", "gfx942", "gfx1100"]) {
      const { stdout } = spawnSync(native, [`-mcpu=${cpu}`], { input: source, encoding: "utf8" });
      assert.notEqual(stdout, "", `${name} on ${cpu}`);
      assert.equal((await gfxc.compile(source, { cpu })).assembly, stdout, `${name} on ${cpu}`);
    }
  }
});
