/** Links: "v1:" and then the state as JSON, in zlib's format, in URL-safe base64. zlib's checksum shows a cut. */

import { packState, type State, unpackState } from "./state";

const VERSION = 1;
const DECOMPRESSED_LIMIT_MB = 32;
/** Chromium refuses addresses over 2 MiB. */
export const LONGEST_LINK = 2_000_000;

const CUT_OFF = "This link is cut off or damaged, so it cannot be opened. Ask for the whole address.";

/** Returns the part of the address after "#". */
export async function encodeLink(state: State): Promise<string> {
  const json = new Blob([JSON.stringify(packState(state))]);
  const bytes = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  return `v${VERSION}:${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Rejects with a message for the user. */
export async function decodeLink(fragment: string): Promise<State> {
  // Some chat programs percent-encode the colon.
  const [, version, payload] = /^v(\d+)(?::|%3A)([\w-]*)/i.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    throw new Error(
      "This link was made by a newer version of gfxc. Reload while online, or open it where it was made.",
    );
  }
  if (Number(version) !== VERSION || !payload) throw new Error(CUT_OFF);
  try {
    const bytes = Uint8Array.from(atob(payload.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    return unpackState(JSON.parse(await inflate(bytes)));
  } catch (error) {
    throw error instanceof RangeError ? error : new Error(CUT_OFF);
  }
}

async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  // The decompressor expands each chunk whole, so small chunks bound the work that is done past the limit.
  const chunkBytes = 8192;
  let offset = 0;
  const chunks = new ReadableStream<BufferSource>({
    pull(stream) {
      if (offset < bytes.length) stream.enqueue(bytes.subarray(offset, offset + chunkBytes));
      else stream.close();
      offset += chunkBytes;
    },
  });
  const reader = chunks.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts: BlobPart[] = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(part.value);
    size += part.value.length;
    if (size > DECOMPRESSED_LIMIT_MB << 20) {
      await reader.cancel();
      throw new RangeError(`This link holds more than the limit of ${DECOMPRESSED_LIMIT_MB} MB, so it was not opened.`);
    }
  }
  return new Blob(parts).text();
}
