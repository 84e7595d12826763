// The open entry is a draft in its tab, and is also in the kept journal if there is one.

import { entry, hasWriting, newId, open } from "./entry.js";
import { attempt } from "./notices.js";
import { afterPause, byId, on, say } from "./page.js";
import * as store from "./store.js";
import { snapshot } from "./thoughts.js";

const PAUSE_MS = 500;
const DRAFT = "icodle-draft";
const NO_DRAFT = "This browser’s storage is full or blocked, so a reload would lose your writing. Save it to a file.";
const NOT_KEPT =
  "This browser’s storage is full or blocked, so your writing is not being kept. Save your journal to a file.";

// When the kept version that this tab started from was edited. "" if there is none.
let base = "";
let trouble = "";
let queue = Promise.resolve();

const isUnsaved = () => entry.edited !== base;

// Session storage outlives a reload and a discarded tab, but not a closed one.
const saveDraft = attempt(() => {
  if (hasWriting(entry)) sessionStorage.setItem(DRAFT, JSON.stringify({ entry: snapshot(), base }));
  else sessionStorage.removeItem(DRAFT);
}, NO_DRAFT);

async function write() {
  if (!store.isKept() || !entry.edited) return;
  const [source, own] = [entry, snapshot()];
  let note = "";
  await store.change(async (get) => {
    const kept = await get(own.id);
    const moved = (kept?.edited ?? "") !== base && kept?.edited !== own.edited;
    if (own.edited === base && (moved || JSON.stringify(kept) === JSON.stringify(own))) return [];
    if (kept && moved) [own.id, note] = [newId(), "Kept as a copy, since another tab changed this entry"];
    return [[own.id, hasWriting(own) ? own : undefined]];
  });
  if (source !== entry) return;
  if (own.edited !== base) [entry.id, base] = [own.id, hasWriting(own) ? own.edited : ""];
  if (note || trouble === "Not kept") trouble = note;
  saveDraft();
}

export const save = attempt(async () => {
  try {
    await (queue = queue.then(write, write));
  } catch (error) {
    trouble = "Not kept";
    throw error;
  } finally {
    showPlace();
  }
}, NOT_KEPT);

function start(next) {
  [base, trouble] = [next?.edited ?? "", ""];
  open(next);
  saveDraft();
  showPlace();
}

// Opens a kept entry, or a new one. Says whether the person went through with it.
export async function switchTo(id) {
  await save();
  const stays = isUnsaved() && hasWriting(entry) && !confirm("The open entry is not kept, and will be lost. Go on?");
  if (!stays) start(store.entries.get(id));
  return !stays;
}

// For an entry that the person deleted, along with any changes to it that were still to be kept.
export const discard = () => start();

// A tab with nothing of its own to lose follows what other tabs do to its entry.
function catchUp() {
  const kept = store.entries.get(entry.id);
  if (base && !isUnsaved() && kept?.edited !== base) start(kept);
  showPlace();
}

function showPlace() {
  say(byId("privacy"), store.isKept() ? trouble || "Kept on this device" : "Only in this tab, until you close it");
}

function readDraft() {
  try {
    return JSON.parse(sessionStorage.getItem(DRAFT));
  } catch {
    return null; // Blocked storage is told when there is writing to lose.
  }
}

export async function begin() {
  const draft = readDraft();
  base = draft?.base ?? "";
  open(draft?.entry);
  await attempt(async () => {
    await store.load();
    catchUp();
  }, "This browser’s storage is blocked, so a journal cannot be kept or read here.")();
  save();
}

on("entry-changed", () => {
  // A cleared draft is a new entry, which takes the date on which it is written.
  if (!base && !hasWriting(entry) && document.activeElement !== byId("date")) entry.date = "";
  saveDraft();
});
on("entry-changed", afterPause(save, PAUSE_MS));
on("journal-changed", catchUp);
on("visibilitychange", () => document.hidden && save());
addEventListener("beforeunload", (event) => isUnsaved() && hasWriting(entry) && event.preventDefault());
