// The entry's thoughts. Each is an anchor, with the person's answer and correction if they gave one.

import { lengthOf, middleOf } from "./anchors.js";
import { sentenceAt, sentences } from "./editor.js";
import { edited, entry, isAnswered } from "./entry.js";
import { legend } from "./page.js";

export const sentenceOf = (thought) => sentenceAt(middleOf(thought, entry.text));
export const thoughtsIn = (sentence) => entry.thoughts.filter((thought) => sentenceOf(thought) === sentence);

const anchorTo = ({ text, start, end, labels, unsure }) => ({ text, spans: [[start, end]], labels, unsure });
const isIntact = ({ text, spans }) => spans.length === 1 && entry.text.slice(...spans[0]) === text;
const place = ({ spans }) => spans[0]?.[0] ?? Number.MAX_SAFE_INTEGER;

function add(sentence) {
  entry.thoughts.push({ ...anchorTo(sentence), correction: null, response: "", before: "", after: "" });
  return entry.thoughts.at(-1);
}

// After the server has read the entry, each marked sentence has a thought.
export function update() {
  const isOwn = (thought) => isAnswered(thought) || thought.correction;
  const held = new Set(entry.thoughts.filter(isOwn).map(sentenceOf));
  entry.thoughts = entry.thoughts.filter((thought) => {
    const sentence = sentenceOf(thought);
    const takes = isOwn(thought)
      ? sentence?.text === thought.text
      : sentence?.labels.length && !held.has(sentence) && held.add(sentence);
    if (takes) Object.assign(thought, anchorTo(sentence));
    return takes || isOwn(thought);
  });
  sentences.filter((sentence) => sentence.labels.length && !held.has(sentence)).forEach(add);
  entry.thoughts.sort((a, b) => place(a) - place(b));
}

// What each thought now `reads` as: its sentence, or else the words that the person answered.
// Words of risk are never a thought, and neither are two answered thoughts that ran together.
export function readings() {
  const groups = Map.groupBy(entry.thoughts, sentenceOf);
  return [...groups].flatMap(([sentence, thoughts]) => {
    const answered = thoughts.filter(isAnswered);
    const owner = sentence && sentence.kind !== "risk" && answered.length < 2 && (answered[0] ?? thoughts[0]);
    return thoughts.map((thought) => {
      const reads = thought === owner ? sentence : thought;
      const withheld = sentence?.kind === "risk" && !sentence.text.includes(thought.text);
      const marked = reads.labels.length > 0 && (thought === owner || (!sentence && isIntact(thought)));
      return { thought, sentence, reads, inLog: isAnswered(thought) ? !withheld : marked };
    });
  }).sort((a, b) => place(a.thought) - place(b.thought));
}

// The person answers the thought as they now see it.
export function answer(thought, name, value) {
  const { reads } = readings().find((each) => each.thought === thought);
  Object.assign(thought, reads !== thought && anchorTo(reads), { [name]: value });
  edited();
}

// A correction is a list of labels, empty for a rejection. Null takes it back.
export function correct(sentence, correction) {
  const thoughts = thoughtsIn(sentence);
  if (!thoughts.length) thoughts.push(add(sentence));
  if (thoughts.length === 1) Object.assign(thoughts[0], anchorTo(sentence));
  for (const thought of thoughts) thought.correction = correction;
  edited();
}

// The entry as the server takes it.
export function request() {
  const corrections = entry.thoughts
    .filter(({ correction }) => correction?.every((label) => legend.has(label)))
    .map((thought) => [middleOf(thought, entry.text), thought.correction]);
  return { text: entry.text, corrections: Object.fromEntries(corrections.filter(([at]) => at !== undefined)) };
}

// The entry as it is kept. Words that were taken out of a thought's sentence are left out.
export function snapshot() {
  const thoughts = readings()
    .filter(({ thought, inLog }) => inLog || isAnswered(thought) || (thought.correction && thought.spans.length))
    .map(({ thought, reads }) => {
      const { correction, response, before, after } = thought;
      const reworded = reads !== thought && lengthOf(thought.spans) < thought.text.length;
      const { text, spans } = reworded ? anchorTo(reads) : thought;
      return { text, spans, labels: reads.labels, unsure: reads.unsure, correction, response, before, after };
    });
  return { ...entry, thoughts };
}
