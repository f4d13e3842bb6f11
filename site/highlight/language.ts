/** Tells the languages of the editors apart. */

export type Language = "llvm" | "mir" | "asm" | "c";

export function isMir(source: string): boolean {
  return /^(?:name:[ \t]+[^\s;]|body:[ \t]+\|)/m.test(source);
}

export function outputLanguage(output: string): Language {
  return output.startsWith("---") ? "mir" : "asm";
}
