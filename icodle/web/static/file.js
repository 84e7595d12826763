// The journal file, which docs/journal.md describes. icodle/data/posts/exports.py reads it too.

import { today } from "./entry.js";
import { download, toJson } from "./page.js";

const [FORMAT, VERSION] = ["icodle-journal", 1];
const MAX_MEGABYTES = 200;

const text = (value) => typeof value === "string";
const flag = (value) => typeof value === "boolean";
const day = (value) => /^\d{4}-\d\d-\d\d$/.test(value) && text(value) && new Date(value).toJSON()?.startsWith(value);
const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);
const record = (shape) => (value) => Object.entries(shape).every(([key, fits]) => fits(value?.[key]));

const span = (value) => listOf(Number.isInteger)(value) && value.length === 2 && 0 <= value[0] && value[0] < value[1];
const correction = (value) => value === null || listOf(text)(value);
const thought = record({
  ...{ text, spans: listOf(span), labels: listOf(text), unsure: flag, correction },
  ...{ response: text, before: text, after: text },
});
const entry = record({ id: text, date: day, edited: text, text, event: text, risk: listOf(text), thoughts: listOf(thought) });

export function saveFile(entries) {
  download(`journal-${today()}.json`, "application/json", [toJson({ format: FORMAT, version: VERSION, entries }, 1)]);
}

// The file's entries. An error's message is for the person.
export async function readFile(file) {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`This file is over ${MAX_MEGABYTES} MB, which is the limit.`);
  const journal = await new Response(file).json().catch(() => null);
  if (journal?.format !== FORMAT) throw new Error("This is not a journal that this page saved, or it is damaged.");
  if (journal.version > VERSION) throw new Error("A newer icodle saved this journal. Upgrade icodle to open it.");
  if (journal.version !== VERSION || !listOf(entry)(journal.entries)) throw new Error("This journal file is damaged.");
  return journal.entries;
}
