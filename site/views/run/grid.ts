/** A table of values that is shown a page at a time, and turns to the page where something changed. */

import { button, type Child, h, setChildren } from "../../ui/dom";

interface Cell {
  text: string;
  changed: boolean;
  inactive?: boolean;
}

interface GridData {
  rows: number;
  columnTitles: string[];
  rowTitle(row: number): string;
  /** Gives undefined past the end of the last row. */
  cell(row: number, column: number): Cell | undefined;
  /** The first row that changed, or -1. */
  changedRow: number;
}

const PAGE_ROWS = 16;

export class Grid {
  readonly element = h("div", { class: "grid" });
  readonly #table: HTMLElement;
  readonly #place = h("small");
  readonly #pager = h(
    "div",
    { class: "group" },
    button("Previous", () => this.#turn(-1)),
    button("Next", () => this.#turn(1)),
    this.#place,
  );
  #page = 0;
  #data?: GridData;

  constructor(name: string) {
    this.#table = h("table", { "aria-label": name });
    this.element.append(h("div", { class: "scrolls", tabindex: 0 }, this.#table), this.#pager);
  }

  show(data: GridData): void {
    this.#data = data;
    if (data.changedRow >= 0) this.#page = Math.floor(data.changedRow / PAGE_ROWS);
    this.#turn(0);
  }

  #turn(by: number): void {
    const data = this.#data;
    if (!data) return;
    const pages = Math.ceil(data.rows / PAGE_ROWS);
    this.#page = Math.max(0, Math.min(pages - 1, this.#page + by));
    const rows: Child[] = [h("tr", {}, h("td"), ...data.columnTitles.map((title) => h("th", { scope: "col" }, title)))];
    for (let row = this.#page * PAGE_ROWS; row < Math.min(data.rows, (this.#page + 1) * PAGE_ROWS); row++) {
      const cells = data.columnTitles.map((_, column) => cellElement(data.cell(row, column)));
      rows.push(h("tr", {}, h("th", { scope: "row" }, data.rowTitle(row)), ...cells));
    }
    setChildren(this.#table, rows);
    this.#pager.hidden = pages < 2;
    this.#place.textContent = `Page ${this.#page + 1} of ${pages}`;
  }
}

function cellElement(cell: Cell | undefined): HTMLElement {
  if (!cell) return h("td");
  return h("td", { class: cell.inactive && "inactive" }, cell.changed ? h("mark", {}, cell.text) : cell.text);
}
