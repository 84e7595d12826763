// What the parts of the page share: its elements, the model's labels, and timing.

const LONGEST_WAIT_MS = 2000;
const DOWNLOAD_MS = 20000;

export const byId = (id) => document.getElementById(id);
export const create = (name, properties) => Object.assign(document.createElement(name), properties);
export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
export const announce = (name) => document.dispatchEvent(new Event(name));
export const on = (name, listener) => document.addEventListener(name, listener);

const items = byId("labels").querySelectorAll("li");
export const legend = new Map(JSON.parse(byId("labels").dataset.keys).map((label, i) => [label, items[i]]));

// A journal from another site may have labels that this model lacks.
export const tagOf = (label) =>
  legend.get(label)?.firstElementChild.cloneNode(true) ?? create("span", { textContent: label });

// A screen reader announces every change, even to the same words.
export function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

// Children that are already in order stay put, as moving one would take the focus from it.
export function arrange(parent, wanted) {
  const stays = new Set(wanted);
  for (const child of [...parent.childNodes]) if (!stays.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of wanted) child === next ? (next = next.nextSibling) : parent.insertBefore(child, next);
}

// Someone who types without a pause is not kept waiting for ever.
export function afterPause(work, milliseconds) {
  let timer, deadline;
  const run = () => {
    deadline = undefined;
    work();
  };
  return () => {
    clearTimeout(timer);
    deadline ??= performance.now() + LONGEST_WAIT_MS;
    timer = setTimeout(run, Math.min(milliseconds, deadline - performance.now()));
  };
}

// Python refuses half of a surrogate pair.
export const toJson = (value, indent) =>
  JSON.stringify(value, (_, each) => (typeof each === "string" ? each.toWellFormed() : each), indent);

export function download(name, type, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, { type }));
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
