/** The Control flow view: a drawing of the function's blocks, beside the ISA and linked to it. */

import { excerpt } from "../../editor/excerpt";
import type { MountView } from "../../playground/output-pane";
import { h, svg } from "../../ui/dom";
import { type Block, findBlocks } from "./blocks";
import { layOut, NODE_HEIGHT, NODE_WIDTH, type Point, type Route } from "./layout";

const MOST_BLOCKS = 2000;
const LONGEST_TITLE = 23;
/** A wide drawing shrinks to fit, as long as it can be read. */
const LEAST_SCALE = 0.75;

export const mount: MountView = (panel, playground, signal) => {
  const { output, state, listing } = playground;
  const { cursor } = listing;
  const canvas = h("div", { class: "graph", tabindex: 0, role: "group", "aria-label": "Control-flow graph" });
  const legend = h(
    "p",
    { class: "legend" },
    h("span", { class: "key divergent" }, "Divergent: lanes are switched off"),
    h("span", { class: "key backward" }, "Back edge"),
  );
  panel.append(h("div", { class: "column graph-view" }, canvas, legend));
  let blocks: Block[] = [];
  let nodes: SVGElement[] = [];

  function draw(): void {
    const result = output.value.good?.result;
    const { text, lines, language } = excerpt(result?.assembly ?? "", playground.chosenFunction(), false);
    blocks = language === "asm" ? findBlocks(text, lines) : [];
    nodes = [];
    if (language !== "asm" || blocks.length > MOST_BLOCKS) {
      const why =
        language === "asm"
          ? `The function is past the drawing's limit of ${MOST_BLOCKS} blocks.`
          : "The graph is drawn from ISA, and these flags stop at MIR.";
      canvas.replaceChildren(h("p", { class: "placeholder" }, why));
      return;
    }
    const layout = layOut(blocks);
    nodes = blocks.map((block, index) =>
      drawBlock(block, layout.nodes[index] as Point, () => listing.select(block.lines[0] ?? 0)),
    );
    const { left, width, height } = layout;
    const size = { width, height: Math.max(0, height), viewBox: `${left} 0 ${width} ${Math.max(0, height)}` };
    const drawing = svg("svg", size, svg("g", {}, ...layout.routes.map(drawRoute)), ...nodes);
    drawing.style.minWidth = `${LEAST_SCALE * width}px`;
    canvas.replaceChildren(drawing);
  }

  function markCursor(): void {
    const index = blocks.findIndex(({ lines }) => lines.includes(cursor.value.line));
    for (const [at, node] of nodes.entries()) node.classList.toggle("current", at === index);
    listing.markBlock(blocks[index]?.lines ?? []);
    const node = nodes[index]?.getBoundingClientRect();
    const frame = canvas.getBoundingClientRect();
    if (node && (node.top < frame.top || node.bottom > frame.bottom))
      canvas.scrollTop += node.top - frame.top - frame.height / 3;
  }

  output.render(["good"], draw, signal);
  state.watch(["function"], draw, signal);
  cursor.watch(["line"], markCursor, signal);
  signal.addEventListener("abort", () => listing.markBlock([]));
};

function drawBlock(block: Block, { x, y }: Point, choose: () => void): SVGElement {
  const title = `${block.label} ${block.origin}`.trim();
  const count = `${block.instructions.length} instruction${block.instructions.length === 1 ? "" : "s"}`;
  return svg(
    "g",
    {
      class: block.divergent ? "block divergent" : "block",
      transform: `translate(${x - NODE_WIDTH / 2} ${y})`,
      role: "button",
      tabindex: 0,
      onclick: choose,
      onkeydown: (event: KeyboardEvent) => (event.key === "Enter" || event.key === " ") && choose(),
    },
    svg("rect", { width: NODE_WIDTH, height: NODE_HEIGHT, rx: 6 }),
    svg(
      "text",
      { x: 10, y: 20, class: "title" },
      title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE - 1)}…` : title,
    ),
    svg("text", { x: 10, y: 37 }, block.divergent ? `${count}, divergent` : count),
  );
}

function drawRoute({ from, edge, backward, points }: Route): SVGElement {
  const start = points[0] as Point;
  const end = points.at(-1) as Point;
  const middle = (start.y + end.y) / 2;
  const path =
    points.length === 2
      ? `M${start.x} ${start.y}C${start.x} ${middle} ${end.x} ${middle} ${end.x} ${end.y - 8}v4`
      : `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`;
  const leftward = backward || end.x < start.x;
  const label = { x: start.x + (leftward ? -5 : 5), y: start.y + 14, "text-anchor": leftward ? "end" : "start" };
  return svg(
    "g",
    { class: `edge${from.divergent ? " divergent" : ""}${backward ? " backward" : ""}` },
    svg("path", { d: path }),
    svg("polygon", { points: `${end.x},${end.y} ${end.x - 4},${end.y - 8} ${end.x + 4},${end.y - 8}` }),
    edge.condition && svg("text", label, edge.condition),
  );
}
