/** The frames on one page have one origin, so they can use one compiler: whichever frame first needed it holds it. */

import { loadCompiler } from "../playground/load-compiler";

/** The wasm's name keeps frames of different builds apart. */
const KEY = `gfxc ${WASM_FILE}`;

type Holder = Record<string, typeof loadCompiler | undefined>;

function siblingsLoader(): typeof loadCompiler | undefined {
  for (let index = 0; index < parent.length; index++) {
    try {
      const loader = (parent[index] as unknown as Holder)[KEY];
      if (loader) return loader;
    } catch {
      // A frame from another origin.
    }
  }
  return undefined;
}

/** Looks anew on each call, since the holder may have been removed from the page. */
export const sharedCompiler: typeof loadCompiler = (onProgress) => {
  const loader = siblingsLoader();
  if (loader) return loader(onProgress);
  (window as unknown as Holder)[KEY] = loadCompiler;
  return loadCompiler(onProgress);
};
