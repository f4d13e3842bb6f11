/** Keeps the output current: each change cancels the compile before it. */

import type { Options, Result } from "../../wasm/api";
import { failedResult, type Timed } from "../../wasm/compiler";
import { optionsOf, withoutCpu } from "../state/flags";
import { latestOnly } from "../state/latest-only";
import type { State } from "../state/state";
import { firstError, messageOf } from "../ui/errors";
import type { Playground } from "./playground";

const TIME_LIMIT_SECONDS = 120;

/** The pause after a keystroke grows with the text, whose every compile has to be copied to the worker. */
function pauseMilliseconds(source: string): number {
  return Math.min(15 + source.length / 2000, 600);
}

/** Compiles under the time limit. It gives undefined if cancelled, and any other failure as a diagnostic. */
export async function compileState(
  playground: Playground,
  state: State,
  signal: AbortSignal,
  extras: Pick<Options, "explain" | "passes"> = {},
): Promise<Timed<Result> | undefined> {
  let message: string;
  try {
    const compiler = await playground.compiler();
    const limit = AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000);
    return await compiler.compile(state.source, { ...optionsOf(state), ...extras }, AbortSignal.any([signal, limit]));
  } catch (error) {
    message =
      (error as Error).name === "TimeoutError"
        ? `the compile passed the page's limit of ${TIME_LIMIT_SECONDS} seconds and was stopped`
        : `the compiler could not be loaded (${messageOf(error)}); the next edit tries again`;
  }
  return signal.aborted ? undefined : { value: failedResult(message), milliseconds: 0 };
}

export class CompileLoop {
  #adoptTarget = false;

  constructor(private readonly playground: Playground) {
    const restart = latestOnly(undefined, (signal) => this.#schedule(signal));
    playground.state.render(["source", "cpu", "waveSize", "flags"], restart);
  }

  /** Lets the next compile's input choose the target, if it names one. */
  adoptInputTarget(): void {
    this.#adoptTarget = true;
  }

  #schedule(signal: AbortSignal): void {
    const { state, output } = this.playground;
    output.update({ busy: true });
    const timer = setTimeout(() => this.#compile(signal), pauseMilliseconds(state.value.source));
    signal.addEventListener("abort", () => clearTimeout(timer));
  }

  async #compile(signal: AbortSignal): Promise<void> {
    const { state, output } = this.playground;
    const compiled = state.value;
    const timed = await compileState(this.playground, compiled, signal);
    if (!timed || signal.aborted) return;
    const { value: result, milliseconds } = timed;

    const adopt = this.#adoptTarget && result.inputCpu && result.inputCpu !== result.cpu;
    this.#adoptTarget = false;
    if (adopt) state.update({ cpu: result.inputCpu, waveSize: 0, flags: withoutCpu(compiled.flags) });
    if (signal.aborted) return;

    const good = firstError(result.diagnostics) ? output.value.good : { result, state: compiled, milliseconds };
    output.update({ latest: result, good, busy: false, loaded: 1 });
  }
}
