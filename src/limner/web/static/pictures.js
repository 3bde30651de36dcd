// Showing a picture, its credit and its rights.

import { h } from "./dom.js";

const SERVICES = { openverse: "Openverse", commons: "Commons", flickr: "Flickr" };

export const describe = (picture) =>
  picture.caption || picture.tags.slice(0, 4).join(", ") || picture.name || "Untitled picture";

export function image(picture, size = "small", alt = "") {
  const element = h("img", {
    loading: "lazy",
    alt,
    // Known beforehand, so that the text does not jump when the picture arrives.
    width: picture.width || null,
    height: picture.height || null,
    src: `/api/pictures/${picture.id}?size=${size}`,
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
  const text = [licence.name || "Rights unknown", SERVICES[service]].filter(Boolean).join(" · ");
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
