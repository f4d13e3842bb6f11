import type { State } from "../state/state";
import collatz from "./collatz.ll";
import division from "./division.ll";
import fold from "./fold.mir";
import halves from "./halves.ll";
import reduce from "./reduce.ll";
import reverse from "./reverse.ll";
import saxpy from "./saxpy.ll";

/** The page opens on the first. */
export const EXAMPLES: { title: string; state: Partial<State> }[] = [
  { title: "SAXPY", state: { source: saxpy, cpu: "gfx1100" } },
  { title: "A divergent loop", state: { source: collatz, cpu: "gfx1100" } },
  { title: "LDS and a barrier", state: { source: reverse, cpu: "gfx942" } },
  { title: "A wave reduction", state: { source: reduce, cpu: "gfx942" } },
  { title: "Packed half floats", state: { source: halves, cpu: "gfx900" } },
  { title: "Integer division", state: { source: division, cpu: "gfx1100" } },
  {
    title: "One pass on MIR",
    state: { source: fold, cpu: "gfx900", flags: "-mtriple=amdgcn -run-pass=si-fold-operands,dead-mi-elimination" },
  },
];
