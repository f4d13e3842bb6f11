/** What the tooltips over the IR and the ISA say. */

import type { Extension } from "@codemirror/state";
import type { Description, ExplainedInstruction, ExplainedValue, Reason } from "../../wasm/api";
import { tokens } from "../highlight/tokens";
import type { Playground } from "../playground/playground";
import { button, type Child, h } from "../ui/dom";
import type { Answers, CurrentAnswers } from "./answers";
import { answerTooltips } from "./tooltip";

const MOST_LINES = 8;

const REASON_TITLES: Record<Reason["kind"], string> = {
  wait: "Why it waits",
  hazard: "The hazard",
  vgpr: "Why a VGPR",
  clobber: "Why not a scalar load",
  spill: "Why a spill",
};

function section(title: string, ...children: Child[]): HTMLElement {
  return h("section", {}, h("h3", {}, title), ...children);
}

/** Quotes a line, as a link to it. */
function quote(place: string, text: string, go: () => void, className = "quote"): HTMLElement {
  const link = button("", go, { class: className });
  link.append(h("span", {}, place), h("code", {}, text));
  return link;
}

function irQuote({ source }: Playground, line: number): Child {
  const { doc } = source.view.state;
  return (
    line >= 1 && line <= doc.lines && quote(`IR ${line}`, doc.line(line).text.trim(), () => source.select(line, 1))
  );
}

function some<T>(items: T[], render: (item: T) => Child): Child[] {
  const more = items.length - MOST_LINES;
  return [...items.slice(0, MOST_LINES).map(render), more > 0 && h("p", {}, `and ${more} more`)];
}

/** Shows the start and the root of a long chain, which are what matter. */
function chainRows(playground: Playground, answers: Answers, value: ExplainedValue): Child[] {
  const chain = answers.chain(value);
  const row = ({ name, why, irLine }: ExplainedValue) =>
    quote(`IR ${irLine}`, `${name} ${why}`, () => playground.source.select(irLine, 1), "quote prose");
  if (chain.length <= MOST_LINES) return chain.map(row);
  const gap = h("p", {}, `${chain.length - MOST_LINES} more steps, then`);
  return [...chain.slice(0, MOST_LINES - 2).map(row), gap, ...chain.slice(-2).map(row)];
}

function reasonSection(playground: Playground, answers: Answers, reason: Reason): HTMLElement {
  const value = answers.explanation.values[(reason.value ?? 0) - 1];
  return section(
    REASON_TITLES[reason.kind],
    h("p", {}, reason.text),
    ...some(reason.lines, (line) =>
      quote(`ISA ${line}`, answers.assemblyLine(line), () => playground.listing.select(line)),
    ),
    ...some(reason.irLines, (line) => irQuote(playground, line)),
    ...(value ? chainRows(playground, answers, value) : []),
  );
}

function sourceRow(answers: Answers, instruction: ExplainedInstruction | undefined): Child {
  const file = answers.sourceOf(instruction);
  if (!file || !instruction?.sourceLine) return false;
  const text = file.text?.split("\n")[instruction.sourceLine - 1]?.trim() ?? "";
  return h("div", { class: "quote" }, h("span", {}, `${file.name}:${instruction.sourceLine}`), h("code", {}, text));
}

function mnemonicSection(mnemonic: string, bytes: number, { summary, spellings }: Description): HTMLElement {
  const plain = mnemonic.replace(/_(?:e32|e64|sdwa|dpp)/g, "");
  const families = new Map<string, string[]>();
  for (const { family, name } of spellings)
    if (name !== plain) families.set(name, [...(families.get(name) ?? []), family]);
  return section(
    `${mnemonic} · ${bytes} bytes`,
    summary && h("p", {}, summary),
    ...[...families].map(([name, list]) => h("p", { class: "aside" }, h("code", {}, name), ` on ${list.join(", ")}`)),
  );
}

/** Splits at the commas outside brackets; the result's length is the number of the operand that the text ends in. */
function operandsIn(text: string): string[] {
  return text.replace(/\[[^\]]*\]?|\([^)]*\)?/g, "").split(",");
}

export function isaTooltips(playground: Playground, current: CurrentAnswers): Extension {
  return answerTooltips(async (view, position) => {
    const answers = current();
    const instruction = answers?.instruction(playground.listing.lineAt(position));
    if (!answers || !instruction) return [];
    // A dual-issue line holds two instructions.
    const line = view.state.doc.lineAt(position);
    const column = position - line.from;
    const halves = line.text.replace(/;.*/, "").split("::");
    const half = line.text.slice(0, column).split("::").length - 1;
    const text = halves[half] ?? "";
    const mnemonic = /\w+/.exec(text)?.[0] ?? "";
    const operandText = line.text.slice(0, column).split("::")[half]?.trimStart().slice(mnemonic.length);
    const compiler = await playground.compiler();
    // Inline assembly may hold what the table does not.
    const description = (await compiler.call("describe", [text, answers.result.cpu]).catch(() => undefined))?.value;
    const operand = operandText && description?.operands[operandsIn(operandText).length - 1];
    const origin = [irQuote(playground, instruction.irLine), sourceRow(answers, instruction)];
    return [
      description && mnemonicSection(mnemonic, instruction.bytes, description),
      operand && section("This operand", h("p", {}, operand)),
      ...instruction.reasons.map((reason) => reasonSection(playground, answers, reason)),
      origin.some(Boolean) && section("Made from", ...origin),
    ];
  });
}

export function irTooltips(playground: Playground, current: CurrentAnswers): Extension {
  return answerTooltips((view, position) => {
    const answers = current();
    const line = view.state.doc.lineAt(position);
    const column = position - line.from;
    const token = tokens("llvm", line.text).find(
      ({ kind, from, to }) => kind === "value" && from <= column && column <= to,
    );
    const value = token && answers?.value(line.text.slice(token.from, token.to), line.number);
    if (!answers || !value) return [];
    const source = sourceRow(answers, answers.madeFrom(line.number)[0]);
    return [
      value.divergent
        ? section(
            `${value.name} is divergent`,
            h("p", {}, "It may differ from lane to lane."),
            ...chainRows(playground, answers, value),
          )
        : section(
            `${value.name} is uniform`,
            h("p", {}, "Every active lane has the same value, so it can live in an SGPR."),
          ),
      source && section("Source", source),
    ];
  });
}
