/** A compile's explanation, indexed for the questions that the page asks. */

import type { ExplainedInstruction, ExplainedValue, Explanation, Result, SourceFile } from "../../wasm/api";

export class Answers {
  readonly #byLine: Map<number, ExplainedInstruction>;
  readonly #byIrLine: Map<number, ExplainedInstruction[]>;
  readonly #valuesByName: Map<string, ExplainedValue[]>;
  /** For each line of the input, how many functions have begun by then: they reuse names. */
  readonly #functionAt: number[];
  readonly #assembly: string[];

  constructor(
    readonly result: Result,
    readonly explanation: Explanation,
    source: string,
  ) {
    const { instructions, values } = explanation;
    this.#byLine = new Map(instructions.map((instruction) => [instruction.line, instruction]));
    this.#byIrLine = Map.groupBy(instructions, ({ irLine }) => irLine);
    this.#valuesByName = Map.groupBy(values, ({ name }) => name);
    let begun = 0;
    this.#functionAt = source.split("\n").map((line) => (/^[^;%]*\bdefine\s/.test(line) ? ++begun : begun));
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

  /** Finds the value that a name on a line of IR stands for. One that was inlined twice is divergent if either copy is. */
  value(name: string, irLine: number): ExplainedValue | undefined {
    const here = this.#functionAt[irLine - 1];
    const copies = this.#valuesByName.get(name)?.filter((value) => this.#functionAt[value.irLine - 1] === here);
    return copies?.find(({ divergent }) => divergent) ?? copies?.[0];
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
