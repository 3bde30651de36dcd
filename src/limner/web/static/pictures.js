// Showing a picture, its credit, its rights, and what is wrong with it.

import { key } from "./api.js";
import { ask } from "./dialogs.js";
import { listed, once } from "./parts.js";
import { hasFixedFilters } from "./scope.js";
import { invalidate, overview, status } from "./server.js";
import { h } from "./view.js";

export const TROUBLES = { gone: "No longer in the library", barred: "Ruled out by the filters" };
const unreadable = new Map(); // An address to the state of the library in which it failed.

export const describe = (picture) =>
  picture.caption || picture.tags.slice(0, 4).join(", ") || picture.name || "Untitled picture";

export const image = (picture, size = "small", alt = "") =>
  imageAt(`${picture.id}?size=${size}`, picture, picture, alt);

export function tileImage(picture, box, rank, scale) {
  const side = (length) => Math.min(Math.ceil(length * scale), 2400) || 1;
  const size = { width: side(box.width), height: side(box.height) };
  const query = new URLSearchParams({ ...size, rank });
  return imageAt(`${picture.id}/tile?${query}`, picture, size, describe(picture));
}

function imageAt(path, picture, { width, height }, alt) {
  if (picture.trouble === "gone") return h("span.lost", picture.name || describe(picture));
  if (unreadable.get(path) === overview.stamp) return h("span.lost", "This picture cannot be read");
  return h("img", {
    key: picture.id, // Or the old picture would stay in sight until the new one has arrived.
    loading: "lazy",
    alt,
    // Known beforehand, so that the text does not jump when the picture arrives.
    width: width || null,
    height: height || null,
    src: `/api/pictures/${path}&key=${key}`,
    onload: ({ target }) => target.classList.add("loaded"),
    onerror: () => (unreadable.set(path, overview.stamp), picture.service || invalidate()),
  });
}

addEventListener("focus", () => unreadable.clear());

export const outward = (href, text) => h("a", { href, target: "_blank", rel: "noreferrer" }, text);

export function credit(picture) {
  const spans = picture.credit.map(({ text, url }) => (url ? outward(url, text) : text));
  return h("span.credit", spans.length ? spans : "Rights unknown");
}

function rights({ licence, service, restrictions }) {
  if (restrictions) return h("span.rights.unknown", { title: restrictions }, restrictions);
  const label = status.services.find(({ name }) => name === service)?.label;
  const text = [licence.name || "Rights unknown", label].filter(Boolean).join(" · ");
  return h(licence.name ? "span.rights" : "span.rights.unknown", text);
}

export const troubleMark = ({ trouble }) => trouble && h("span.trouble", TROUBLES[trouble]);

/** Thumbnails as buttons. `barred` gives a reason why a picture cannot be chosen, or nothing. */
export function grid(hits, choose, barred = () => "") {
  const cards = hits.map((hit) => {
    const [{ picture }, reason] = [hit, barred(hit.picture)];
    const attributes = {
      onclick: once(() => choose(hit)),
      disabled: Boolean(reason),
      title: describe(picture),
      "data-key": `thumb:${picture.id}`,
    };
    const thumb = h(
      "button.thumb",
      attributes,
      h("span.frame", image(picture)),
      h("span.words", describe(picture)),
      reason ? h("span.rights", reason) : rights(picture),
    );
    return h("li", { key: picture.id }, thumb);
  });
  return h("ul.grid", cards);
}

export const asHits = (pictures) => pictures.map((picture) => ({ picture }));

/** A sentence for each kind of trouble that these pictures have, which names them. */
export function troubleLines(pictures) {
  const distinct = new Map(pictures.map((each) => [each.id, each])).values();
  const groups = Map.groupBy(distinct, (each) => each.trouble);
  const line = (trouble) =>
    `${TROUBLES[trouble]}: ${listed(groups.get(trouble).map((p) => p.name || describe(p)))}.`;
  return Object.keys(TROUBLES)
    .filter((trouble) => groups.has(trouble))
    .map(line);
}

/** What a download is to do with troubled pictures; null if the user would rather mend them. */
export async function askAboutTroubles(pictures) {
  const lines = troubleLines(pictures).map((line) => h("p", line));
  if (!lines.length) return "refuse";
  const mayKeep = pictures.some((each) => each.trouble === "barred") && !hasFixedFilters();
  const choices = {
    "leave-out": "Download without them",
    ...(mayKeep && { keep: "Ignore the filters this once" }),
    "": "Go back",
  };
  return (await ask("Some pictures cannot be used", lines, choices)) || null;
}
