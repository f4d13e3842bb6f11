/** The list of the module's functions: kernels first, demangled. */

import { WHOLE_MODULE } from "../state/state";
import { h, setChildren } from "../ui/dom";
import type { Playground } from "./playground";

export function functionMenu(playground: Playground): HTMLElement {
  const { state, output } = playground;
  const onchange = () => {
    playground.source.showDefinition(menu.value);
    state.update({ function: menu.value });
  };
  const menu: HTMLSelectElement = h("select", { class: "functions", "aria-label": "Function", hidden: true, onchange });
  let demangle: ((name: string) => string) | undefined;
  const titleOf = (name: string) => demangle?.(name) ?? name;

  function render(): void {
    const functions = output.value.good?.result.functions ?? [];
    const group = (label: string, kernels: boolean) => {
      const members = functions.filter(({ kernel }) => kernel === kernels);
      const options = members.map(({ name }) => h("option", { value: name }, titleOf(name)));
      return options.length > 0 && h("optgroup", { label }, ...options);
    };
    const first = functions.find(({ kernel }) => kernel) ?? functions[0];
    const whole = `Whole module (figures for ${titleOf(first?.name ?? "")})`;
    setChildren(menu, [group("Kernels", true), group("Functions", false), h("option", { value: WHOLE_MODULE }, whole)]);
    menu.value = playground.shownFunction()?.name ?? WHOLE_MODULE;
    menu.hidden = functions.length < 2;

    if (!demangle && !menu.hidden && functions.some(({ name }) => name.startsWith("_Z"))) {
      void import("../demangle/demangle").then((module) => {
        demangle = module.demangle;
        render();
      });
    }
  }
  output.watch(["good"], render);
  state.watch(["function"], render);
  return menu;
}
