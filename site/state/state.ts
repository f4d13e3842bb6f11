/** The playground's one state object: all that a link, a draft or an embed holds. */

export const VIEWS = ["isa", "passes", "compare", "graph", "run"] as const;
export type View = (typeof VIEWS)[number];

/** The value of State.function that shows every function. */
export const WHOLE_MODULE = "*";

export interface State {
  source: string;
  /** Empty to take the processor from the input. */
  cpu: string;
  /** 0 for the processor's default. */
  waveSize: number;
  flags: string;
  /** The function in view; empty for the first kernel. */
  function: string;
  directives: boolean;
  view: View;
  /** The pass that the Passes view shows. */
  pass: string;
  /** The Compare view's second side: pasted assembly if otherPasted, else a compile. An empty otherCpu means cpu. */
  otherCpu: string;
  otherWaveSize: number;
  otherFlags: string;
  otherPasted: boolean;
  otherAssembly: string;
  /** The Run view's launch, empty for the proposed one, and whether it runs otherAssembly. */
  launch: string;
  runPasted: boolean;
}

/** Saved states leave out the fields that have these values, so changing one needs a new format version. */
export const EMPTY_STATE: State = {
  source: "",
  cpu: "",
  waveSize: 0,
  flags: "",
  function: "",
  directives: false,
  view: "isa",
  pass: "",
  otherCpu: "",
  otherWaveSize: 0,
  otherFlags: "",
  otherPasted: false,
  otherAssembly: "",
  launch: "",
  runPasted: false,
};

export const STATE_KEYS = Object.keys(EMPTY_STATE) as (keyof State)[];

export function packState(state: State): Partial<State> {
  return Object.fromEntries(
    STATE_KEYS.filter((key) => state[key] !== EMPTY_STATE[key]).map((key) => [key, state[key]]),
  );
}

/** Takes the fields of saved data that are known and have the right type. */
export function unpackState(saved: unknown): State {
  const fields: Record<string, unknown> = Object(saved);
  const valid = STATE_KEYS.filter((key) => typeof fields[key] === typeof EMPTY_STATE[key]);
  const state: State = { ...EMPTY_STATE, ...Object.fromEntries(valid.map((key) => [key, fields[key]])) };
  return VIEWS.includes(state.view) ? state : { ...state, view: "isa" };
}
