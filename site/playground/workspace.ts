/**
 * Keeps the address and the draft current. The first edit of any text starts a new draft, whose id goes into the
 * tab's history entry, for Back and Forward, and into the tab's own storage: a reload finds the draft there even if the
 * address had not caught up. The entry will not do for that, as Chromium drops its state if the address changes
 * while a reload is under way.
 */

import { EXAMPLES } from "../examples/examples";
import { listDrafts, newDraftId, readDraft, readTabDraft, saveDraft, setTabDraft } from "../state/drafts";
import { decodeLink, encodeLink, LONGEST_LINK } from "../state/link";
import { EMPTY_STATE, STATE_KEYS, type State } from "../state/state";
import { button } from "../ui/dom";
import { messageOf } from "../ui/errors";
import type { Playground } from "./playground";

const SAVE_PAUSE_MILLISECONDS = 200;

interface Start {
  state: State;
  draftId?: string;
  /** Why the address could not be opened. */
  problem?: string;
}

/** Finds what a page that has just loaded is to show. */
export async function findStart(): Promise<Start> {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const draft = navigation?.type === "reload" && readTabDraft();
  return draft ? { state: draft.state, draftId: draft.id } : findEntry();
}

/** Finds what the history entry stands for: its draft, else its link, else the latest draft, else an example. */
async function findEntry(): Promise<Start> {
  const draft = history.state?.draftId && readDraft(history.state.draftId);
  if (draft) return { state: draft.state, draftId: draft.id };
  let problem: string | undefined;
  try {
    if (location.hash.length > 1) return { state: await decodeLink(location.hash.slice(1)) };
  } catch (error) {
    problem = messageOf(error);
  }
  const latest = listDrafts().find(({ state }) => state.source.trim());
  return { state: latest?.state ?? { ...EMPTY_STATE, ...EXAMPLES[0]?.state }, problem };
}

export class Workspace {
  #draftId?: string;
  #opening = false;
  #timer?: ReturnType<typeof setTimeout>;
  #warnedOfStorage = false;

  constructor(
    private readonly playground: Playground,
    start: Start,
  ) {
    playground.state.watch(["source", "launch", "otherAssembly"], () => this.#opening || this.#startDraft());
    playground.state.watch(STATE_KEYS, () => this.#opening || this.#saveSoon());
    addEventListener("pagehide", () => this.#timer && this.#saveDraft());
    addEventListener("popstate", async () => {
      if (this.#timer) this.#saveDraft();
      const found = await findEntry();
      this.#show(found.problem ? { ...found, state: playground.state.value } : found);
    });
    this.#show(start);
  }

  /** Opens an example, a draft or a file in a new history entry, so that Back undoes it. */
  async open(state: State, { fromFile = false } = {}): Promise<void> {
    await this.#save();
    history.pushState(null, "");
    this.#show({ state }, fromFile);
    if (fromFile) this.#startDraft();
    await this.#save();
  }

  #show({ state, draftId, problem }: Start, fromFile = false): void {
    const { notices } = this.playground;
    this.#edit(draftId);
    this.#opening = true;
    this.playground.open(state, { fromFile });
    this.#opening = false;

    const drafts = listDrafts();
    const latest = drafts.find((draft) => draft.state.source.trim());
    if (problem) {
      notices.show("error", problem);
    } else if (latest && !drafts.some((draft) => draft.state.source === state.source)) {
      const restore = button("Back to my draft", () => this.open(latest.state));
      notices.show("note", "Your draft is kept, here and under Drafts.", restore);
    } else {
      notices.clear();
    }
  }

  #startDraft(): void {
    if (!this.#draftId) this.#edit(newDraftId());
  }

  /** Chooses the draft that edits go to. */
  #edit(draftId: string | undefined): void {
    this.#draftId = draftId;
    history.replaceState(draftId ? { draftId } : null, "");
    setTabDraft(draftId);
  }

  #saveSoon(): void {
    this.#timer ??= setTimeout(
      () => this.#save(),
      SAVE_PAUSE_MILLISECONDS + this.playground.state.value.source.length / 2000,
    );
  }

  #saveDraft(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#draftId || saveDraft(this.#draftId, this.playground.state.value)) return;
    // The stored draft, if any, is out of date, so a reload must take the address.
    this.#edit(undefined);
    if (this.#warnedOfStorage) return;
    this.#warnedOfStorage = true;
    const message =
      "The browser's storage is full or off, so this draft is not saved. Keep the address, or delete old drafts.";
    this.playground.notices.show("error", message);
  }

  async #save(): Promise<void> {
    this.#saveDraft();
    const state = this.playground.state.value;
    const link = await encodeLink(state);
    if (state !== this.playground.state.value) return;
    const address = new URL(location.href);
    address.hash = link.length <= LONGEST_LINK ? link : "";
    history.replaceState(history.state, "", address);
    if (!address.hash)
      this.playground.notices.show("error", "This text is past the limit of what an address can hold.");
  }
}
