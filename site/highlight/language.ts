/** What the page reads from a text without the compiler: its language, and where its functions are. */

export type Language = "llvm" | "mir" | "asm" | "c";

/** Finds the name, with any quotes, of each function that IR or MIR defines. */
export const FUNCTION_NAME = /^(?:[ \t]*define .*?@|name:\s*)("[^"]*"|[-\w.$]+)/gm;

export function isMir(source: string): boolean {
  return /^(?:name:[ \t]+[^\s;]|body:[ \t]+\|)/m.test(source);
}

export function outputLanguage(output: string): Language {
  return output.startsWith("---") ? "mir" : "asm";
}
