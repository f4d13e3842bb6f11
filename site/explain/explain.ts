/**
 * Adds the compiler's answers to the two editors. They come from a second compile, made once typing pauses,
 * so the ISA itself never waits for them.
 */

import { StateEffect } from "@codemirror/state";
import { redrawGutters } from "../editor/gutter";
import { compileAside } from "../playground/compile";
import type { Playground } from "../playground/playground";
import { latestOnly } from "../state/latest-only";
import { Store } from "../state/store";
import { Answers } from "./answers";
import { linkLines } from "./counterparts";
import { irTooltips, isaTooltips } from "./hover";
import { labelLinks, nameUses } from "./names";
import { pressureGutter } from "./pressure";
import { uniformityKey, uniformityTint } from "./tint";

export function addAnswers(playground: Playground): void {
  const { output, source, listing } = playground;
  const known = new Store<{ answers?: Answers }>({});
  const current = () => known.value.answers;

  const ask = latestOnly(undefined, async (signal) => {
    const { good, latest, busy } = output.value;
    known.update({ answers: undefined });
    if (busy || !good || good.result !== latest) return;
    const result = await compileAside(playground, good.state, signal, { explain: true });
    if (result?.explanation && !signal.aborted)
      known.update({ answers: new Answers(result, result.explanation, good.state.source) });
  });

  const tint = uniformityTint(current);
  const pressure = pressureGutter(listing, current);
  source.view.dispatch({ effects: StateEffect.appendConfig.of([tint, irTooltips(playground, current)]) });
  listing.view.dispatch({
    effects: StateEffect.appendConfig.of([pressure, nameUses, labelLinks, isaTooltips(playground, current)]),
  });
  const links = linkLines(playground, current);
  const key = uniformityKey();
  playground.element.querySelector(".source-pane .pane-bar")?.append(key);

  // An edit arrives here from inside the editor's own update, when it takes no other.
  known.watch(["answers"], () =>
    queueMicrotask(() => {
      const answers = current();
      playground.element.classList.toggle("explained", answers !== undefined);
      if (answers) key.hidden = answers.explanation.values.length === 0;
      if (answers || !output.value.busy) {
        source.view.dispatch({});
        redrawGutters(listing.view);
      }
      links.refresh();
    }),
  );
  output.render(["good", "latest", "busy"], ask);
}
