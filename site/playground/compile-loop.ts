/** Keeps the output current: each change cancels the compile before it. */

import { withoutCpu } from "../state/flags";
import { latestOnly } from "../state/latest-only";
import { firstError } from "../ui/errors";
import { compileState } from "./compile";
import type { Playground } from "./playground";

/** A change that interrupts a compile is likely to be followed by more, so it waits for a pause that grows with the text. */
function pauseMilliseconds(source: string): number {
  return Math.min(source.length / 2000, 600);
}

export class CompileLoop {
  #adoptTarget = false;

  constructor(private readonly playground: Playground) {
    const restart = latestOnly(undefined, (signal) => this.#compile(signal));
    playground.state.render(["source", "cpu", "waveSize", "flags"], restart);
  }

  /** Lets the next compile's input choose the target, if it names one. */
  adoptInputTarget(): void {
    this.#adoptTarget = true;
  }

  async #compile(signal: AbortSignal): Promise<void> {
    const { state, output } = this.playground;
    const compiled = state.value;
    // Even a timer of no length would wait for the frame that paints the keystroke, so an idle compiler gets none.
    const interrupts = output.value.busy;
    output.update({ busy: true });
    if (interrupts) await new Promise((resolve) => setTimeout(resolve, pauseMilliseconds(compiled.source)));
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
