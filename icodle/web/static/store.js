// The kept journal, in the browser's IndexedDB. The database exists only if the person chose it.
// The page's parts hear of it, in every tab, through the event "journal-changed".

import { announce } from "./page.js";

const NAME = "icodle-journal";
const otherTabs = new BroadcastChannel(NAME);
let database;

// By id. An entry is replaced whole, and never changed in place.
export const entries = new Map();
export const isKept = () => Boolean(database);

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = ({ target }) => reject(target.error ?? new Error("Aborted"));
  });

const table = (mode) => database.transaction("entries", mode).objectStore("entries");

async function connect() {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => request.result.createObjectStore("entries", { keyPath: "id" });
  const opened = await settled(request);
  opened.onversionchange = () => {
    opened.close();
    database = undefined;
    entries.clear();
    announce("journal-changed");
  };
  const all = await settled(opened.transaction("entries").objectStore("entries").getAll());
  database = opened;
  note(all.map((entry) => [entry.id, entry]));
}

function note(changes) {
  for (const [id, entry] of changes) entry ? entries.set(id, entry) : entries.delete(id);
  announce("journal-changed");
}

export async function load() {
  if ((await indexedDB.databases()).some(({ name }) => name === NAME)) await connect();
}

export async function keep() {
  await connect();
  otherTabs.postMessage([]);
  // Or the browser may erase the journal when the disk runs low.
  navigator.storage?.persist();
}

export const erase = () => settled(indexedDB.deleteDatabase(NAME));

// Reads and writes in one transaction, which no other tab can come between.
// `work` is given `get(id)`, and returns [id, entry] pairs. A pair with no entry deletes it.
export async function change(work) {
  const store = table("readwrite");
  const write = async () => {
    const changes = await work((id) => settled(store.get(id)));
    for (const [id, entry] of changes) entry ? store.put(entry) : store.delete(id);
    return changes;
  };
  const [changes] = await Promise.all([write(), settled(store.transaction)]);
  otherTabs.postMessage(changes.map(([id]) => id));
  note(changes);
}

otherTabs.onmessage = async ({ data: ids }) => {
  if (!database) return load();
  const store = table("readonly");
  note(await Promise.all(ids.map(async (id) => [id, await settled(store.get(id))])));
};
