// A dialog for choosing a picture: from those offered, or by searching.

import { post } from "./api.js";
import { dialog, empty, form, h, loadInto, notes } from "./dom.js";
import { asHits, grid } from "./pictures.js";
import { scope } from "./standing.js";

export function searchForm(label, search) {
  const input = h("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    maxlength: 500,
  });
  input.oninput = () => input.value || search("");
  const box = form(
    "search",
    () => search(input.value.trim()),
    input,
    h("button.primary", "Search"),
  );
  box.role = "search";
  return box;
}

export function searchResults({ hits, notes: said = [], notices = [] }, choose, barred) {
  const nothing = empty("No picture matches", "Try fewer or plainer words, or loosen the filters.");
  return [hits.length ? grid(hits, choose, barred) : nothing, notes([...said, ...notices])];
}

/** `offer` gives the hits to start with, under `heading`; if it has none, the library's first. */
export function pick({ title, above, heading, offer, used, choose }) {
  const results = h("div.results");
  const barred = (picture) => (used.includes(picture.id) ? "In use" : "");
  const chosen = (hit) => {
    box.close();
    choose(hit);
  };

  async function offered() {
    const hits = await offer();
    if (hits.some((hit) => !barred(hit.picture))) return { hits, heading };
    const page = await post("browse", { scope });
    return { hits: asHits(page.pictures), heading: "Nothing else is close. From the library:" };
  }

  function showOffered({ hits, heading }) {
    if (!hits.length) return empty("Search for a picture", "Say what it should show.");
    return [h("h3.label", heading), grid(hits, chosen, barred)];
  }

  function search(text) {
    if (!text) return loadInto(results, "Looking…", offered, showOffered);
    const load = () => post("search", { text, n: 36, scope });
    return loadInto(results, "Searching…", load, (found) => searchResults(found, chosen, barred));
  }

  const box = dialog("wide", title, above, searchForm("Search for a picture", search), results);
  // On a phone the keyboard would cover what is offered.
  if (matchMedia("(hover: hover)").matches) box.querySelector("input").focus();
  search("");
  return box;
}
