/** For "build bench": prints the least CPU time, in milliseconds, of compiling a file with a warm worker. */

import { readFileSync } from "node:fs";
import { load } from "gfxc";

const RUNS = 20;

const [file = "", ...flags] = process.argv.slice(2);
const source = readFileSync(file, "utf8");
const gfxc = await load();

let least = Number.POSITIVE_INFINITY;
for (let run = 0; run < RUNS; run++) {
  const before = process.cpuUsage();
  const { assembly, diagnostics } = await gfxc.compile(source, { flags });
  const { user, system } = process.cpuUsage(before);
  if (!assembly) throw new Error(diagnostics.map(({ message }) => message).join("\n"));
  least = Math.min(least, (user + system) / 1000);
}
console.log(least);
