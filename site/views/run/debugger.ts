/** Drives an emulator session, which lives in a worker of its own so that compiles neither wait for it nor end it. */

import type { Diagnostic, Options } from "../../../wasm/api";
import type { Compiler } from "../../../wasm/compiler";
import type { WaveState } from "../../../wasm/protocol";
import { Store } from "../../state/store";
import { firstError, messageOf } from "../../ui/errors";

/** A run goes in slices of this many instructions, between which it shows progress and can be stopped. */
const SLICE_INSTRUCTIONS = 100_000;

export interface Setup {
  assembly: string;
  kernel: string;
  /** Empty for the launch that the emulator proposes. */
  launch: string;
  options: Options;
  wave: number;
}

export interface Progress {
  proposedLaunch: string;
  wave?: WaveState;
  /** Set while wave is a session's first state. */
  fresh: boolean;
  running: boolean;
  /** Why there is no session. */
  problem?: string;
}

function throwFirstError(diagnostics: Diagnostic[]): void {
  const error = firstError(diagnostics);
  if (error) throw new Error(error.line > 0 ? `Line ${error.line}: ${error.message}` : error.message);
}

export class Debugger {
  readonly progress = new Store<Progress>({ proposedLaunch: "", fresh: true, running: false });
  /** Commands run one after another, so that each press of Step counts. */
  #commands = Promise.resolve();

  constructor(private readonly worker: Promise<Compiler>) {}

  start({ assembly, kernel, launch, options, wave }: Setup, signal: AbortSignal): void {
    this.stop();
    this.#enqueue(async (worker) => {
      if (signal.aborted) return;
      const proposal = (await worker.call("proposeLaunch", [assembly, kernel, options])).value;
      this.progress.update({ proposedLaunch: proposal.text });
      if (!launch) throwFirstError(proposal.diagnostics);
      throwFirstError((await worker.call("debug", [assembly, launch || proposal.text, options, wave])).value);
      await this.#show(worker, true);
    });
  }

  /** Moves the watched wave by some instructions; a move before its start ends at its start. */
  step(by: number): void {
    this.stop();
    this.#enqueue(async (worker) => {
      const { wave } = this.progress.value;
      if (!wave) return;
      await worker.call("seek", [Math.max(0, wave.step + by)]);
      await this.#show(worker, !Number.isFinite(by));
    });
  }

  run(breakpoints: number[]): void {
    this.#enqueue(async (worker) => {
      this.progress.update({ running: this.progress.value.wave !== undefined });
      while (this.progress.value.running) {
        const stopped = (await worker.call("continue", [breakpoints, SLICE_INSTRUCTIONS])).value;
        await this.#show(worker, false);
        if (stopped) this.stop();
      }
    });
  }

  stop(): void {
    this.progress.update({ running: false });
  }

  async #show(worker: Compiler, fresh: boolean): Promise<void> {
    this.progress.update({ wave: (await worker.call("state", [])).value, fresh, problem: undefined });
  }

  #enqueue(command: (worker: Compiler) => Promise<void>): void {
    this.#commands = this.#commands
      .then(async () => command(await this.worker))
      .catch((error) => this.progress.update({ wave: undefined, running: false, problem: messageOf(error) }));
  }
}
