// Showing a picture, its credit and its rights.

import { key } from "./api.js";
import { h } from "./dom.js";
import { status } from "./standing.js";

export const describe = (picture) =>
  picture.caption || picture.tags.slice(0, 4).join(", ") || picture.name || "Untitled picture";

export const image = (picture, size = "small", alt = "") =>
  imageAt(`${picture.id}?size=${size}`, picture, alt);

export function tileImage(picture, box, rank, scale) {
  const side = (length) => Math.min(Math.ceil(length * scale), 2400) || 1;
  const size = { width: side(box.width), height: side(box.height) };
  const query = new URLSearchParams({ ...size, rank });
  return imageAt(`${picture.id}/tile?${query}`, size, describe(picture));
}

function imageAt(path, { width, height }, alt) {
  const element = h("img", {
    loading: "lazy",
    alt,
    // Known beforehand, so that the text does not jump when the picture arrives.
    width: width || null,
    height: height || null,
    src: `/api/pictures/${path}&key=${key}`,
    onload: () => element.classList.add("loaded"),
    onerror: () => element.replaceWith(h("span.lost", "This picture cannot be read")),
  });
  return element;
}

export const outward = (href, text) => h("a", { href, target: "_blank", rel: "noreferrer" }, text);

export function credit(picture) {
  const spans = picture.credit.map(({ text, url }) => (url ? outward(url, text) : text));
  return h("span.credit", spans.length ? spans : "Rights unknown");
}

export function rights({ licence, service }) {
  const label = status.services.find(({ name }) => name === service)?.label;
  const text = [licence.name || "Rights unknown", label].filter(Boolean).join(" · ");
  return h(licence.name ? "span.rights" : "span.rights.unknown", text);
}

/** Thumbnails as buttons. `barred` gives a reason why a picture cannot be chosen, or nothing. */
export const grid = (hits, choose, barred) => h("ul.grid", cards(hits, choose, barred));

export function cards(hits, choose, barred = () => "") {
  return hits.map((hit) => {
    const reason = barred(hit.picture);
    const button = h(
      "button.thumb",
      { onclick: () => choose(hit), disabled: Boolean(reason), title: describe(hit.picture) },
      h("span.frame", image(hit.picture)),
      h("span.words", describe(hit.picture)),
      reason ? h("span.rights", reason) : rights(hit.picture),
    );
    return h("li", button);
  });
}

export const asHits = (pictures) => pictures.map((picture) => ({ picture }));
