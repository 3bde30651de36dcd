// Talking to the server. Every failure becomes an Error with a message that can be shown.

import { h } from "./dom.js";

// Every port of this host is sent our cookie, so the server also asks for a key that only we hold.
const given = new URLSearchParams(location.search).get("key");
if (given) {
  localStorage.setItem("key", given);
  history.replaceState(null, "", `/${location.hash}`);
}

export const key = localStorage.getItem("key") ?? "";

async function send(path, method, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const type = isJson ? "application/json" : "application/octet-stream";
  const options = { method, body: isJson ? JSON.stringify(body, wellFormed) : body };
  const response = await fetch(`/api/${path}`, {
    ...options,
    headers: { "Content-Type": type, "Limner-Key": key },
  }).catch(() => Promise.reject(new Error("Limner does not answer. Is it still running?")));
  if (response.ok) return response;
  const unexpected = { message: "Limner failed. Its terminal says why." };
  const { message, code } = await response.json().catch(() => unexpected);
  throw Object.assign(new Error(message), { code });
}

// Half of an emoji, left by a cut, is not valid in JSON.
const wellFormed = (_, value) => value?.toWellFormed?.() ?? value;

export const call = async (method, path, body) => (await send(path, method, body)).json();
export const post = (path, body) => call("POST", path, body);

export async function download(path, body) {
  const response = await send(path, "POST", body);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
