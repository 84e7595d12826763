// The entry is a plain textarea, so that undo, dictation and screen readers work as ever.
// A mirror behind it draws the marks, and their names float above it as buttons.
// Positions are read from the mirror, so they are in UTF-16 units like the textarea's.

import { sharedEnds } from "./edits.js";

const TAG_GAP = 4;
const SCRAP_WIDTH = 48;
const editor = document.getElementById("editor");
const mirror = document.getElementById("mirror");
const tags = document.getElementById("tags");
export const entry = document.getElementById("entry");

// Each is a sentence from the server, with its `element` in the mirror and its `tag` button.
export let marks = [];

// HTML cannot hold NUL, and the mirror must stay as long as the entry.
export const currentText = () => entry.value.replaceAll("\0", " ").toWellFormed();

export function draw(html, sentences) {
  const focused = marks.find((mark) => mark.tag === document.activeElement);
  mirror.innerHTML = html;
  const elements = [...mirror.children];
  marks = sentences.filter(({ kind }) => kind).map((sentence, i) => lift(sentence, elements[i]));
  tags.replaceChildren(...marks.map((mark) => mark.tag));
  placeTags();
  marks.find((mark) => mark.text === focused?.text)?.tag.focus({ preventScroll: true });
}

export function markAtCaret() {
  const caret = entry.selectionStart;
  if (caret !== entry.selectionEnd) return undefined;
  let end = 0;
  const node = [...mirror.childNodes].find(({ textContent }) => caret < (end += textContent.length));
  return marks.find(({ element }) => element === node);
}

export function emphasise(text) {
  for (const mark of marks) {
    mark.element.classList.toggle("chosen", mark.text === text);
    mark.tag.setAttribute("aria-expanded", mark.text === text);
  }
}

function lift(sentence, element) {
  const label = element.removeChild(element.lastElementChild);
  const tag = document.createElement("button");
  tag.type = "button";
  tag.className = element.className.replace("icodle-mark", "icodle-tag");
  tag.textContent = tag.title = label.textContent;
  tag.setAttribute("aria-label", `${label.textContent}: ${sentence.text}`);
  return { ...sentence, element, tag };
}

// Makes the person's edit in the mirror too, so that marks keep their place until new ones come.
function followEdit() {
  const [old, now] = [mirror.textContent, currentText()];
  const [head, tail] = sharedEnds(old, now);
  let [inserted, start] = [now.slice(head, now.length - tail), 0];
  mirror.append("");
  const walker = document.createTreeWalker(mirror, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const end = start + node.length;
    if (head < end || node === mirror.lastChild) {
      const from = Math.max(head - start, 0);
      node.replaceData(from, Math.max(old.length - tail - start - from, 0), inserted);
      inserted = "";
    }
    start = end;
  }
  mirror.normalize();
  placeTags();
}

// Each name sits above the start of its mark, moved along where names would collide.
function placeTags() {
  const frame = editor.getBoundingClientRect();
  for (const { tag, element } of marks) tag.hidden = !element.textContent;
  const placed = marks
    .filter(({ tag }) => !tag.hidden && frame.width)
    .map((mark) => {
      const { tag, element } = mark;
      const [first, second] = element.getClientRects();
      const width = (mark.fullWidth ??= tag.offsetWidth);
      const { left, top } = second && first.width < SCRAP_WIDTH ? second : first;
      return { tag, width, left: left - frame.left, top: Math.round(top - frame.top) };
    });
  for (const line of Map.groupBy(placed, ({ top }) => top).values()) spread(line, frame.width);
  for (const { tag, left, top, width } of placed) {
    Object.assign(tag.style, { left: `${left}px`, top: `${top}px`, maxWidth: `${width + 1}px` });
  }
}

function spread(line, room) {
  line.sort((a, b) => a.left - b.left);
  // Where they cannot all fit, the longest are cut short.
  let spare = room - TAG_GAP * (line.length - 1);
  line.toSorted((a, b) => a.width - b.width).forEach((tag, i) => {
    tag.width = Math.min(tag.width, spare / (line.length - i));
    spare -= tag.width;
  });
  let edge = 0;
  for (const tag of line) {
    tag.left = Math.max(tag.left, edge);
    edge = tag.left + tag.width + TAG_GAP;
  }
  edge = room;
  for (const tag of line.toReversed()) {
    tag.left = Math.min(tag.left, edge - tag.width);
    edge = tag.left - TAG_GAP;
  }
}

entry.addEventListener("input", followEdit);
new ResizeObserver(placeTags).observe(editor);
