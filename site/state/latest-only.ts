/** Wraps a task so that starting it again, or aborting the outer signal, aborts the run before. */
export function latestOnly(outer: AbortSignal | undefined, task: (signal: AbortSignal) => unknown): () => void {
  let running = new AbortController();
  outer?.addEventListener("abort", () => running.abort());
  return () => {
    running.abort();
    running = new AbortController();
    void task(running.signal);
  };
}
