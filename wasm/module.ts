/** Turns a download into a WebAssembly.Module. */

const GZIP_FIRST_BYTE = 0x1f;

/** Hosts differ in the type that they give a .gz file and in whether they decode it, so the bytes decide. */
export async function compileModule(bytes: Uint8Array<ArrayBuffer>): Promise<WebAssembly.Module> {
  if (bytes[0] !== GZIP_FIRST_BYTE) return WebAssembly.compile(bytes);
  const plain = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(plain).arrayBuffer());
}

export async function fetchModule(url: string | URL, onBytes?: (total: number) => void): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} answered with status ${response.status}`);
  let total = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      total += chunk.length;
      onBytes?.(total);
      stream.enqueue(chunk);
    },
  });
  return compileModule(new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer()));
}
