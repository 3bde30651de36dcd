// The user's work lives in their browser, so neither a reload nor a restart of Limner loses it.

import { toast } from "./dom.js";

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("limner");
opening.onupgradeneeded = () => opening.result.createObjectStore("work");
const database = await done(opening).catch(() => null);

function write(change) {
  const warn = () => toast("This browser cannot save your work. Download it before you leave.");
  if (!database) return warn();
  const transaction = database.transaction("work", "readwrite");
  transaction.onabort = warn;
  change(transaction.objectStore("work"));
  transaction.commit(); // Now, since the page may be about to close.
}

const reader = () => database.transaction("work").objectStore("work");

export const keep = (key, value) => write((store) => store.put(value, key));
export const forget = (key) => write((store) => store.delete(key));
export const recall = async (key) => (database ? done(reader().get(key)) : undefined);

export async function recallAll(prefix) {
  return database ? done(reader().getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`))) : [];
}
