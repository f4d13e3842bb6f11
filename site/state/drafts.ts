/** Drafts, in localStorage. Each has a key of its own, so that neither another tab nor an opened link overwrites it. */

import { packState, type State, unpackState } from "./state";

const PREFIX = "gfxc.draft.";
const TAB_KEY = "gfxc.tab-draft";
const VERSION = 1;
const MOST_DRAFTS = 50;

export interface Draft {
  id: string;
  savedAt: number;
  state: State;
}

export function newDraftId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
}

/** Lists the drafts, the latest first. Those of a newer version are left alone. */
export function listDrafts(): Draft[] {
  return storedKeys()
    .flatMap((key) => readDraft(key.slice(PREFIX.length)) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

export function readDraft(id: string): Draft | undefined {
  try {
    const { version, savedAt, state } = JSON.parse(localStorage.getItem(PREFIX + id) ?? "");
    return version === VERSION ? { id, savedAt: Number(savedAt), state: unpackState(state) } : undefined;
  } catch {
    return undefined;
  }
}

/** Returns false if the browser's storage is full or switched off. */
export function saveDraft(id: string, state: State): boolean {
  try {
    localStorage.setItem(
      PREFIX + id,
      JSON.stringify({ version: VERSION, savedAt: Date.now(), state: packState(state) }),
    );
  } catch {
    return false;
  }
  if (storedKeys().length > MOST_DRAFTS) {
    for (const draft of listDrafts().slice(MOST_DRAFTS)) deleteDraft(draft.id);
  }
  return true;
}

export function deleteDraft(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

/** Records which draft this tab is editing, if any. */
export function setTabDraft(id: string | undefined): void {
  try {
    sessionStorage.setItem(TAB_KEY, id ?? "");
  } catch {
    // Where storage is off there is no draft to find again, and saveDraft says so.
  }
}

export function readTabDraft(): Draft | undefined {
  try {
    return readDraft(sessionStorage.getItem(TAB_KEY) ?? "");
  } catch {
    return undefined;
  }
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}
