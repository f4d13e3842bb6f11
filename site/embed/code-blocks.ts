/** Reads the code blocks that site generators make: Hugo's (Chroma), Jekyll's (Rouge) and plain CommonMark's. */

import { STATE_ATTRIBUTES } from "../state/attributes";

const CODE = ".language-llvm, .language-mir";
const WRAPPERS = "pre, .highlight, .highlighter-rouge, .gfxc";
/** Chroma's line numbers have a class, or with inline styles cannot be selected; Rouge's have a cell of their own. */
const LINE_NUMBERS =
  ".ln, .lnt, .lineno, .gutter, .rouge-gutter, [style*='user-select:none'], [style*='user-select: none']";

/** Returns the text of the first block of code inside an element, without line numbers. */
export function codeOf(container: Element): string {
  const block = container.querySelector(`code:is(${CODE})`) ?? container.querySelector("pre") ?? container;
  const copy = block.cloneNode(true) as Element;
  for (const numbers of copy.querySelectorAll(LINE_NUMBERS)) numbers.remove();
  return copy.textContent;
}

/** Climbs to the outermost element that holds this block and no other. */
function wholeBlock(code: Element): Element {
  let block = code.closest("pre") ?? code;
  for (;;) {
    const wrapper = block.parentElement?.closest(WRAPPERS);
    if (!wrapper || wrapper.querySelectorAll(CODE).length > 1) return block;
    block = wrapper;
  }
}

/**
 * Wraps blocks in the element: those of class "gfxc", and with data-upgrade on the script every block that defines
 * a function. An attribute comes from the block, else from the script's data- attributes.
 */
export function upgradeCodeBlocks(script: HTMLScriptElement, tag: string): void {
  const all = script.hasAttribute("data-upgrade");
  for (const code of document.querySelectorAll(CODE)) {
    if (code.closest(tag) || !(code.closest("pre") ?? code.querySelector("pre"))) continue;
    const block = wholeBlock(code);
    if (!block.matches(".gfxc") && !(all && /^\s*(?:define |body:\s+\|)/m.test(codeOf(block)))) continue;
    const element = document.createElement(tag);
    for (const name of [...STATE_ATTRIBUTES, "theme", "readonly"]) {
      const value =
        block.getAttribute(name) ?? block.getAttribute(`data-${name}`) ?? script.getAttribute(`data-${name}`);
      if (value !== null) element.setAttribute(name, value);
    }
    block.replaceWith(element);
    element.append(block);
  }
}
