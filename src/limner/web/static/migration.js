// Limner 0.1 kept work in the browser. It is handed to the server once, and left where it is.

import { post, upload } from "./api.js";
import { preferences } from "./work.js";

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Gives a message for each piece that could not be brought over. Those are tried again. */
export async function migrate() {
  const opening = indexedDB.open("limner");
  opening.onupgradeneeded = () => opening.transaction.abort();
  const database = await done(opening).catch(() => null);
  if (!database) return [];
  const store = () => database.transaction("work").objectStore("work");
  const recall = (key) => done(store().get(key));
  const failures = [];
  for (const key of [...(await done(store().getAllKeys())), "filters"]) {
    if (localStorage.getItem(`brought ${key}`) || key.startsWith("document:")) continue;
    const saved = await recall(key);
    try {
      await bring(key, saved, recall);
      localStorage.setItem(`brought ${key}`, "yes");
    } catch (error) {
      failures.push(`“${saved?.name ?? key}” is still kept only in this browser. ${error.message}`);
    }
  }
  database.close();
  return failures;
}

async function bring(key, saved, recall) {
  if (key.startsWith("draft:")) {
    const { name, bytes, html } = await recall(`document:${saved.id}`);
    const document = (await upload("documents", { name }, new Blob([bytes]))).id;
    const id = await post("work/released", { ...saved, kind: "draft", document, html });
    for (const storage of [localStorage, sessionStorage]) {
      if (storage.getItem("open") === saved.id) storage.setItem("open", id);
    }
  } else if (key === "filters") {
    await preferences.edit({ do: "narrow", ...JSON.parse(localStorage.getItem("filters")) });
  } else if (key === "pasted") {
    const { pasted } = preferences.view;
    const text = pasted.includes(saved) ? pasted : [pasted, saved].filter(Boolean).join("\n\n");
    await preferences.edit({ do: "paste", text, seen: [pasted] });
  } else if (saved.collage || saved.text || saved.title || saved.listed?.length) {
    await post("work/released", { ...saved, kind: key });
  }
}
