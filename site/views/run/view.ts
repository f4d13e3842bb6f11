/** The Run view: steps one wave of a launch through the emulator. */

import { excerpt } from "../../editor/excerpt";
import type { MountView } from "../../playground/output-pane";
import type { Playground } from "../../playground/playground";
import { optionsOf } from "../../state/flags";
import { latestOnly } from "../../state/latest-only";
import { button, h } from "../../ui/dom";
import { Debugger, type Progress } from "./debugger";
import { Inspector } from "./inspector";
import { Program } from "./program";

export const mount: MountView = async (panel, playground, signal) => {
  const { state, output } = playground;
  const session = new Debugger((await playground.compiler()).fork());
  if (signal.aborted) return;
  const program = new Program();
  const inspector = new Inspector((line) => program.listing.select(line));
  const waveNumber = h("input", { type: "number", class: "wave-number", min: 0, value: 0, oninput: () => restart() });
  const waveCount = h("small");
  const status = h("p", { class: "run-status", role: "status" });

  let shownAssembly: string | undefined;
  const restart = latestOnly(signal, (current) => {
    const { good } = output.value;
    if (!good) return;
    const { result } = good;
    const { runPasted, otherAssembly, launch } = state.value;
    const assembly = runPasted ? otherAssembly : result.assembly;
    if (assembly !== shownAssembly) {
      shownAssembly = assembly;
      program.breakpoints.clear();
      program.listing.show(excerpt(assembly, undefined, false));
    }
    const chosen = playground.chosenFunction();
    const kernel = chosen?.kernel && assembly.includes(chosen.name) ? chosen.name : "";
    const options = { cpu: result.cpu, waveSize: result.waveSize };
    const origin = runPasted ? undefined : { source: good.state.source, options: optionsOf(good.state) };
    session.start({ assembly, origin, kernel, launch, options, wave: waveNumber.valueAsNumber || 0 }, current);
  });

  session.progress.watch(["wave"], () => {
    const { wave, fresh } = session.progress.value;
    inspector.element.hidden = !wave;
    if (wave) {
      inspector.show(wave, fresh);
      waveNumber.max = String(wave.waves - 1);
      waveCount.textContent = `of ${wave.waves}`;
    }
    program.point(wave?.fault?.line ?? wave?.line ?? 0, Boolean(wave?.fault));
  });
  session.progress.watch(["wave", "problem", "running"], () => {
    const { wave, problem } = session.progress.value;
    status.textContent = statusText(session.progress.value);
    status.classList.toggle("fault", Boolean(problem ?? wave?.fault));
  });

  inspector.element.hidden = true;
  const side = h("div", { class: "run-side" }, launchEditor(playground, session, signal), inspector.element);
  const bar = h(
    "div",
    { class: "view-bar" },
    transport(session, program),
    h("label", { class: "group" }, "Wave", waveNumber, waveCount),
    codeMenu(playground, signal),
    status,
  );
  panel.append(h("div", { class: "column" }, bar, h("div", { class: "run-body" }, program.listing.host, side)));
  output.render(["good"], restart, signal);
  state.watch(["function", "launch", "runPasted", "otherAssembly"], restart, signal);
  signal.addEventListener("abort", () => {
    session.close();
    program.listing.view.destroy();
  });
};

function statusText({ wave, problem, running }: Progress): string {
  if (!wave) return problem ?? "";
  if (wave.fault) return `Fault at line ${wave.fault.line}: ${wave.fault.message}`;
  const count = (number: number) => number.toLocaleString("en");
  const executed = `${count(wave.executed)} instruction${wave.executed === 1 ? "" : "s"}`;
  if (wave.done) return `The launch has ended after ${executed}, an estimated ${count(wave.cycles)} cycles.`;
  const position = `${wave.line === 0 ? "Ended at step" : "Step"} ${count(wave.step)}`;
  return running ? `${position}. All waves have run ${executed}…` : position;
}

function transport(session: Debugger, program: Program): HTMLElement {
  const { progress } = session;
  const restart = button("Restart", () => session.step(Number.NEGATIVE_INFINITY));
  const back = button("Back", () => session.step(-1));
  const step = button("Step", () => session.step(1));
  const run = button(
    "Continue",
    () => (progress.value.running ? session.stop() : session.run([...program.breakpoints])),
    {
      class: "primary",
      title: "Run to a breakpoint, which a click beside an instruction sets, or to the end",
    },
  );
  progress.render(["wave", "running"], () => {
    const { wave, running } = progress.value;
    run.textContent = running ? "Stop" : "Continue";
    for (const element of [restart, back, step, run]) element.disabled = !wave;
  });
  return h("div", { class: "segmented", role: "group", "aria-label": "Stepping" }, restart, back, step, run);
}

/** Offers the Compare view's pasted assembly, if there is any. */
function codeMenu({ state }: Playground, signal: AbortSignal): HTMLElement {
  const menu: HTMLSelectElement = h(
    "select",
    { "aria-label": "Code to run", onchange: () => state.update({ runPasted: menu.selectedIndex === 1 }) },
    h("option", {}, "gfxc's code"),
    h("option", {}, "Pasted assembly"),
  );
  function render(): void {
    menu.selectedIndex = Number(state.value.runPasted);
    menu.hidden = !state.value.runPasted && !state.value.otherAssembly;
  }
  state.render(["runPasted", "otherAssembly"], render, signal);
  return menu;
}

function launchEditor({ state }: Playground, { progress }: Debugger, signal: AbortSignal): HTMLElement {
  const text: HTMLTextAreaElement = h("textarea", {
    rows: 8,
    spellcheck: "false",
    "aria-label": "Launch",
    oninput: () => state.update({ launch: text.value }),
  });
  const propose = button("Propose one from the kernel's signature", () => state.update({ launch: "" }));
  const details = h("details", { class: "launch" }, h("summary", {}, "Launch: grid and arguments"), text, propose);
  function render(): void {
    const wanted = state.value.launch || progress.value.proposedLaunch;
    if (document.activeElement !== text) text.value = wanted;
    propose.hidden = !state.value.launch;
    if (progress.value.problem && wanted) details.open = true;
  }
  state.render(["launch"], render, signal);
  progress.watch(["proposedLaunch", "problem"], render);
  return details;
}
