// What an edit left alone.

// The lengths of the start and of the end that two texts have in common.
export function sharedEnds(old, now) {
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (tail < most - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return [head, tail];
}

// The text that the old one was most likely edited into, if any keeps half of it.
export function successor(old, texts) {
  const kept = (text) => sharedEnds(old, text).reduce((head, tail) => head + tail);
  return texts.filter((text) => 2 * kept(text) >= old.length).sort((a, b) => kept(b) - kept(a))[0];
}
