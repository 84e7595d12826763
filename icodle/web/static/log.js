// The Daily Mood Log: a row for each marked thought. What the person wrote in a row is never dropped.

import { afterPause, attempt, download, post } from "./server.js";
import { showSupport } from "./support.js";

const PAUSE_MS = 700;
const log = document.getElementById("log");
const body = document.getElementById("rows");
const event = document.getElementById("event");
const save = document.getElementById("save-log");
const rows = new Map();

const field = (row, name) => row.querySelector(`[name=${name}]`);
const isWrittenIn = (row) => [...row.querySelectorAll("[name]")].some(({ value }) => value);

export const hasWriting = () => Boolean(event.value) || [...rows.values()].some(isWrittenIn);

export function focusAnswer(text) {
  const answer = field(rows.get(text), "response");
  answer.focus({ preventScroll: true });
  answer.scrollIntoView({ block: "center" });
}

// `earlier` maps each mark to the one that stood in its place, so that a row follows an edit.
export function update(sentences, earlier) {
  const kinds = new Map(sentences.map(({ text, kind }) => [text, kind]));
  const thoughts = new Map();
  for (const [mark, was] of earlier) {
    if (mark.kind !== "label" && mark.kind !== "unsure") continue;
    if (rows.has(was?.text) && !rows.has(mark.text) && !kinds.has(was.text)) {
      rows.set(mark.text, rows.get(was.text));
      rows.delete(was.text);
    }
    if (!rows.has(mark.text)) rows.set(mark.text, createRow());
    thoughts.set(mark.text, mark);
  }
  for (const [text, row] of rows) {
    if (!thoughts.has(text) && !isWrittenIn(row)) rows.delete(text);
  }
  // A row whose sentence now reads as risk is withheld, and returns if the sentence does.
  const texts = [...new Set([...thoughts.keys(), ...rows.keys()])];
  const shown = texts.filter((text) => kinds.get(text) !== "risk");
  arrange(shown.map((text) => fill(rows.get(text), text, thoughts.get(text))));
  save.disabled = !shown.length;
}

function fill(row, text, mark) {
  const tag = document.createElement("span");
  tag.className = mark?.tag.className ?? "quiet";
  tag.textContent = mark?.name.replace("✓ ", "") ?? "No longer marked";
  row.querySelector(".said").textContent = text;
  row.querySelector(".forms").replaceChildren(tag);
  field(row, "response").setAttribute("aria-label", `Rational response to: ${text}`);
  return row;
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
    row.querySelector(".said").textContent,
    row.querySelector(".icodle-tag")?.textContent ?? "",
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
