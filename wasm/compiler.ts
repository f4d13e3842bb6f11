/** The main thread's side of the worker: a queue of calls, and a worker that is replaced when it fails. */

import type { Gfxc, Options, Result } from "./api";
import type { Method, Methods, Reply, Request } from "./protocol";

/** A worker, in a browser or in Node. */
export interface Thread {
  post(request: Request): void;
  terminate(): void;
}

export type Spawn = (onReply: (reply: Reply) => void, onError: (message: string) => void) => Thread;

export interface Timed<T> {
  value: T;
  /** The time inside the worker. */
  milliseconds: number;
}

interface Job {
  request: Request;
  resolve(answer: Timed<never>): void;
  reject(reason: unknown): void;
}

/** How long a cancelled call may go on. Most end sooner, which keeps the worker and its warm code. */
const GRACE_MILLISECONDS = 400;

export class Compiler {
  #thread?: Thread;
  #running?: Job;
  #waiting: Job[] = [];
  #spare?: Compiler;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly spawn: Spawn,
  ) {}

  /** Returns a compiler with a worker of its own, for work that keeps state or runs long. */
  fork(): Compiler {
    return new Compiler(this.module, this.spawn);
  }

  /** One fork for all who share this compiler, for work that must not hold it up. */
  get spare(): Compiler {
    this.#spare ??= this.fork();
    return this.#spare;
  }

  call<M extends Method>(
    method: M,
    args: Parameters<Methods[M]>,
    signal?: AbortSignal,
  ): Promise<Timed<ReturnType<Methods[M]>>> {
    let cancel: () => void;
    return new Promise<Timed<never>>((resolve, reject) => {
      signal?.throwIfAborted();
      const job: Job = { request: { method, args }, resolve, reject };
      cancel = () => this.#cancel(job, signal?.reason);
      signal?.addEventListener("abort", cancel);
      this.#waiting.push(job);
      this.#startNext();
    }).finally(() => signal?.removeEventListener("abort", cancel));
  }

  /** Compiles. It rejects only if cancelled: a crash becomes a diagnostic. */
  async compile(source: string | Uint8Array, options: Options, signal?: AbortSignal): Promise<Timed<Result>> {
    try {
      return await this.call("compile", [source, options], signal);
    } catch (error) {
      if (!(error instanceof WorkerError)) throw error;
      return { value: failedResult(error.message), milliseconds: 0 };
    }
  }

  close(): void {
    for (const job of [this.#running, ...this.#waiting.splice(0)]) job?.reject(new Error("the compiler was closed"));
    this.#replaceThread();
  }

  #startNext(): void {
    if (this.#running) return;
    const job = this.#waiting.shift();
    if (!job) return;
    this.#running = job;
    const module = this.#thread ? undefined : this.module;
    this.#thread ??= this.#startThread();
    try {
      this.#thread.post({ ...job.request, module });
    } catch (error) {
      job.reject(error);
      this.#replaceThread();
    }
  }

  #startThread(): Thread {
    const thread = this.spawn(
      (reply) => {
        if (thread === this.#thread) this.#finish(reply);
      },
      (message) => {
        if (thread !== this.#thread) return;
        this.#running?.reject(new WorkerError(`the compiler's worker failed: ${message}`));
        this.#replaceThread();
      },
    );
    return thread;
  }

  #finish({ json, milliseconds, spent }: Reply): void {
    const { value, error } = JSON.parse(json) as { value: never; error?: string };
    if (error === undefined) this.#running?.resolve({ value, milliseconds });
    else this.#running?.reject(new WorkerError(error));
    this.#running = undefined;
    if (spent) this.#replaceThread();
    else this.#startNext();
  }

  #cancel(job: Job, reason: unknown): void {
    job.reject(reason);
    this.#waiting = this.#waiting.filter((other) => other !== job);
    if (this.#running !== job) return;
    setTimeout(() => {
      if (this.#running === job) this.#replaceThread();
    }, GRACE_MILLISECONDS);
  }

  #replaceThread(): void {
    this.#thread?.terminate();
    this.#thread = undefined;
    this.#running = undefined;
    this.#startNext();
  }
}

class WorkerError extends Error {}

export function failedResult(message: string): Result {
  const diagnostics = [{ severity: "error" as const, message, line: 0, column: 0 }];
  return { assembly: "", diagnostics, cpu: "", waveSize: 0, functions: [] };
}

/** Wraps a compiler in the package's public interface. */
export function publicApi(compiler: Compiler): Gfxc {
  return {
    compile: async (source, options = {}, call = {}) => (await compiler.compile(source, options, call.signal)).value,
    run: async (source, launch, options = {}, call = {}) =>
      (await compiler.call("run", [source, launch, options], call.signal)).value,
    targets: async () => (await compiler.call("targets", [])).value,
    describe: async (...args) => (await compiler.call("describe", args)).value,
    occupancy: async (...args) => (await compiler.call("occupancy", args)).value,
    close: () => compiler.close(),
  };
}
