/** Finds the blocks of a function, and the edges that a wave can take between them, in its assembly. */

export interface Block {
  label: string;
  /** The IR block that the assembly's comment names, if any. */
  origin: string;
  /** Lines of the whole assembly. */
  lines: number[];
  instructions: string[];
  edges: Edge[];
  /** Set if the block ends by switching lanes off, or by testing whether any are left. */
  divergent: boolean;
}

export interface Edge {
  to: number;
  /** The condition on which a conditional branch is taken, such as "execz". */
  condition: string;
}

const BLOCK_START = /^(?:\.L(BB\d+_\d+)|; %(bb\.\d+)):(?:\s*;\s*(%\S+))?/;
const INSTRUCTION = /^\s+([a-z]\w*(?:\s[^;]*)?)/;
/** Besides branches this finds the address arithmetic of a long jump. */
const TARGET = /\.L(BB\d+_\d+)/;
const NO_FALLTHROUGH = /^s_(?:branch|endpgm|setpc_b64|set_pc_i64)\b/;
const DIVERGENT =
  /^(?:s_cbranch_exec|v_cmpx_|s_(?:and|andn2|and_not1)_saveexec_|s_(?:and|andn2|and_not1|xor)_b\d+ exec)/;
/** What may stand between a change of EXEC and the end of its block. */
const TRAILING = /^s_(?:branch|c?branch_\w+|nop|wait\w*|delay_alu|xor_b\d+ (?!exec))/;

/** lines holds the number in the whole assembly of each line of text. */
export function findBlocks(text: string, lines: number[]): Block[] {
  const blocks: Block[] = [];
  const start = (label: string, origin = "") => {
    const block: Block = { label, origin, lines: [], instructions: [], edges: [], divergent: false };
    blocks.push(block);
    return block;
  };
  for (const [index, line] of text.split("\n").entries()) {
    const label = BLOCK_START.exec(line);
    const instruction = INSTRUCTION.exec(line)?.[1]?.trim();
    if (!label && !instruction) continue;
    const block = label ? start(label[1] ?? label[2] ?? "", label[3]) : blockFor(instruction ?? "");
    block.lines.push(lines[index] ?? 0);
    if (instruction) block.instructions.push(instruction);
  }

  /** What follows a conditional branch is a block of its own, with or without a label. */
  function blockFor(instruction: string): Block {
    const last = blocks.at(-1);
    if (!last) return start("entry");
    const branched = last.instructions.at(-1)?.startsWith("s_cbranch") && !/^s_c?branch/.test(instruction);
    return branched ? start(`after ${last.label.replace("after ", "")}`) : last;
  }

  connect(blocks);
  return blocks;
}

function connect(blocks: Block[]): void {
  const indexOf = new Map(blocks.map(({ label }, index) => [label, index]));
  for (const [index, block] of blocks.entries()) {
    const add = (to: number | undefined, condition: string) => {
      if (to !== undefined && !block.edges.some((edge) => edge.to === to)) block.edges.push({ to, condition });
    };
    for (const instruction of block.instructions) {
      add(indexOf.get(TARGET.exec(instruction)?.[1] ?? ""), /^s_cbranch_(\w+)/.exec(instruction)?.[1] ?? "");
    }
    if (index + 1 < blocks.length && !block.instructions.some((text) => NO_FALLTHROUGH.test(text))) add(index + 1, "");
    const deciding = block.instructions.findLast((text) => DIVERGENT.test(text) || !TRAILING.test(text));
    block.divergent = DIVERGENT.test(deciding ?? "");
  }
}
