// The Daily Mood Log: a row for each marked thought. Only the person removes a row that they wrote in.

import { edited, entry, hasWriting, setRisk, spellDay, today } from "./entry.js";
import { attempt } from "./notices.js";
import { afterPause, arrange, byId, download, fromTemplate, on, say, tagOf } from "./page.js";
import { post } from "./server.js";
import * as thoughts from "./thoughts.js";

const PAUSE_MS = 700;
const FIELDS = ["response", "before", "after"];
const HEADER = [
  ...["Upsetting event", "Automatic thought", "Distortions", "Rational response"],
  ...["Belief before (%)", "Belief after (%)", "Date"],
];
const [body, event, date] = ["rows", "event", "date"].map(byId);
const rows = new WeakMap();

const field = (row, name) => row.querySelector(`[name=${name}]`);

export function focusAnswer(sentence) {
  const row = thoughts.thoughtsIn(sentence).map((thought) => rows.get(thought)).find((each) => each?.isConnected);
  row?.scrollIntoView({ behavior: "instant" });
  row?.querySelector("textarea").focus();
}

export function draw() {
  for (const thought of entry.thoughts) if (!rows.has(thought)) rows.set(thought, createRow(thought));
  arrange(body, thoughts.readings().filter(({ inLog }) => inLog).map(fill));
  byId("save-log").disabled = !body.rows.length;
  showDate();
}

function fill({ thought, sentence, reads }) {
  const row = rows.get(thought);
  const labels = sentence?.kind === "risk" ? [] : reads.labels;
  const note = !thought.spans.length ? "No longer in your entry" : labels.length ? "" : "No longer marked";
  row.classList.toggle("apart", !thought.spans.length);
  say(row.querySelector(".thought-text"), reads.text);
  say(row.querySelector(".note"), note);
  say(row.querySelector(".forms .quiet"), labels.length && reads.unsure ? "Unsure which:" : "");
  if (row.dataset.labels !== `${labels}`) row.querySelector(".forms div").replaceChildren(...labels.map(tagOf));
  row.dataset.labels = labels;
  row.querySelector(".remove").hidden = !note;
  field(row, "response").ariaLabel = `Rational response to: ${reads.text}`;
  return row;
}

function createRow(thought) {
  const row = fromTemplate("row");
  const feedback = row.querySelector(".feedback");
  const check = attempt(async (overtaken) => {
    const { state, message } = await judge(thought.response);
    if (overtaken() || !entry.thoughts.includes(thought)) return;
    feedback.dataset.state = state;
    say(feedback, message);
    thought.risk = state === "risk";
    noteRisk();
  });
  for (const name of FIELDS) {
    write(field(row, name), thought[name]);
    field(row, name).addEventListener("input", ({ target }) => thoughts.answer(thought, name, target.value));
  }
  field(row, "response").addEventListener("input", afterPause(check, PAUSE_MS));
  row.querySelector(".remove").addEventListener("click", () => {
    entry.thoughts = entry.thoughts.filter((each) => each !== thought);
    byId("log-title").focus({ preventScroll: true });
    noteRisk();
    edited();
    draw();
  });
  if (thought.response) {
    // What was known of a reopened entry stands until the server says otherwise.
    thought.risk = entry.risk.includes("response");
    check();
  }
  return row;
}

const judge = async (text) => (text.trim() ? (await post("response", { text })).json() : { state: "", message: "" });
const noteRisk = () => setRisk("response", entry.thoughts.some(({ risk, response }) => risk && response));

const checkEvent = attempt(async (overtaken) => {
  const { state } = await judge(entry.event);
  if (!overtaken()) setRisk("event", state === "risk");
});

// A field prints only what fits in its box, so each has a copy for paper.
function write(input, value = input.value) {
  if (input.value !== value) input.value = value;
  if (input.nextElementSibling?.matches(".copy")) input.nextElementSibling.textContent = value;
}

// An entry has no date until its writing begins, so an empty page follows the calendar.
function showDate() {
  if (entry.date && !hasWriting(entry) && new Date(entry.edited).toDateString() !== new Date().toDateString()) entry.date = "";
  const day = entry.date || today();
  if (date.value !== day && document.activeElement !== date) date.value = day;
  say(byId("today"), spellDay(day));
}

// A spreadsheet would run these as formulas. A space is enough to keep a dash as text, and does not show.
const asText = (cell) => cell.replace(/^(?=\s*[=@])/, "'").replace(/^(?=[+\-\t\r])/, " ");

function saveLog() {
  draw();
  const table = [...body.rows].map((row) => {
    const [forms, text] = [row.querySelectorAll(".forms span"), row.querySelector(".thought-text").textContent];
    const names = [...forms].map(({ textContent }) => textContent).filter(Boolean).join("; ").replace(":;", ":");
    return [entry.event, text, names, ...FIELDS.map((name) => field(row, name).value), entry.date];
  });
  const line = (cells) => `${cells.map((cell) => `"${asText(cell).replaceAll('"', '""')}"`)}\r\n`;
  // Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
  download("mood-log.csv", "text/csv", ["\ufeff", ...[HEADER, ...table].map(line)]);
}

byId("log").addEventListener("input", ({ target }) => write(target));
event.addEventListener("input", afterPause(checkEvent, PAUSE_MS));
event.addEventListener("input", () => {
  entry.event = event.value;
  edited();
});
date.addEventListener("change", () => {
  if (!date.value || !date.validity.valid) return;
  entry.date = date.value;
  edited();
});
date.addEventListener("blur", showDate);
byId("save-log").addEventListener("click", saveLog);
byId("print").addEventListener("click", () => print());
on("entry-opened", () => {
  write(event, entry.event);
  checkEvent();
  draw();
});
for (const name of ["entry-changed", "visibilitychange"]) on(name, showDate);
setInterval(showDate, 60000);
