// The entry is a plain textarea, so that undo, dictation and screen readers work as ever.
// A mirror behind it draws the marks, and their names float above it as buttons.
// Positions are in UTF-16 units, like the textarea's.

import { findEdit, follow } from "./anchors.js";
import { edited, entry } from "./entry.js";
import { arrange, byId, create, on, say, tagOf } from "./page.js";

const TAG_GAP = 4;
const SCRAP_WIDTH = 48;
const [editor, mirror] = ["editor", "mirror"].map(byId);
const tail = new Text();
export const field = byId("entry");

// Those that the server has read, less any edited since.
// A marked one has its `element` in the mirror, the `lead` of plain text before that, and its `tag`.
export let sentences = [];

export const marks = () => sentences.filter(({ kind }) => kind);
export const sentenceAt = (position) => sentences.find(({ start, end }) => start <= position && position < end);

// A sentence that has not changed stays the same object, so it keeps its focus and its panel.
export function draw(read) {
  const known = new Map(sentences.map((sentence) => [`${sentence.start}-${sentence.end}`, sentence]));
  sentences = read.map((each) =>
    Object.assign(known.get(`${each.start}-${each.end}`) ?? {}, each, { text: entry.text.slice(each.start, each.end) }),
  );
  marks().forEach(dress);
  redraw();
}

export function emphasise(chosen) {
  for (const mark of marks()) {
    mark.element.classList.toggle("chosen", mark === chosen);
    mark.tag.setAttribute("aria-expanded", mark === chosen);
  }
}

export function drawForPaper() {
  const paper = byId("printed-entry");
  paper.replaceChildren(...mirror.cloneNode(true).childNodes);
  marks().forEach(({ name }, i) => paper.children[i].append(create("span", { className: "icodle-tag", textContent: name })));
}

export function caretBox() {
  const walker = document.createTreeWalker(mirror, NodeFilter.SHOW_TEXT);
  let offset = field.selectionDirection === "backward" ? field.selectionStart : field.selectionEnd;
  while (walker.nextNode() && offset > walker.currentNode.length) offset -= walker.currentNode.length;
  const range = new Range();
  range.setStart(walker.currentNode, Math.max(offset - 1, 0));
  range.setEnd(walker.currentNode, offset);
  return range.getClientRects()[0] ?? new DOMRect(0, mirror.getBoundingClientRect()[offset ? "bottom" : "top"]);
}

function dress(mark) {
  const tone = (mark.kind === "label" && tagOf(mark.labels[0]).classList[1]) || "";
  mark.element ??= create("mark", { textContent: mark.text });
  mark.element.className = `icodle-mark icodle-${mark.kind} ${tone}`;
  mark.tag ??= create("button", { type: "button" });
  if (mark.tag.title === mark.name) return;
  Object.assign(mark.tag, { className: `icodle-tag icodle-${mark.kind} ${tone}`, textContent: mark.name });
  Object.assign(mark.tag, { title: mark.name, ariaLabel: `${mark.name}: ${mark.text}` });
  mark.tag.style.maxWidth = "";
  mark.fullWidth = mark.place = undefined;
}

// Only what changed is touched, which keeps a long entry quick.
function redraw() {
  let position = 0;
  const nodes = marks().flatMap((mark) => {
    say((mark.lead ??= new Text()), entry.text.slice(position, mark.start));
    position = mark.end;
    return [mark.lead, mark.element];
  });
  say(tail, entry.text.slice(position));
  arrange(mirror, [...nodes, tail]);
  arrange(byId("tags"), marks().map(({ tag }) => tag));
  placeTags();
}

function followEdit() {
  const edit = findEdit(entry.text, field.value, field.selectionEnd);
  entry.text = field.value;
  follow(entry.thoughts, edit);
  sentences = sentences.filter(({ start, end }) => end <= edit.from || edit.to <= start);
  for (const sentence of sentences.filter(({ start }) => edit.to <= start)) {
    sentence.start += edit.shift;
    sentence.end += edit.shift;
  }
  redraw();
  edited();
}

// Each name sits above the start of its mark, moved along where names would collide.
function placeTags() {
  const frame = editor.getBoundingClientRect();
  if (!frame.width) return;
  const placed = marks().map((mark) => {
    const { tag, element } = mark;
    const [first, second] = element.getClientRects();
    const width = (mark.fullWidth ??= tag.offsetWidth);
    const { left, top } = second && first.width < SCRAP_WIDTH ? second : first;
    return { mark, width, left: left - frame.left, top: Math.round(top - frame.top) };
  });
  for (const line of Map.groupBy(placed, ({ top }) => top).values()) spread(line, frame.width);
  for (const { mark, left, top, width } of placed) {
    const place = `left: ${left}px; top: ${top}px; max-width: ${width + 1}px`;
    if (mark.place !== place) mark.tag.style.cssText = mark.place = place;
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

field.addEventListener("input", followEdit);
on("entry-opened", () => {
  field.value = entry.text;
  sentences = [];
  redraw();
});
new ResizeObserver(placeTags).observe(editor);
