import { h } from "./dom";

const LEAST = 15;
const MOST = 85;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -3, ArrowRight: 3, Home: -100, End: 100 };

/** Makes the handle between a container's two columns. It sets --split, the first column's width, on the container. */
export function splitter(container: HTMLElement): HTMLElement {
  const percentAt = (x: number) => {
    const { left, width } = container.getBoundingClientRect();
    return ((x - left) / width) * 100;
  };
  const current = () => percentAt(handle.getBoundingClientRect().left);
  const announce = (percent: number) => handle.setAttribute("aria-valuenow", String(Math.round(percent)));
  const moveTo = (percent: number) => {
    const clamped = Math.min(MOST, Math.max(LEAST, percent));
    container.style.setProperty("--split", `${clamped}%`);
    announce(clamped);
  };
  const handle: HTMLElement = h("div", {
    class: "splitter",
    role: "separator",
    tabindex: 0,
    "aria-label": "Resize the panes",
    "aria-orientation": "vertical",
    "aria-valuemin": LEAST,
    "aria-valuemax": MOST,
    "aria-valuenow": 50,
    onfocus: () => announce(current()),
    onpointerdown: (event: PointerEvent) => {
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
    },
    onpointermove: (event: PointerEvent) =>
      handle.hasPointerCapture(event.pointerId) && moveTo(percentAt(event.clientX)),
    onkeydown: (event: KeyboardEvent) => {
      const step = KEY_STEPS[event.key];
      if (step) moveTo(current() + step);
    },
  });
  return handle;
}
