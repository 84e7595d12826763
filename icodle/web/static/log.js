// The Daily Mood Log: a row for each marked thought. What the person wrote in a row is never dropped.

import { successor } from "./edits.js";
import { afterPause, attempt, download, post } from "./server.js";
import { showSupport } from "./support.js";

const PAUSE_MS = 700;
const log = document.getElementById("log");
const body = document.getElementById("rows");
const event = document.getElementById("event");
const save = document.getElementById("save-log");
const rows = new Map();
let known = new Map();

const field = (row, name) => row.querySelector(`[name=${name}]`);
const isWrittenIn = (row) => [...row.querySelectorAll("[name]")].some(({ value }) => value);

export const hasWriting = () => Boolean(event.value) || [...rows.values()].some(isWrittenIn);

export function focusAnswer(text) {
  const answer = field(rows.get(text), "response");
  answer.focus({ preventScroll: true });
  answer.scrollIntoView({ block: "center" });
}

export function update(sentences) {
  const now = new Map(sentences.map((sentence) => [sentence.text, sentence]));
  followEdits(now);
  const thoughts = sentences.filter(({ tags }) => tags).map(({ text }) => text);
  for (const text of thoughts) if (!rows.has(text)) rows.set(text, createRow());
  for (const [text, row] of rows) if (!now.get(text)?.tags && !isWrittenIn(row)) rows.delete(text);
  // A row whose sentence now reads as risk is withheld, and returns if the sentence does.
  const texts = [...new Set([...thoughts, ...rows.keys()])];
  const shown = texts.filter((text) => now.get(text)?.kind !== "risk");
  arrange(shown.map((text) => fill(rows.get(text), text, now.get(text))));
  save.disabled = !shown.length;
  known = now;
}

// A row stays with its thought while the person rewords it.
function followEdits(now) {
  const fresh = [...now.keys()].filter((text) => !known.has(text));
  for (const [text, row] of [...rows]) {
    const next = !now.has(text) && successor(text, fresh.filter((each) => !rows.has(each)));
    if (next) rows.set(next, row).delete(text);
  }
}

function fill(row, text, sentence) {
  const note = sentence?.kind === "unsure" ? "Unsure which:" : sentence?.tags ? "" : "No longer marked";
  row.querySelector(".thought-text").textContent = text;
  row.querySelector(".forms .quiet").textContent = note;
  row.querySelector(".forms div").innerHTML = sentence?.tags ?? "";
  field(row, "response").setAttribute("aria-label", `Rational response to: ${text}`);
  return row;
}

function formNames(row) {
  const names = [...row.querySelectorAll(".icodle-tag")].map(({ textContent }) => textContent);
  return `${row.querySelector(".forms .quiet").textContent} ${names.join("; ")}`.trim();
}

// Rows that are already in order stay put, as moving one would take the focus from it.
function arrange(wanted) {
  for (const row of [...body.rows]) if (!wanted.includes(row)) row.remove();
  wanted.forEach((row, i) => body.rows[i] === row || body.insertBefore(row, body.rows[i] ?? null));
}

function createRow() {
  const row = document.getElementById("row").content.firstElementChild.cloneNode(true);
  const [answer, feedback] = [field(row, "response"), row.querySelector(".feedback")];
  const check = attempt(async (overtaken) => {
    const text = answer.value.trim();
    const { state, message } = text ? await (await post("response", { text })).json() : {};
    if (overtaken()) return;
    feedback.dataset.state = state ?? "";
    feedback.textContent = message ?? "";
    showSupport(feedback, state === "risk");
  });
  answer.addEventListener("input", afterPause(check, PAUSE_MS));
  return row;
}

const checkEvent = attempt(async (overtaken) => {
  const { state } = await (await post("response", { text: event.value })).json();
  if (!overtaken()) showSupport(event.closest("label"), state === "risk");
});

const saveLog = attempt(async () => {
  const table = [...body.rows].map((row) => [
    event.value,
    row.querySelector(".thought-text").textContent,
    formNames(row),
    ...["response", "before", "after"].map((name) => field(row, name).value),
  ]);
  download("mood-log.csv", await (await post("mood-log", { rows: table })).blob());
});

// A field prints only what fits in its box, so each has a copy for paper.
log.addEventListener("input", ({ target }) => {
  if (target.nextElementSibling?.matches(".copy")) target.nextElementSibling.textContent = target.value;
});
event.addEventListener("input", afterPause(checkEvent, PAUSE_MS));
save.addEventListener("click", saveLog);
document.getElementById("print").addEventListener("click", () => print());
document.getElementById("today").textContent = new Date().toLocaleDateString(undefined, { dateStyle: "full" });
