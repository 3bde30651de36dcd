// What all screens share: the server's status, and which pictures the user allows.

import { call } from "./api.js";

const events = new EventTarget();
let timer;

/** The events are "status", "pictures" (the library has changed) and "scope". */
export const on = (name, listener) => events.addEventListener(name, listener);
const announce = (name) => events.dispatchEvent(new Event(name));

export let status = null;
export const scope = { commercial: false, modifiable: false, min_size: 0, online: [] };

export const hasPictures = () => status.pictures > 0 || scope.online.length > 0;
export const isIndexing = () => status.job?.state === "running";

/** For pictures that were chosen before the filters were. */
export const passesFilters = ({ licence, width, height }) =>
  (licence.commercial || !scope.commercial) &&
  (licence.modifiable || !scope.modifiable) &&
  Math.min(width, height) >= scope.min_size;

export async function start() {
  await askStatus();
  const ready = status.services.filter((service) => service.ready);
  // Rights are a lasting choice. Leave to go online ends with the tab.
  const named = JSON.parse(sessionStorage.getItem("online"));
  const online = ready.filter((each) => (named ? named.includes(each.name) : each.on));
  Object.assign(scope, JSON.parse(localStorage.getItem("filters")));
  scope.online = online.map((each) => each.name);
  addEventListener("focus", () => askStatus().catch(() => {}));
}

export function changeScope(change) {
  const { online, ...filters } = Object.assign(scope, change);
  if (change.online) sessionStorage.setItem("online", JSON.stringify(online));
  localStorage.setItem("filters", JSON.stringify(filters));
  announce("scope");
}

/** Every request that changes the library answers with the status too. */
export async function askStatus(method = "GET", path = "status", body = undefined) {
  const before = status;
  status = await call(method, path, body);
  if (isIndexing()) askSoon(500);
  if (JSON.stringify(before) === JSON.stringify(status)) return;
  announce("status");
  const progress = (each) => [each.pictures, each.job?.number, each.job?.state].join();
  if (before && progress(before) !== progress(status)) announce("pictures");
}

function askSoon(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => askStatus().catch(() => askSoon(5000)), delay);
}
