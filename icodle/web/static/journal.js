// Ties the entry, the chosen mark, the corrections and the Mood Log together.

import * as editor from "./editor.js";
import * as log from "./log.js";
import { afterPause, attempt, download, post } from "./server.js";
import { showSupport } from "./support.js";

const PAUSE_MS = 350;
const OPTION_LENGTH = 70;
const SAMPLE = `I gave my presentation this morning and lost my place on the third slide. \
I always mess everything up. Priya asked a question at the end, and we talked for a while.

My manager hasn't replied to my email, so she must think I'm useless. \
I walked home through the park and made some soup. I'm such a failure.`;

const byId = (id) => document.getElementById(id);
const { entry } = editor;
const [panel, missed, saveCorrections] = ["thought", "missed", "save-corrections"].map(byId);
const sideBySide = () => getComputedStyle(panel).position !== "fixed";

// Sentences are known by their text. A correction is a list of labels, empty for a rejection.
const corrections = new Map();
let marked = { text: "", sentences: [] };
let chosen = null;
// The panel lags behind `chosen` while a request is out, and its buttons act on what it shows.
let shown = { html: "" };

const request = (text) => ({ text, corrections: Object.fromEntries(corrections) });
const correctable = () => marked.sentences.filter(({ kind }) => kind !== "risk");

const refresh = attempt(async (overtaken) => {
  const text = editor.currentText();
  const result = await (await post("marks", request(text))).json();
  if (overtaken() || text !== editor.currentText()) return;
  marked = { text, sentences: result.sentences.map((sentence, index) => ({ ...sentence, index })) };
  editor.draw(result.html, marked.sentences);
  log.update(marked.sentences);
  byId("printed-entry").innerHTML = result.html;
  byId("legend").innerHTML = result.legend;
  // A screen reader announces every change, even to the same words.
  if (byId("summary").textContent !== result.summary) byId("summary").textContent = result.summary;
  showSupport(byId("editor"), result.risk);
  listUnmarked();
  saveCorrections.hidden = !correctedRows().length;
  saveCorrections.textContent = `Download my corrections (${correctedRows().length})`;
  await showChosen();
});

const showChosen = attempt(async (overtaken) => {
  const sentence = correctable().find(({ text }) => text === chosen);
  if (!sentence) chosen = null;
  editor.emphasise(chosen);
  const body = sentence && { ...request(marked.text), sentence: sentence.index };
  const html = body ? await (await post("thought", body)).text() : "";
  if (overtaken() || html === shown.html) return;
  const hadFocus = panel.contains(document.activeElement);
  shown = { html, text: sentence?.text };
  panel.innerHTML = html;
  panel.hidden = !html;
  panel.scrollTop = 0;
  if (hadFocus) panel.focus({ preventScroll: true });
});

async function examine(text) {
  chosen = text;
  await showChosen();
  panel.focus({ preventScroll: true });
}

function close() {
  const opener = editor.marks.find(({ text }) => text === chosen)?.tag ?? entry;
  if (panel.contains(document.activeElement)) opener.focus();
  chosen = null;
  showChosen();
}

function correct(labels) {
  if (labels) corrections.set(shown.text, labels);
  else corrections.delete(shown.text);
  refresh();
}

// Only sentences that are still in the entry: what the person deleted stays deleted.
function correctedRows() {
  const present = new Set(correctable().map(({ text }) => text));
  return [...corrections].filter(([text]) => present.has(text)).map(([text, labels]) => ({ text, labels }));
}

function listUnmarked() {
  const shorten = (text) => (text.length > OPTION_LENGTH ? `${text.slice(0, OPTION_LENGTH)}…` : text);
  const unmarked = marked.sentences.filter(({ kind }) => !kind);
  missed.replaceChildren(missed.options[0], ...unmarked.map(({ text }) => new Option(shorten(text), text)));
  missed.value = "";
  missed.hidden = !unmarked.length;
  byId("examine").hidden = true;
}

const ticked = () => [...panel.querySelectorAll(":checked")].map(({ value }) => value);

panel.addEventListener("click", ({ target }) => {
  if (target.matches("[data-labels]")) correct(JSON.parse(target.dataset.labels));
  if (target.matches(".relabel")) correct(ticked());
  if (target.matches(".close")) close();
  if (target.matches(".answer-it")) {
    log.focusAnswer(shown.text);
    if (!sideBySide()) close();
  }
});
panel.addEventListener("change", () => (panel.querySelector(".relabel").disabled = !ticked().length));
document.addEventListener("keydown", ({ key }) => key === "Escape" && close());

byId("tags").addEventListener("click", ({ target }) => {
  const mark = editor.marks.find(({ tag }) => tag === target);
  if (mark?.kind === "risk") byId("editor").nextElementSibling.focus();
  else if (mark) examine(mark.text);
});
entry.addEventListener("click", () => {
  // On a phone a tap places the caret, and the panel would cover the keyboard.
  const mark = sideBySide() && editor.markAtCaret();
  if (!mark) return;
  chosen = mark.text;
  showChosen();
});
entry.addEventListener("input", afterPause(refresh, PAUSE_MS));

missed.addEventListener("change", () => (byId("examine").hidden = !missed.value));
byId("examine").addEventListener("click", () => examine(missed.value));
byId("sample")?.addEventListener("click", () => {
  entry.value = SAMPLE;
  entry.focus();
  entry.dispatchEvent(new Event("input"));
});
saveCorrections.addEventListener("click", () => {
  const lines = correctedRows().map((row) => `${JSON.stringify(row)}\n`);
  download("corrections.jsonl", new Blob(lines, { type: "application/jsonl" }));
});

addEventListener("beforeprint", () => {
  if (marked.text !== editor.currentText()) byId("printed-entry").textContent = entry.value;
});
addEventListener("beforeunload", (event) => {
  if (entry.value || log.hasWriting()) event.preventDefault();
});
// The person may have begun to type before this script arrived.
if (entry.value) entry.dispatchEvent(new Event("input"));
