/** Assembles the playground. The site, the single file and the embed differ only in the Host that they pass. */

import type { CompiledFunction, Result } from "../../wasm/api";
import type { Compiler } from "../../wasm/compiler";
import { Listing } from "../editor/listing";
import { SourceEditor } from "../editor/source";
import { flagsAfterPaste } from "../state/flags";
import { type State, WHOLE_MODULE } from "../state/state";
import { Store } from "../state/store";
import { h } from "../ui/dom";
import { splitter } from "../ui/splitter";
import { CompileLoop } from "./compile-loop";
import { footer } from "./footer";
import { Notices } from "./notices";
import { outputPane } from "./output-pane";
import { sourcePane } from "./source-pane";
import { targetControls } from "./target-controls";

export interface Host {
  /** Gives the compiler, which may be shared. It reports the part of the download that is done, from 0 to 1. */
  compiler(onProgress: (done: number) => void): Promise<Compiler>;
  editable: boolean;
}

/** A compile that gave code, and the state that it was made from. */
interface Compiled {
  result: Result;
  state: State;
  milliseconds: number;
}

export interface Output {
  /** The part of the compiler that has been downloaded. */
  loaded: number;
  /** The last compile to end, with or without errors. */
  latest?: Result;
  /** The last that gave code. */
  good?: Compiled;
  /** Set from a change until its compile ends. */
  busy: boolean;
}

export class Playground {
  readonly state: Store<State>;
  readonly output = new Store<Output>({ loaded: 0, busy: true });
  readonly notices = new Notices();
  readonly source: SourceEditor;
  readonly listing = new Listing("ISA");
  readonly toolbar: HTMLElement;
  readonly element: HTMLElement;
  readonly #loop: CompileLoop;

  constructor(
    readonly host: Host,
    initial: State,
  ) {
    this.state = new Store(initial);
    this.source = new SourceEditor(initial.source, host.editable, (source, pasted) => {
      if (pasted) this.#loop.adoptInputTarget();
      this.state.update(pasted ? { source, flags: flagsAfterPaste(this.state.value, source) } : { source });
    });
    this.state.watch(["source"], () => this.source.setText(this.state.value.source));
    this.#loop = new CompileLoop(this);

    this.toolbar = h("div", { class: "toolbar" }, ...targetControls(this.state, this.output));
    const panes = h("div", { class: "panes" });
    panes.append(sourcePane(this), splitter(panes), outputPane(this));
    this.state.render(["view"], () => panes.setAttribute("data-view", this.state.value.view));
    this.element = h("div", { class: "playground" }, this.toolbar, this.notices.element, panes, footer(this));

    const untilFirstCode = new AbortController();
    const addAnswers = async () => {
      untilFirstCode.abort();
      (await import("../explain/explain")).addAnswers(this);
    };
    this.output.watch(["good"], addAnswers, untilFirstCode.signal);
  }

  compiler(): Promise<Compiler> {
    return this.host.compiler((loaded) => this.output.update({ loaded }));
  }

  /** Replaces the whole state. A state from a file lets its IR choose the target. */
  open(state: State, { fromFile = false } = {}): void {
    if (state.source !== this.state.value.source) this.output.update({ good: undefined });
    if (fromFile) this.#loop.adoptInputTarget();
    this.state.update(state);
  }

  /** Returns the function whose figures are in view: the chosen one, else the first kernel. */
  chosenFunction(result = this.output.value.good?.result): CompiledFunction | undefined {
    const functions = result?.functions ?? [];
    const chosen = functions.find(({ name }) => name === this.state.value.function);
    return chosen ?? functions.find(({ kernel }) => kernel) ?? functions[0];
  }

  /** Returns the function whose code is in view, or undefined if the whole module's is. */
  shownFunction(result = this.output.value.good?.result): CompiledFunction | undefined {
    const whole = this.state.value.function === WHOLE_MODULE || result?.functions.length === 1;
    return whole ? undefined : this.chosenFunction(result);
  }
}
