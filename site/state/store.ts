/** A value that tells its watchers when the fields they care about change. */
export class Store<T extends object> {
  #watchers = new Set<{ keys: readonly (keyof T)[]; listener: () => void }>();

  constructor(public value: Readonly<T>) {}

  update(patch: Partial<T>): void {
    const before = this.value;
    const after = { ...before, ...patch };
    this.value = after;
    for (const watcher of [...this.#watchers]) {
      if (this.#watchers.has(watcher) && watcher.keys.some((key) => before[key] !== after[key])) watcher.listener();
    }
  }

  /** Calls the listener after each change to one of the keys, until the signal is aborted. */
  watch(keys: readonly (keyof T)[], listener: () => void, signal?: AbortSignal): void {
    const watcher = { keys, listener };
    this.#watchers.add(watcher);
    signal?.addEventListener("abort", () => this.#watchers.delete(watcher));
  }

  /** The same, and calls it now. */
  render(keys: readonly (keyof T)[], listener: () => void, signal?: AbortSignal): void {
    this.watch(keys, listener, signal);
    listener();
  }
}
