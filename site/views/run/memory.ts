/** Shows one of a launch's buffers, or the LDS, and turns to the one that changed. */

import type { WaveState } from "../../../wasm/protocol";
import { h, setChildren } from "../../ui/dom";
import { formatBits, readElement } from "./format";
import { Grid } from "./grid";
import { FormatSwitch, heading } from "./headings";

const COLUMNS = 8;

interface Memory {
  title: string;
  /** An element type of launch files, such as "f32". */
  type: string;
  base64: string;
}

function memoriesOf(wave: WaveState): Memory[] {
  const buffers = wave.buffers.map(({ argument, type, bytes }) => ({
    title: `Argument ${argument} (${type})`,
    type,
    base64: bytes,
  }));
  return wave.lds ? [...buffers, { title: "LDS", type: "i32", base64: wave.lds }] : buffers;
}

export class MemoryView {
  readonly #menu = h("select", { "aria-label": "Memory", onchange: () => this.#render() });
  readonly #format = new FormatSwitch("Show memory as", () => this.#render());
  readonly #grid = new Grid("Memory contents");
  readonly element = h("div", {}, heading("Memory", this.#menu, this.#format.element), this.#grid.element);
  #now: Memory[] = [];
  #before: Memory[] = [];
  #shownType = "";

  show(wave: WaveState, before: WaveState): void {
    this.#now = memoriesOf(wave);
    this.#before = memoriesOf(before);
    const changed = this.#now.findIndex(({ base64 }, index) => base64 !== this.#before[index]?.base64);
    const chosen = changed >= 0 ? changed : this.#menu.selectedIndex;
    setChildren(
      this.#menu,
      this.#now.map(({ title }, index) => h("option", { selected: index === chosen }, title)),
    );
    this.#render();
  }

  #render(): void {
    const memory = this.#now[this.#menu.selectedIndex];
    const before = this.#before[this.#menu.selectedIndex];
    this.element.hidden = !memory;
    if (!memory) return;
    // The format follows the elements' type, until the reader chooses another.
    if (memory.type !== this.#shownType) this.#format.value = memory.type.startsWith("f") ? "float" : "integer";
    this.#shownType = memory.type;

    const now = atob(memory.base64);
    const then = before && before.base64 !== memory.base64 ? atob(before.base64) : now;
    const bytes = Number(memory.type.replace(/\D/g, "")) / 8;
    let firstChange = now === then ? now.length : 0;
    while (firstChange < now.length && now[firstChange] === then[firstChange]) firstChange++;
    this.#grid.show({
      rows: Math.ceil(now.length / bytes / COLUMNS),
      columnTitles: Array.from({ length: COLUMNS }, (_, column) => `+${column}`),
      rowTitle: (row) => `[${row * COLUMNS}]`,
      cell: (row, column) => {
        const index = row * COLUMNS + column;
        if (index * bytes >= now.length) return undefined;
        const bits = readElement(now, index, bytes);
        const text = formatBits(bits, bytes, this.#format.value, memory.type.startsWith("u"));
        return { text, changed: bits !== readElement(then, index, bytes) };
      },
      changedRow: firstChange < now.length ? Math.floor(firstChange / bytes / COLUMNS) : -1,
    });
  }
}
