/** The forms in which an example goes into somebody else's page. */

import { isMir } from "../highlight/language";
import { attributesOf } from "../state/attributes";
import type { State } from "../state/state";

/**
 * Escapes for HTML that may pass through Markdown and a template language on its way: a blank line would end the
 * HTML block, and "{{" or "{%" would start a Hugo shortcode or a Liquid tag.
 */
function escapeHtml(text: string): string {
  const named: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
  return text.replace(/[&<>\r]|\{(?=[{%])|\n(?=[ \t]*\n)/g, (c) => named[c] ?? `&#${c.charCodeAt(0)};`);
}

function escapeAttribute(text: string): string {
  return escapeHtml(text).replaceAll('"', "&quot;").replaceAll("\n", "&#10;");
}

export function elementSnippet(state: State, site: URL): string {
  const attributes = attributesOf(state).map(([name, value]) => ` ${name}="${escapeAttribute(value)}"`);
  return [
    `<script src="${escapeAttribute(new URL("embed.js", site).href)}" defer></script>`,
    `<gfxc-playground${attributes.join("")}>`,
    // HTML drops the newline after <pre>, so the source's own first line is kept even if it is blank.
    `<pre>${escapeHtml(`\n${state.source}`)}</pre>`,
    "</gfxc-playground>",
  ].join("\n");
}

export function iframeSnippet(fragment: string, site: URL): string {
  const address = escapeAttribute(`${new URL("embed.html", site).href}#${fragment}`);
  return `<iframe src="${address}" title="gfxc example" width="100%" height="640" loading="lazy" allow="clipboard-write" style="border:0"></iframe>`;
}

function fence(language: string, code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const ticks = "`".repeat(longest + 1);
  return `${ticks}${language}\n${code.trimEnd()}\n${ticks}`;
}

interface StaticOutput {
  code: string;
  language: string;
  cpu: string;
}

export function markdownSnippet(state: State, output: StaticOutput | undefined, link: string): string {
  const blocks = [fence(isMir(state.source) ? "mir" : "llvm", state.source)];
  if (output) blocks.push(`Compiled by gfxc for ${output.cpu}:`, fence(output.language, output.code));
  return `${[...blocks, `[Open in the playground](<${link}>)`].join("\n\n")}\n`;
}
