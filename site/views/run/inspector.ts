/** Shows a wave's registers and loads in flight, over its launch's memory, with what changed since the state before marked. */

import type { WaveState } from "../../../wasm/protocol";
import { button, h, setChildren } from "../../ui/dom";
import { formatBits } from "./format";
import { Grid } from "./grid";
import { FormatSwitch, heading } from "./headings";
import { MemoryView } from "./memory";

/** Three work-item ids of ten bits each stay below this, and a register of garbage does not. */
const PACKED_IDS_END = 2 ** 30;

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
  readonly #format = new FormatSwitch("Show registers as", () => this.#render());
  readonly #memory = new MemoryView();
  #wave?: WaveState;
  #before?: WaveState;
  /** What each vector register started with, or nothing for one that started with work-item ids. */
  #garbage: number[][] = [];

  constructor(private readonly goToLine: (line: number) => void) {
    this.element = h(
      "div",
      { class: "inspector" },
      this.#masks,
      heading("VGPRs, across the lanes", this.#format.element),
      this.#vgprs.element,
      heading("SGPRs"),
      this.#sgprs,
      heading("In flight"),
      this.#pending,
      this.#memory.element,
    );
  }

  /** Unless fresh, marks the differences from the state shown before. */
  show(wave: WaveState, fresh: boolean): void {
    this.#before = fresh ? wave : this.#wave;
    this.#wave = wave;
    if (fresh)
      this.#garbage = [...wave.vgprs, ...wave.agprs].map((lanes) => (Math.max(...lanes) < PACKED_IDS_END ? [] : lanes));
    this.#render();
    this.#memory.show(wave, this.#before ?? wave);
  }

  #render(): void {
    const wave = this.#wave;
    const before = this.#before;
    if (!wave || !before) return;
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
  }

  #word(bits: number): string {
    return formatBits(BigInt(bits), 4, this.#format.value);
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
}
