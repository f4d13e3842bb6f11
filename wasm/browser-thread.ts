import type { Spawn } from "./compiler";

let scriptUrl: string | undefined;

export const spawnInBrowser: Spawn = (onReply, onError) => {
  scriptUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  const worker = new Worker(scriptUrl);
  worker.onmessage = (event) => onReply(event.data);
  worker.onerror = (event) =>
    onError(event.message || "it could not start; does the page's policy allow blob: workers?");
  return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
};
