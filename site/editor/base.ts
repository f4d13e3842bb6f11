/** What every editor shares. */

import { standardKeymap } from "@codemirror/commands";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Facet, RangeSetBuilder } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import type { Language } from "../highlight/language";
import { tokens } from "../highlight/tokens";
import { h } from "../ui/dom";

/** Gives an editor's language, which may change with its text. */
export const languageOf = Facet.define<(state: EditorState) => Language, (state: EditorState) => Language>({
  combine: (values) => values[0] ?? (() => "asm"),
});

/** Calls visit with each line that is in view. */
export function eachVisibleLine(
  view: EditorView,
  visit: (line: { from: number; number: number; text: string }) => void,
) {
  const { doc } = view.state;
  const last = doc.lineAt(view.viewport.to).number;
  for (let number = doc.lineAt(view.viewport.from).number; number <= last; number++) visit(doc.line(number));
}

function colourTokens(view: EditorView): DecorationSet {
  const language = view.state.facet(languageOf)(view.state);
  const builder = new RangeSetBuilder<Decoration>();
  eachVisibleLine(view, (line) => {
    for (const { kind, from, to } of tokens(language, line.text)) {
      builder.add(line.from + from, line.from + to, Decoration.mark({ class: `tok-${kind}` }));
    }
  });
  return builder.finish();
}

/** No token spans lines, so only the lines in view are ever read, however long the text. */
const highlighting = ViewPlugin.define(
  (view) => ({
    decorations: colourTokens(view),
    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.decorations = colourTokens(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

/** name is the editor's accessible name. */
export function baseExtensions(name: string): Extension {
  return [
    EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
    EditorState.tabSize.of(4),
    highlighting,
    highlightSpecialChars(),
    highlightSelectionMatches({ minSelectionLength: 2 }),
    search({ top: true }),
    keymap.of([...standardKeymap, ...searchKeymap]),
  ];
}

/** The text keeps its cursor, for the keyboard's sake, but does not bring up a phone's keyboard. */
export const readOnly: Extension = [
  EditorState.readOnly.of(true),
  EditorView.contentAttributes.of({ inputmode: "none" }),
];

let sheet: CSSStyleSheet | undefined;

/** Makes a host for editors. In a shadow root CodeMirror adopts its styles, which a strict policy allows. */
export function editorHost(): { host: HTMLElement; root: ShadowRoot } {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(EDITOR_STYLES);
  }
  const host = h("div", { class: "editor" });
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  return { host, root };
}

export function createEditor(doc: string, extensions: Extension): { host: HTMLElement; view: EditorView } {
  const { host, root } = editorHost();
  return { host, view: new EditorView({ doc, extensions, parent: root, root }) };
}

/** Returns the smallest single change between two texts, so that the reader's place is kept. */
export function changeBetween(before: string, after: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  let end = 0;
  while (
    end < shorter - start &&
    before.charCodeAt(before.length - 1 - end) === after.charCodeAt(after.length - 1 - end)
  )
    end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

/** Scrolls the editor alone: scrollIntoView would also move the page, and an embed's host. */
export function scrollToPosition(view: EditorView, position: number): void {
  const { top, bottom } = view.lineBlockAt(position);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom + view.defaultLineHeight > scrollTop + clientHeight) {
    view.scrollDOM.scrollTop = top - clientHeight / 3;
  }
}
