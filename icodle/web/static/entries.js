// "Your journal": the choice to keep it, the list of its entries, and its file.

import { field } from "./editor.js";
import { entry, hasWriting, isAnswered, spellDay } from "./entry.js";
import { readFile, saveFile } from "./file.js";
import { afterPause, arrange, byId, create, fromTemplate, on, say, tagOf, toJson } from "./page.js";
import { drawPatterns } from "./patterns.js";
import * as saving from "./saving.js";
import * as store from "./store.js";
import { snapshot } from "./thoughts.js";

const PAUSE_MS = 200;
const PAGE_SIZE = 10;
const EXCERPT_LENGTH = 300;
const BLOCKED = "This browser’s storage is full or blocked, so that could not be done.";
const [search, outcome] = ["search", "outcome"].map(byId);
let limit = PAGE_SIZE;

const count = (number) => `${number.toLocaleString()} ${number === 1 ? "entry" : "entries"}`;
const newestFirst = (a, b) => (`${a.date} ${a.edited}` < `${b.date} ${b.edited}` ? 1 : -1);
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

function cached(work) {
  const results = new WeakMap();
  return (key) => results.get(key) ?? results.set(key, work(key)).get(key);
}

const wordsOf = cached(({ date, text, event, thoughts }) => {
  const labels = [...new Set(thoughts.flatMap(({ labels }) => labels))].map((label) => tagOf(label).textContent);
  const answers = thoughts.filter(isAnswered).flatMap(({ text, response }) => [text, response]);
  return plain([date, spellDay(date), text, event, ...labels, ...answers].join("\n"));
});

const itemOf = cached(({ id, date, text, event, thoughts }) => {
  const item = fromTemplate("kept-entry");
  const logged = thoughts.filter((thought) => thought.labels.length || isAnswered(thought));
  item.dataset.id = id;
  item.querySelector(".day").append(spellDay(date));
  item.querySelector(".happened").append(event);
  item.querySelector(".thought-text").append(text.slice(0, EXCERPT_LENGTH));
  item.querySelector("summary").append(` (${logged.length})`);
  item.querySelector("details").hidden = !logged.length;
  item.querySelector("details").append(...logged.map(describe));
  for (const button of item.querySelectorAll("button")) button.ariaLabel = `${button.textContent}: ${spellDay(date)}`;
  return item;
});

function describe({ text, labels, unsure, response, before, after }) {
  const row = fromTemplate("kept-thought");
  const belief = before || after ? `Belief (%): ${before || "?"} → ${after || "?"}` : "";
  row.children[0].append(text);
  row.children[1].append(unsure ? "Unsure which: " : "", ...labels.map(tagOf), create("span", { textContent: belief }));
  row.children[2].append(response);
  return row;
}

function draw() {
  const wanted = plain(search.value).split(/\s+/).filter(Boolean);
  const all = [...store.entries.values()];
  const found = all.filter((each) => wanted.every((word) => wordsOf(each).includes(word))).sort(newestFirst);
  byId("journal").dataset.kept = store.isKept();
  arrange(byId("entries"), found.slice(0, limit).map(itemOf));
  for (const item of byId("entries").children) item.ariaCurrent = item.dataset.id === entry.id;
  say(byId("found"), wanted.length ? `Found ${found.length.toLocaleString()} of ${count(all.length)}` : count(all.length));
  byId("more").hidden = found.length <= limit;
  drawPatterns(found);
}

// Runs what a button does, and says beside it how that went.
const act = (work) => async (event) => {
  say(outcome, "");
  try {
    say(outcome, (await work(event)) ?? "");
  } catch (error) {
    say(outcome, error instanceof DOMException ? BLOCKED : error.message);
  }
  if (outcome.textContent) outcome.scrollIntoView({ block: "nearest" });
};

// The button that has the focus is about to go.
const focusTitle = () => byId("journal-title").focus({ preventScroll: true });

async function keep() {
  focusTitle();
  await store.keep();
  await saving.save();
}

async function reopen(id) {
  if (!(await saving.switchTo(id))) return;
  field.setSelectionRange(0, 0);
  field.focus({ preventScroll: true });
  scrollTo({ top: 0, behavior: "instant" });
}

async function remove(id) {
  if (!confirm(`Delete the entry of ${spellDay(store.entries.get(id).date)}? This cannot be undone.`)) return;
  focusTitle();
  if (id === entry.id) saving.discard();
  await store.change(() => [[id]]);
}

async function erase() {
  if (!confirm(`Erase the journal from this device, with its ${count(store.entries.size)}? This cannot be undone.`)) return;
  focusTitle();
  saving.discard();
  await store.erase();
  return "The journal is erased from this device.";
}

// The open entry is taken from the page, since a full store may not have it.
async function saveJournal() {
  await saving.save();
  const all = new Map(store.entries);
  if (hasWriting(entry)) all.set(entry.id, snapshot());
  if (!all.size) return "There is nothing to save yet.";
  saveFile([...all.values()].sort(newestFirst).reverse());
  return `The file has ${count(all.size)}. Anyone who has it can read them.`;
}

// Nothing is replaced. Where the file and this device differ over an entry, both versions are kept.
async function openJournal({ target }) {
  const [file] = target.files;
  const read = await readFile(file).finally(() => (target.value = ""));
  if (!store.isKept()) {
    if (!confirm("Keep this journal on this device? Anyone who uses this browser could read it.")) return;
    await store.keep();
  }
  await saving.save();
  const added = new Map();
  let differing = 0;
  await store.change(async (get) => {
    for (const each of read) {
      const find = async (id) => added.get(id) ?? get(id);
      const kept = await find(each.id);
      const differs = kept && toJson([kept.edited, kept.text]) !== toJson([each.edited, each.text]);
      const id = differs ? `${each.id}@${each.edited}` : each.id;
      if (await find(id)) continue;
      added.set(id, { ...each, id });
      if (differs) differing++;
    }
    return [...added];
  });
  const known = added.size < read.length ? " The file’s other entries were already here." : "";
  const both = differing ? ` Where an entry differs from the one here, both are kept (${differing}).` : "";
  return `Added ${count(added.size)}.${known}${both}`;
}

byId("keep").addEventListener("click", act(keep));
byId("erase").addEventListener("click", act(erase));
byId("save-journal").addEventListener("click", act(saveJournal));
byId("open-journal").addEventListener("click", () => byId("journal-file").click());
byId("journal-file").addEventListener("change", act(openJournal));
byId("new-entry").addEventListener("click", () => reopen());
byId("entries").addEventListener("click", (event) => {
  const id = event.target.closest("li")?.dataset.id;
  if (event.target.matches(".reopen")) reopen(id);
  if (event.target.matches(".delete")) act(() => remove(id))();
});
byId("more").addEventListener("click", () => {
  limit *= 2;
  draw();
});
search.addEventListener("input", afterPause(draw, PAUSE_MS));
for (const name of ["journal-changed", "entry-opened"]) on(name, draw);
