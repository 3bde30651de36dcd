// Talking to the server. Every failure becomes an Error with a code, and a message to show.

// Every port of this host is sent our cookie, so the server also asks for a key that only we hold.
const given = new URLSearchParams(location.search).get("key");
if (given) {
  localStorage.setItem("key", given);
  history.replaceState(null, "", `/${location.hash}`);
}

export const key = localStorage.getItem("key") ?? "";
const LARGEST = 64 * 2 ** 20;

export const problem = (code, message) => Object.assign(new Error(message), { code });

async function send(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  if (body?.size > LARGEST) {
    throw problem("too-large", `${body.name ?? "That"} is larger than the limit of 64 MB.`);
  }
  const type = isJson ? "application/json" : "application/octet-stream";
  const response = await fetch(`/api/${path}`, {
    method,
    body: isJson ? JSON.stringify(body, wellFormed) : body,
    headers: { "Content-Type": type, "Limner-Key": key },
  }).catch(silence);
  if (response.ok) return response;
  const unexpected = { code: "failed", message: "Limner failed. Its terminal says why." };
  const { code, message } = await response.json().catch(() => unexpected);
  throw problem(code, message);
}

function silence() {
  throw problem("no-answer", "Limner does not answer. Is it still running?");
}

// Half of an emoji, left by a cut, is not valid in JSON.
const wellFormed = (_, value) => value?.toWellFormed?.() ?? value;

export const call = async (...request) => (await send(...request)).json().catch(silence);
export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);
export const upload = (path, query, file) => post(`${path}?${new URLSearchParams(query)}`, file);

/** Gives what there is to say about the file, if anything. */
export async function download(path, body) {
  const response = await send("POST", path, body);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return decodeURIComponent(response.headers.get("Limner-Notes") ?? "");
}
