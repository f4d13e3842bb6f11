/** Shows a wave's registers and its launch's memory, with what changed since the state before marked. */

import type { WaveState } from "../../../wasm/protocol";
import { button, h, setChildren, setPressed } from "../../ui/dom";
import { FORMATS, type Format, formatBits, readElement } from "./format";
import { Grid } from "./grid";

const MEMORY_COLUMNS = 8;
/** Three work-item ids of ten bits each stay below this, and a register of garbage does not. */
const PACKED_IDS_END = 2 ** 30;

interface Memory {
  title: string;
  /** An element type of launch files, such as "f32". */
  type: string;
  base64: string;
}

function memoriesOf(wave: WaveState | undefined): Memory[] {
  const buffers = (wave?.buffers ?? []).map(({ argument, type, bytes }) => ({
    title: `Argument ${argument} (${type})`,
    type,
    base64: bytes,
  }));
  return wave?.lds ? [...buffers, { title: "LDS", type: "i32", base64: wave.lds }] : buffers;
}

function laneIsSet(mask: string, lane: number): boolean {
  return ((BigInt(mask) >> BigInt(lane)) & 1n) === 1n;
}

function maskRow(name: string, mask: string, before: string, waveSize: number): HTMLElement {
  const lanes = Array.from({ length: waveSize }, (_, lane) => {
    const set = laneIsSet(mask, lane);
    const classes = [set && "on", set !== laneIsSet(before, lane) && "changed"];
    return h("i", { class: classes.filter(Boolean).join(" "), title: `Lane ${lane}` });
  });
  const hex = `0x${formatBits(BigInt.asUintN(waveSize, BigInt(mask)), waveSize / 8, "hex")}`;
  const row = h("div", { class: "lanes", role: "img", "aria-label": `${name} ${hex}` }, ...lanes);
  return h("div", { class: "mask" }, h("strong", {}, name), row, h("code", {}, hex));
}

export class Inspector {
  readonly element: HTMLElement;
  readonly #masks = h("div");
  readonly #vgprs = new Grid("Vector registers");
  readonly #sgprs = h("dl", { class: "scalars" });
  readonly #pending = h("ul", { class: "pending", "aria-label": "In flight" });
  readonly #memoryMenu = h("select", { "aria-label": "Memory", onchange: () => this.#render() });
  readonly #memory = new Grid("Memory contents");
  readonly #formatButtons = new Map<Format, HTMLElement>();
  #format: Format = "integer";
  #wave?: WaveState;
  #before?: WaveState;
  /** What each vector register started with, or nothing for one that started with work-item ids. */
  #garbage: number[][] = [];

