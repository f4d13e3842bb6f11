/** Drives an emulator session, which lives in a worker of its own so that compiles neither wait for it nor end it. */

import type { Diagnostic, Options } from "../../../wasm/api";
import type { Compiler } from "../../../wasm/compiler";
import type { Methods, WaveState } from "../../../wasm/protocol";
import { Store } from "../../state/store";
import { firstError, messageOf } from "../../ui/errors";

/** A run goes in slices of this many instructions, between which it shows progress and can be stopped. */
const SLICE_INSTRUCTIONS = 100_000;

/**
 * A page may hold many Run views, so an idle session gives up its worker, and is replayed when it is next moved.
 * One that nobody has moved does so sooner, and one that would be slow to replay never does.
 */
const IDLE_MILLISECONDS = { unmoved: 1500, moved: 60_000 };
const MOST_REPLAYED_INSTRUCTIONS = 1_000_000;

interface Source {
  source: string;
  options: Options;
}

interface Setup {
  assembly: string;
  /** What the assembly came from, if anything: IR knows the types of a kernel's arguments. */
  origin?: Source;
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
  #session?: Parameters<Methods["debug"]>;
  #released = false;
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(private readonly worker: Compiler) {}

  start({ assembly, origin, kernel, launch, options, wave }: Setup, signal: AbortSignal): void {
    this.stop();
    this.#enqueue(async () => {
      if (signal.aborted) return;
      const text = launch || (await this.#propose(origin ?? { source: assembly, options }, kernel));
      this.#session = [assembly, text, options, wave];
      this.#released = false;
      throwFirstError((await this.worker.call("debug", this.#session)).value);
      await this.#show(true);
    });
  }

  /** Moves the watched wave by some instructions; a move before its start ends at its start. */
  step(by: number): void {
    this.stop();
    this.#enqueue(async () => {
      const { wave } = this.progress.value;
      if (!wave) return;
      await this.#resume();
      await this.worker.call("seek", [Math.max(0, wave.step + by)]);
      await this.#show(!Number.isFinite(by));
    });
  }

  run(breakpoints: number[]): void {
    this.#enqueue(async () => {
      this.progress.update({ running: this.progress.value.wave !== undefined });
      await this.#resume();
      while (this.progress.value.running) {
        const stopped = (await this.worker.call("continue", [breakpoints, SLICE_INSTRUCTIONS])).value;
        await this.#show(false);
        if (stopped) this.stop();
      }
    });
  }

  stop(): void {
    this.progress.update({ running: false });
  }

  close(): void {
    this.stop();
    this.worker.close();
  }

  async #propose({ source, options }: Source, kernel: string): Promise<string> {
    const { text, diagnostics } = (await this.worker.call("proposeLaunch", [source, kernel, options])).value;
    this.progress.update({ proposedLaunch: text });
    throwFirstError(diagnostics);
    return text;
  }

  /** Replays a session whose worker was given up, as far as the state in view. */
  async #resume(): Promise<void> {
    const { wave } = this.progress.value;
    if (!this.#released || !this.#session || !wave) return;
    this.#released = false;
    await this.worker.call("debug", this.#session);
    if (wave.done || wave.fault) await this.worker.call("continue", [[], 2 ** 31]);
    else await this.worker.call("seek", [wave.step]);
  }

  #releaseWhenIdle(): void {
    const { wave, fresh } = this.progress.value;
    if (wave && wave.executed > MOST_REPLAYED_INSTRUCTIONS) return;
    const release = () => {
      this.worker.close();
      this.#released = true;
    };
    this.#idleTimer = setTimeout(release, fresh ? IDLE_MILLISECONDS.unmoved : IDLE_MILLISECONDS.moved);
  }

  async #show(fresh: boolean): Promise<void> {
    this.progress.update({ wave: (await this.worker.call("state", [])).value, fresh, problem: undefined });
  }

  #enqueue(command: () => Promise<void>): void {
    this.#commands = this.#commands.then(async () => {
      clearTimeout(this.#idleTimer);
      try {
        await command();
      } catch (error) {
        this.progress.update({ wave: undefined, running: false, problem: messageOf(error) });
      }
      this.#releaseWhenIdle();
    });
  }
}
