/** The target menu, the wave-size switch and the flags field. */

import type { Target } from "../../wasm/api";
import { withoutCpu, withoutWaveSize } from "../state/flags";
import type { State } from "../state/state";
import type { Store } from "../state/store";
import { button, h, setPressed } from "../ui/dom";
import type { Output } from "./playground";

export function findTarget(cpu: string): Target | undefined {
  return TARGETS.find(({ name, aliases }) => name === cpu || aliases?.includes(cpu));
}

/** Makes the menu's entries, grouped by family, the newest first. */
export function targetOptions(): HTMLOptGroupElement[] {
  const option = ({ name, products }: Target) => h("option", { value: name }, products ? `${name}: ${products}` : name);
  const families = Map.groupBy(TARGETS, ({ family }) => family);
  return [...families].reverse().map(([label, targets]) => h("optgroup", { label }, ...targets.map(option)));
}

export function flagsField(name: string, oninput: () => void): HTMLInputElement {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  return h("input", { class: "flags", type: "text", "aria-label": name, placeholder: name, oninput, ...plain });
}

function targetMenu(state: Store<State>, output: Store<Output>): HTMLElement {
  const automatic = h("option", { value: "" }, "From the input");
  const menu: HTMLSelectElement = h(
    "select",
    { class: "target", "aria-label": "Target", onchange: () => choose(menu.value) },
    automatic,
    ...targetOptions(),
  );
  function choose(cpu: string): void {
    const { waveSize, flags } = state.value;
    const keepsWaveSize = findTarget(cpu)?.waveSizes.includes(waveSize);
    state.update({ cpu, waveSize: keepsWaveSize ? waveSize : 0, flags: withoutCpu(flags) });
  }
  function render(): void {
    const { cpu, flags } = state.value;
    const settled = output.value.latest?.cpu ?? "";
    const flagsChoose = withoutCpu(flags) !== flags;
    menu.value = findTarget(flagsChoose ? settled : cpu)?.name ?? "";
    automatic.textContent = menu.value === "" && settled ? `From the input: ${settled}` : "From the input";
  }
  state.render(["cpu", "flags"], render);
  output.watch(["latest"], render);
  return menu;
}

function waveSwitch(state: Store<State>, output: Store<Output>): HTMLElement {
  const switches = [32, 64].map((waveSize) => {
    const choose = () => state.update({ waveSize, flags: withoutWaveSize(state.value.flags) });
    return { waveSize, element: button(`wave${waveSize}`, choose) };
  });
  function render(): void {
    const { latest, busy } = output.value;
    const settled = busy ? undefined : latest;
    const sizes = findTarget(settled?.cpu || state.value.cpu || latest?.cpu || "")?.waveSizes ?? [];
    const current = settled?.waveSize || state.value.waveSize || latest?.waveSize || sizes[0];
    for (const { waveSize, element } of switches) {
      setPressed(element, waveSize === current);
      element.disabled = !sizes.includes(waveSize);
    }
  }
  state.render(["cpu", "waveSize"], render);
  output.watch(["latest"], render);
  const buttons = switches.map(({ element }) => element);
  return h("div", { class: "segmented", role: "group", "aria-label": "Wave size" }, ...buttons);
}

export function targetControls(state: Store<State>, output: Store<Output>): HTMLElement[] {
  const flags = flagsField("llc flags", () => state.update({ flags: flags.value }));
  state.render(["flags"], () => {
    flags.value = state.value.flags;
  });
  return [targetMenu(state, output), waveSwitch(state, output), flags];
}
