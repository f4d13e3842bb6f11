/** The state's fields as attributes of <gfxc-playground>. */

import { EMPTY_STATE, type State, unpackState } from "./state";

const FIELDS = {
  cpu: "cpu",
  wave: "waveSize",
  flags: "flags",
  function: "function",
  directives: "directives",
  view: "view",
  pass: "pass",
  "other-cpu": "otherCpu",
  "other-wave": "otherWaveSize",
  "other-flags": "otherFlags",
  "other-pasted": "otherPasted",
  "other-assembly": "otherAssembly",
  launch: "launch",
  "run-pasted": "runPasted",
} as const satisfies Record<string, keyof State>;

export const STATE_ATTRIBUTES = Object.keys(FIELDS);

/** Overrides the fields for which read gives a value. */
export function withAttributes(state: State, read: (name: string) => string | null): State {
  const fields: Record<string, unknown> = { ...state };
  for (const [name, field] of Object.entries(FIELDS)) {
    const text = read(name);
    const kind = typeof EMPTY_STATE[field];
    if (text !== null) fields[field] = kind === "number" ? Number(text) || 0 : kind === "boolean" ? true : text;
  }
  return unpackState(fields);
}

export function attributesOf(state: State): [name: string, value: string][] {
  return Object.entries(FIELDS)
    .filter(([, field]) => state[field] !== EMPTY_STATE[field])
    .map(([name, field]) => [name, state[field] === true ? "" : String(state[field])]);
}
