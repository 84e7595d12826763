// Has the server read the entry, and shows the chosen mark with the ways to correct it.

import * as editor from "./editor.js";
import { entry, setRisk } from "./entry.js";
import * as log from "./log.js";
import { attempt, focusSupport } from "./notices.js";
import { afterPause, byId, download, legend, on, say, toJson } from "./page.js";
import { post } from "./server.js";
import * as thoughts from "./thoughts.js";

const PAUSE_MS = 350;
const OPTION_LENGTH = 70;
const { field } = editor;
const [panel, missed, saveCorrections] = ["thought", "missed", "save-corrections"].map(byId);
const sideBySide = () => getComputedStyle(panel).position !== "fixed";
const isThought = (sentence) => editor.sentences.includes(sentence) && sentence.kind !== "risk";

let chosen;
// The panel lags behind `chosen` while a request is out, and its buttons act on what it shows.
let shown = { html: "" };
let unmarked = [];

const refresh = attempt(async (overtaken) => {
  const [asked, body] = [entry, thoughts.request()];
  const response = await post("marks", body).catch((error) => {
    say(byId("summary"), "");
    drawMarks();
    throw error;
  });
  const { sentences, summary, risk } = await response.json();
  // The marks are out of date if the person has typed on, but the notice cannot wait.
  if (risk && asked === entry) setRisk("text", true);
  if (overtaken() || body.text !== entry.text) return;
  editor.draw(sentences);
  thoughts.update();
  setRisk("text", risk);
  say(byId("summary"), summary);
  drawMarks();
  await showChosen();
});

// All but the entry itself is drawn only after a pause, or for paper.
function drawMarks() {
  const used = new Set(editor.marks().flatMap(({ labels }) => labels));
  const items = [...legend].filter(([label]) => used.has(label)).map(([, item]) => item.cloneNode(true));
  byId("legend").replaceChildren(...items);
  editor.drawForPaper();
  log.draw();
  listUnmarked();
  saveCorrections.hidden = !corrections().length;
  saveCorrections.textContent = `Download my corrections (${corrections().length})`;
}

const showChosen = attempt(async (overtaken) => {
  if (!isThought(chosen)) chosen = undefined;
  const sentence = chosen;
  editor.emphasise(sentence);
  const html = sentence ? await (await post("thought", { ...thoughts.request(), at: sentence.start })).text() : "";
  if (overtaken()) return;
  const [hadFocus, same] = [panel.contains(document.activeElement), html === shown.html];
  shown = { html, sentence };
  if (same) return;
  panel.innerHTML = html;
  panel.hidden = !html;
  panel.scrollTop = 0;
  if (hadFocus) panel.focus({ preventScroll: true });
});

async function examine(sentence) {
  chosen = sentence;
  await showChosen();
  panel.focus({ preventScroll: true });
}

function close() {
  if (panel.contains(document.activeElement)) (chosen?.kind ? chosen.tag : field).focus();
  chosen = undefined;
  showChosen();
}

function correct(labels) {
  thoughts.correct(shown.sentence, labels);
  refresh();
}

// Only sentences that are still in the entry: what the person deleted stays deleted.
// Without a split, some would be held out for testing, and never learnt.
const corrections = () =>
  editor.sentences.filter(({ corrected }) => corrected).map(({ text, labels }) => ({ text, labels, split: "train" }));

function listUnmarked() {
  const shorten = (text) => (text.length > OPTION_LENGTH ? `${text.slice(0, OPTION_LENGTH)}…` : text);
  unmarked = editor.sentences.filter(({ kind }) => !kind);
  missed.replaceChildren(missed.options[0], ...unmarked.map(({ text }) => new Option(shorten(text), text)));
  missed.value = "";
  missed.hidden = !unmarked.length;
  byId("examine").hidden = true;
}

const ticked = () => [...panel.querySelectorAll(":checked")].map(({ value }) => value);

panel.addEventListener("click", ({ target }) => {
  const { sentence } = shown;
  if (target.matches("[data-labels]")) correct(JSON.parse(target.dataset.labels));
  if (target.matches(".relabel")) correct(ticked());
  if (target.matches(".close") || (target.matches(".answer-it") && !sideBySide())) close();
  if (target.matches(".answer-it")) log.focusAnswer(sentence);
});
panel.addEventListener("change", () => (panel.querySelector(".relabel").disabled = !ticked().length));
on("keydown", ({ key }) => key === "Escape" && close());

byId("tags").addEventListener("click", ({ target }) => {
  const mark = editor.marks().find(({ tag }) => tag === target);
  if (mark?.kind === "risk") focusSupport();
  else if (mark) examine(mark);
});
field.addEventListener("click", () => {
  // On a phone a tap places the caret, and the panel would cover the keyboard.
  const mark = sideBySide() && field.selectionStart === field.selectionEnd && editor.sentenceAt(field.selectionEnd);
  if (!mark?.kind) return;
  chosen = mark;
  showChosen();
});
field.addEventListener("input", () => shown.sentence && !isThought(shown.sentence) && close());
field.addEventListener("input", afterPause(refresh, PAUSE_MS));

missed.addEventListener("change", () => (byId("examine").hidden = !missed.value));
byId("examine").addEventListener("click", () => examine(unmarked[missed.selectedIndex - 1]));
saveCorrections.addEventListener("click", () => {
  download("corrections.jsonl", "application/jsonl", corrections().map((row) => `${toJson(row)}\n`));
});
addEventListener("beforeprint", drawMarks);
on("entry-opened", () => {
  close();
  say(byId("summary"), "");
  drawMarks();
  refresh();
});