  constructor(private readonly goToLine: (line: number) => void) {
    for (const format of Object.keys(FORMATS) as Format[]) {
      const choose = () => {
        this.#format = format;
        this.#render();
      };
      this.#formatButtons.set(format, button(FORMATS[format], choose));
    }
    const formats = h(
      "div",
      { class: "segmented", role: "group", "aria-label": "Show values as" },
      ...this.#formatButtons.values(),
    );
    const heading = (title: string, control?: HTMLElement) =>
      h("div", { class: "heading" }, h("h3", {}, title), control);
    this.element = h(
      "div",
      { class: "inspector" },
      this.#masks,
      heading("VGPRs, across the lanes", formats),
      this.#vgprs.element,
      heading("SGPRs"),
      this.#sgprs,
      heading("In flight"),
      this.#pending,
      heading("Memory", this.#memoryMenu),
      this.#memory.element,
    );
  }

  /** Unless fresh, marks the differences from the state shown before. */
  show(wave: WaveState, fresh: boolean): void {
    this.#before = fresh ? wave : this.#wave;
    this.#wave = wave;
    if (fresh)
      this.#garbage = [...wave.vgprs, ...wave.agprs].map((lanes) => (Math.max(...lanes) < PACKED_IDS_END ? [] : lanes));
    const earlier = memoriesOf(this.#before);
    const memories = memoriesOf(wave);
    const changed = memories.findIndex(({ base64 }, index) => base64 !== earlier[index]?.base64);
    const chosen = changed >= 0 ? changed : Math.min(Math.max(0, this.#memoryMenu.selectedIndex), memories.length - 1);
    setChildren(
      this.#memoryMenu,
      memories.map(({ title }, index) => h("option", { selected: index === chosen }, title)),
    );
    this.#memoryMenu.hidden = memories.length === 0;
    this.#render();
  }

  #render(): void {
    const wave = this.#wave;
    const before = this.#before;
    if (!wave || !before) return;
    for (const [format, element] of this.#formatButtons) setPressed(element, format === this.#format);
    // A fault can come before the watched wave has started.
    this.#masks.hidden = wave.waveSize === 0;
    setChildren(this.#masks, [
      maskRow("EXEC", wave.exec, before.exec, wave.waveSize),
      maskRow("VCC", wave.vcc, before.vcc, wave.waveSize),
    ]);
    this.#renderVgprs(wave, before);
    this.#renderSgprs(wave, before);
    const pending = wave.pending.map(({ line, counter, registers }) =>
      h(
        "li",
        {},
        button(`Line ${line}`, () => this.goToLine(line), { class: "link" }),
        registers && ` into ${registers}`,
        `, counted by ${counter}`,
      ),
    );
    setChildren(this.#pending, pending.length > 0 ? pending : [h("li", { class: "muted" }, "Nothing")]);
    const { selectedIndex } = this.#memoryMenu;
    this.#renderMemory(memoriesOf(wave)[selectedIndex], memoriesOf(before)[selectedIndex]);
  }

  #word(bits: number): string {
    return formatBits(BigInt(bits), 4, this.#format);
  }

  #renderVgprs(wave: WaveState, before: WaveState): void {
    const now = [...wave.vgprs, ...wave.agprs];
    const then = [...before.vgprs, ...before.agprs];
    const inactive = Array.from({ length: wave.waveSize }, (_, lane) => !laneIsSet(wave.exec, lane));
    this.#vgprs.show({
      rows: now.length,
      columnTitles: inactive.map((_, lane) => String(lane)),
      rowTitle: (row) => (row < wave.vgprs.length ? `v${row}` : `a${row - wave.vgprs.length}`),
      cell: (row, lane) => ({
        text: now[row]?.[lane] === this.#garbage[row]?.[lane] ? "·" : this.#word(now[row]?.[lane] ?? 0),
        changed: now[row]?.[lane] !== then[row]?.[lane],
        inactive: inactive[lane],
      }),
      changedRow: now.findIndex((lanes, row) => lanes.some((bits, lane) => bits !== then[row]?.[lane])),
    });
  }

  #renderSgprs(wave: WaveState, before: WaveState): void {
    const entry = (name: string, text: string, changed: boolean) =>
      h("div", {}, h("dt", {}, name), h("dd", {}, changed ? h("mark", {}, text) : text));
    setChildren(this.#sgprs, [
      ...wave.sgprs.map((bits, index) => entry(`s${index}`, this.#word(bits), bits !== before.sgprs[index])),
      entry("m0", this.#word(wave.m0), wave.m0 !== before.m0),
      entry("scc", String(Number(wave.scc)), wave.scc !== before.scc),
    ]);
  }

  #renderMemory(memory: Memory | undefined, before: Memory | undefined): void {
    this.#memory.element.hidden = !memory;
    if (!memory) return;
    const now = atob(memory.base64);
    const then = before && before.base64 !== memory.base64 ? atob(before.base64) : now;
    const bytes = Number(memory.type.replace(/\D/g, "")) / 8;
    let firstChange = now === then ? now.length : 0;
    while (firstChange < now.length && now[firstChange] === then[firstChange]) firstChange++;
    this.#memory.show({
      rows: Math.ceil(now.length / bytes / MEMORY_COLUMNS),
      columnTitles: Array.from({ length: MEMORY_COLUMNS }, (_, column) => `+${column}`),
      rowTitle: (row) => `[${row * MEMORY_COLUMNS}]`,
      cell: (row, column) => {
        const index = row * MEMORY_COLUMNS + column;
        if (index * bytes >= now.length) return undefined;
        const bits = readElement(now, index, bytes);
        const text = formatBits(bits, bytes, this.#format, memory.type.startsWith("u"));
        return { text, changed: bits !== readElement(then, index, bytes) };
      },
      changedRow: firstChange < now.length ? Math.floor(firstChange / bytes / MEMORY_COLUMNS) : -1,
    });
  }
}
