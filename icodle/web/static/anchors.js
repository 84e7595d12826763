// An anchor holds on to its own characters through each edit, so nothing is guessed from wording.
// It is the `text` that it began as, and the `spans` of the entry where that text still lies.

export const lengthOf = (spans) => spans.reduce((sum, [start, end]) => sum + end - start, 0);

// The range of the old text that was replaced, and how far all that follows it has shifted.
export function findEdit(old, now, caret) {
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  if (head + tail > most) {
    // Typing "I " before "I fail" and typing " I" after its "I" differ only in the caret.
    const afterCaret = now.length - caret;
    if (most - head <= afterCaret && afterCaret < tail) tail = afterCaret;
    head = most - tail;
  }
  return { old, now, from: head, to: old.length - tail, shift: now.length - old.length };
}

// An anchor that loses over half of its characters comes loose. Undo or paste brings it back.
export function follow(anchors, edit) {
  const { old, from, to, shift } = edit;
  for (const anchor of anchors) {
    const before = anchor.spans;
    const left = before
      .flatMap(([start, end]) => [[start, Math.min(end, from)], [Math.max(start, to) + shift, end + shift]])
      .filter(([start, end]) => start < end);
    anchor.spans = 2 * lengthOf(left) < anchor.text.length ? [] : left;
    // It may have been reworded. What is left after backspacing, though, could begin any thought.
    const atOnce = !anchor.spans.length && 2 * lengthOf(left) < lengthOf(before);
    if (atOnce) anchor.cut = old.slice(before[0][0], before.at(-1)[1]);
  }
  for (const anchor of anchors.filter(({ spans }) => !spans.length)) {
    anchor.spans = findInserted(anchor.text, edit, anchors) ?? findInserted(anchor.cut, edit, anchors) ?? [];
  }
}

function findInserted(words, { now, from, to, shift }, anchors) {
  // Words that come a few letters at a time are being typed, and so are a new thought.
  if (!words || 2 * (to + shift - from) < words.length) return undefined;
  for (let at = from - words.length; (at = now.indexOf(words, at + 1)) >= 0 && at < to + shift; ) {
    if (!anchors.some(({ spans }) => spans[0]?.[0] === at)) return [[at, at + words.length]];
  }
}

// Where an anchor's middle letter is. The sentence that has that letter has most of the anchor.
export function middleOf({ spans }, text) {
  let half = Math.floor(lengthOf(spans) / 2);
  for (const [start, end] of spans) {
    if (start + half < end) return start + half + Math.max(text.slice(start + half, end).search(/\S/), 0);
    half -= end - start;
  }
}
