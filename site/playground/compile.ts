/** The page's compiles. Each gives undefined if it is cancelled, and any other failure as a diagnostic. */

import type { Options, Result } from "../../wasm/api";
import { type Compiler, failedResult, type Timed } from "../../wasm/compiler";
import { optionsOf } from "../state/flags";
import type { State } from "../state/state";
import { messageOf } from "../ui/errors";
import type { Playground } from "./playground";

const TIME_LIMIT_SECONDS = 120;

/** A text of this length takes about a frame to compile. */
const LARGE_CHARACTERS = 20_000;

async function compile(
  compiler: Promise<Compiler>,
  source: string,
  options: Options,
  signal: AbortSignal,
): Promise<Timed<Result> | undefined> {
  let message: string;
  try {
    const loaded = await compiler;
    return await loaded.compile(
      source,
      options,
      AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000)]),
    );
  } catch (error) {
    message =
      (error as Error).name === "TimeoutError"
        ? `the compile passed the page's limit of ${TIME_LIMIT_SECONDS} seconds and was stopped`
        : `the compiler could not be loaded (${messageOf(error)}); the next edit tries again`;
  }
  return signal.aborted ? undefined : { value: failedResult(message), milliseconds: 0 };
}

/** Compiles for the ISA pane. */
export function compileState(
  playground: Playground,
  state: State,
  signal: AbortSignal,
): Promise<Timed<Result> | undefined> {
  return compile(playground.compiler(), state.source, optionsOf(state), signal);
}

/**
 * Compiles for the answers or for a view. A large text waits for a pause in the typing and then goes to the spare
 * worker, so that the next keystroke's compile neither queues behind it nor loses its warm worker in stopping it.
 */
export async function compileAside(
  playground: Playground,
  state: State,
  signal: AbortSignal,
  extras: Pick<Options, "explain" | "passes"> = {},
): Promise<Result | undefined> {
  const large = state.source.length > LARGE_CHARACTERS;
  await new Promise((resolve) => setTimeout(resolve, large ? 400 : 50));
  const compiler = playground.compiler().then((main) => (large ? main.spare : main));
  return (await compile(compiler, state.source, { ...optionsOf(state), ...extras }, signal))?.value;
}
