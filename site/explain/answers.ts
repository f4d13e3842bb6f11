/** A compile's explanation, indexed for the questions that the page asks. */

import type { ExplainedInstruction, ExplainedValue, Explanation, Result, SourceFile } from "../../wasm/api";

function groupBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export class Answers {
  readonly #byLine: Map<number, ExplainedInstruction>;
  readonly #byIrLine: Map<number, ExplainedInstruction[]>;
  /** Each name's values, in the order of the text: functions reuse names. */
  readonly #valuesByName: Map<string, ExplainedValue[]>;
  /** The first line of each function's values, ascending. */
  readonly #functionStarts: ExplainedValue[];
  readonly #assembly: string[];

  constructor(
    readonly result: Result,
    readonly explanation: Explanation,
  ) {
    const { instructions, values } = explanation;
    this.#byLine = new Map(instructions.map((instruction) => [instruction.line, instruction]));
    this.#byIrLine = groupBy(instructions, ({ irLine }) => irLine);
    const ordered = values.filter(({ irLine }) => irLine > 0).sort((a, b) => a.irLine - b.irLine);
    this.#valuesByName = groupBy(ordered, ({ name }) => name);
    this.#functionStarts = ordered.filter((value, index) => value.function !== ordered[index - 1]?.function);
    this.#assembly = result.assembly.split("\n");
  }

  instruction(line: number): ExplainedInstruction | undefined {
    return this.#byLine.get(line);
  }

  madeFrom(irLine: number): ExplainedInstruction[] {
    return (irLine > 0 && this.#byIrLine.get(irLine)) || [];
  }

  assemblyLine(line: number): string {
    return this.#assembly[line - 1]?.trim() ?? "";
  }

  sourceOf(instruction: ExplainedInstruction | undefined): SourceFile | undefined {
    return this.explanation.sources[(instruction?.source ?? 0) - 1];
  }

  /** Finds the value that a name on a line of IR stands for. */
  value(name: string, irLine: number): ExplainedValue | undefined {
    const owner = this.#functionStarts.findLast((value) => value.irLine <= irLine)?.function;
    return this.#valuesByName.get(name)?.find((value) => value.function === owner);
  }

  /** Follows a value back to where it became divergent. */
  chain(value: ExplainedValue): ExplainedValue[] {
    const chain = new Set<ExplainedValue>();
    for (let link: ExplainedValue | undefined = value; link && !chain.has(link); ) {
      chain.add(link);
      link = this.explanation.values[link.from - 1];
    }
    return [...chain];
  }
}

/** Gives the answers, if they are about the text that is in view. */
export type CurrentAnswers = () => Answers | undefined;
