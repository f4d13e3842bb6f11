/** embed.js: defines <gfxc-playground>, which replaces its static content with a frame when it nears the viewport. */

import { withAttributes } from "../state/attributes";
import { encodeLink } from "../state/link";
import { EMPTY_STATE } from "../state/state";
import { h } from "../ui/dom";
import { messageOf } from "../ui/errors";
import { codeOf, upgradeCodeBlocks } from "./code-blocks";
import { isTheme, type SizeMessage, type Theme, type ThemeMessage } from "./messages";

const TAG = "gfxc-playground";
const TALLEST_PIXELS = 4000;

const script = document.currentScript as HTMLScriptElement;
const framePage = new URL("embed.html", script.src);

/** Unlike Response.text, a FileReader honours the mark of a UTF-16 file. */
function textOf(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

class PlaygroundElement extends HTMLElement {
  static observedAttributes = ["theme"];

  /** The frame is a child, not in the shadow root, so that the page's other frames can find it and share a compiler. */
  #frame?: HTMLIFrameElement;
  readonly #staticContent = h("slot");
  readonly #box = h("div", {}, this.#staticContent, h("slot", { name: "live" }));
  readonly #nearing = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      this.#nearing.disconnect();
      this.#load().catch((error) => this.append(h("p", { role: "alert" }, `gfxc: ${messageOf(error)}`)));
    },
    { rootMargin: "300px" },
  );

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(
      ":host{display:block;margin:1em 0}:host([hidden]){display:none}div{position:relative;min-height:1px}",
    );
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#box);
  }

  connectedCallback(): void {
    addEventListener("message", this.#receive);
    if (!this.#frame) this.#nearing.observe(this);
  }

  disconnectedCallback(): void {
    removeEventListener("message", this.#receive);
    this.#nearing.disconnect();
  }

  attributeChangedCallback(): void {
    this.sendTheme();
  }

  sendTheme(): void {
    if (this.#staticContent.style.display !== "none") return;
    const message: ThemeMessage = { gfxc: "theme", theme: this.#theme() };
    this.#frame?.contentWindow?.postMessage(message, framePage.origin);
  }

  /** Unless told, follows the page: light text means a dark page, however the page chooses its colours. */
  #theme(): Theme {
    const told = this.getAttribute("theme");
    if (isTheme(told)) return told;
    const pixel = new OffscreenCanvas(1, 1).getContext("2d");
    if (!pixel) return "light";
    pixel.fillStyle = getComputedStyle(this).color;
    pixel.fillRect(0, 0, 1, 1);
    const [, green = 0] = pixel.getImageData(0, 0, 1, 1).data;
    return green > 140 ? "dark" : "light";
  }

  async #source(): Promise<string> {
    const src = this.getAttribute("src");
    if (src === null) return codeOf(this);
    const response = await fetch(src).catch(() => undefined);
    if (!response?.ok) throw new Error(`${src} could not be loaded${response ? ` (status ${response.status})` : ""}`);
    return textOf(await response.blob());
  }

  async #load(): Promise<void> {
    const state = withAttributes({ ...EMPTY_STATE, source: await this.#source() }, (name) => this.getAttribute(name));
    const address = new URL(framePage);
    address.search = `fit&theme=${this.#theme()}${this.hasAttribute("readonly") ? "&readonly" : ""}`;
    address.hash = await encodeLink(state);
    const title =
      this.title ||
      `gfxc example: ${/^define .*?@([\w.$]+)/m.exec(state.source)?.[1] ?? "code"} on ${state.cpu || "AMDGPU"}`;
    this.#frame = h("iframe", { slot: "live", src: address.href, title, allow: "clipboard-write", inert: true });
    this.#frame.style.cssText = "display:block;width:100%;height:100%;border:0;position:absolute;top:0;opacity:0";
    this.append(this.#frame);
  }

  readonly #receive = ({ source, origin, data }: MessageEvent<SizeMessage | undefined>): void => {
    const frame = this.#frame;
    if (!frame || source !== frame.contentWindow || origin !== framePage.origin || data?.gfxc !== "size") return;
    Object.assign(frame.style, { height: `${Math.min(data.height, TALLEST_PIXELS)}px`, position: "", opacity: "" });
    frame.inert = false;
    this.#staticContent.style.display = "none";
    this.sendTheme();
  };
}

function followPageTheme(): void {
  const update = () => {
    for (const element of document.querySelectorAll<PlaygroundElement>(TAG)) element.sendTheme();
  };
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update);
  const observer = new MutationObserver(update);
  for (const root of [document.documentElement, document.body]) {
    observer.observe(root, { attributes: true });
    root.addEventListener("transitionend", (event) => event.target === root && update());
  }
}

function start(): void {
  if (customElements.get(TAG)) return;
  upgradeCodeBlocks(script, TAG);
  customElements.define(TAG, PlaygroundElement);
  followPageTheme();
}

if (document.readyState === "loading") addEventListener("DOMContentLoaded", start);
else start();
