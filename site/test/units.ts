/** The modules that units.test.js tests, which the build bundles for Node. */

export { Compiler } from "../../wasm/compiler";
export { demangle } from "../demangle/demangle";
export * from "../share/snippets";
export * from "../state/attributes";
export * from "../state/flags";
export * from "../state/link";
export { EMPTY_STATE } from "../state/state";
export { pastedSide } from "../views/compare/side";
export { findBlocks } from "../views/graph/blocks";
export { layOut } from "../views/graph/layout";
