// The open entry, in the shape that docs/journal.md gives it.
// The page's parts hear of it through the events "entry-opened" and "entry-changed".

import { announce } from "./page.js";

// randomUUID needs HTTPS, and a site on a home network may lack that.
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
const blank = () => ({ id: newId(), date: "", edited: "", text: "", event: "", risk: [], thoughts: [] });

export let entry = blank();

export const isAnswered = ({ response, before, after }) => Boolean(response || before || after);
export const hasWriting = ({ text, event, thoughts }) => Boolean(text || event) || thoughts.some(isAnswered);

export const today = () => new Date(new Date() - new Date().getTimezoneOffset() * 60000).toISOString().slice(0, 10);

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeZone: "UTC" });
export const spellDay = (date) => DAY.format(new Date(date));

export function open(next = blank()) {
  entry = structuredClone(next);
  announce("entry-opened");
}

// For a change that the person made. The model's marks are no edit.
export function edited() {
  entry.edited = new Date().toISOString();
  if (hasWriting(entry)) entry.date ||= today();
  announce("entry-changed");
}

export function setRisk(field, found) {
  entry.risk = [...entry.risk.filter((each) => each !== field), ...(found ? [field] : [])].sort();
  announce("entry-changed");
}
