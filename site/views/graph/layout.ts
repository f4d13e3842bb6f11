/**
 * Places blocks in rows, by the longest forward path to each. An edge to the next row goes straight there. Any other
 * runs through the gaps between rows to a track beside the graph: forward edges on the right, back edges on the left.
 */

import type { Block, Edge } from "./blocks";

export const NODE_WIDTH = 190;
export const NODE_HEIGHT = 48;
const COLUMN_GAP = 24;
const ROW_GAP = 52;
const TRACK_GAP = 14;
const MARGIN = 28;
/** How far from a node's middle an edge to a track leaves or arrives. */
const PORT_OFFSET = 56;

export interface Point {
  x: number;
  y: number;
}

export interface Route {
  from: Block;
  edge: Edge;
  backward: boolean;
  points: Point[];
}

interface Layout {
  /** The middle of each block's top side. */
  nodes: Point[];
  routes: Route[];
  left: number;
  width: number;
  height: number;
}

function rowsOf(blocks: Block[]): number[] {
  const rows = blocks.map(() => 0);
  for (const [index, block] of blocks.entries()) {
    // A block that only later ones reach goes under its neighbour in the text.
    if (index > 0 && rows[index] === 0) rows[index] = (rows[index - 1] ?? 0) + 1;
    for (const { to } of block.edges) {
      if (to > index) rows[to] = Math.max(rows[to] ?? 0, (rows[index] ?? 0) + 1);
    }
  }
  return rows;
}

/** The tracks on one side, each with the spans of rows that its edges cover. */
class Tracks {
  readonly taken: [number, number][][] = [];

  /** Returns the innermost track that is free from one row to another, counting from 1. */
  claim(first: number, last: number): number {
    const free = this.taken.find((spans) => spans.every(([from, to]) => to < first || from > last));
    if (!free) return this.taken.push([[first, last]]);
    free.push([first, last]);
    return this.taken.indexOf(free) + 1;
  }
}

export function layOut(blocks: Block[]): Layout {
  const rows = rowsOf(blocks);
  const counts: number[] = [];
  const columns = rows.map((row) => {
    counts[row] = (counts[row] ?? 0) + 1;
    return counts[row] - 1;
  });
  const nodes = rows.map((row, index) => ({
    x: ((columns[index] ?? 0) - ((counts[row] ?? 1) - 1) / 2) * (NODE_WIDTH + COLUMN_GAP),
    y: MARGIN + row * (NODE_HEIGHT + ROW_GAP),
  }));
  const halfWidth = Math.max(0, ...nodes.map(({ x }) => x)) + NODE_WIDTH / 2;

  const edges = blocks.flatMap((from, index) =>
    from.edges.map((edge) => ({ from, edge, index, fromRow: rows[index] ?? 0, toRow: rows[edge.to] ?? 0 })),
  );
  edges.sort((a, b) => Math.abs(a.toRow - a.fromRow) - Math.abs(b.toRow - b.fromRow));
  const left = new Tracks();
  const right = new Tracks();
  const routes = edges.map(({ from, edge, index, fromRow, toRow }): Route => {
    const { x, y } = nodes[index] as Point;
    const start = { x, y: y + NODE_HEIGHT };
    const end = nodes[edge.to] as Point;
    const backward = toRow <= fromRow;
    if (toRow === fromRow + 1) return { from, edge, backward, points: [start, end] };
    const side = backward ? -1 : 1;
    const track = backward ? left.claim(toRow, fromRow) : right.claim(fromRow, toRow);
    return { from, edge, backward, points: around(start, end, side, side * (halfWidth + track * TRACK_GAP)) };
  });

  const extent = (tracks: Tracks) => halfWidth + tracks.taken.length * TRACK_GAP + MARGIN;
  const height = 2 * MARGIN + counts.length * (NODE_HEIGHT + ROW_GAP) - ROW_GAP;
  return { nodes, routes, left: -extent(left), width: extent(left) + extent(right), height };
}

function around(start: Point, end: Point, side: number, trackX: number): Point[] {
  const startX = start.x + side * PORT_OFFSET;
  const endX = end.x + side * PORT_OFFSET;
  const below = start.y + ROW_GAP * 0.38;
  const above = end.y - ROW_GAP * 0.32;
  return [
    { x: startX, y: start.y },
    { x: startX, y: below },
    { x: trackX, y: below },
    { x: trackX, y: above },
    { x: endX, y: above },
    { x: endX, y: end.y },
  ];
}
