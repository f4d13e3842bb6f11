/** Constants that the build supplies. */

declare const TARGETS: import("../wasm/api").Target[];
/** The name of the gzipped wasm, which lies beside the scripts, and its size. */
declare const WASM_FILE: string;
declare const WASM_BYTES: number;
/** styles/editor.css, bundled. */
declare const EDITOR_STYLES: string;

declare module "*.ll" {
  const text: string;
  export default text;
}
declare module "*.mir" {
  const text: string;
  export default text;
}
