// The Library screen.

import { post } from "./api.js";
import { busyButton, count, dialog, empty, fill, h, keepingFocus, loadInto } from "./dom.js";
import { searchForm, searchResults } from "./picker.js";
import { asHits, cards, credit, describe, grid, image, outward } from "./pictures.js";
import { filterControls, onlineControls } from "./scope.js";
import { sourceList, welcome } from "./sources.js";
import { hasPictures, isIndexing, on, scope, status } from "./standing.js";

const PAGE = 60;
const ALLOWED = new Map([
  [true, "Allowed"],
  [false, "Not allowed"],
  [null, "Unknown"],
]);

export function libraryScreen(screen) {
  const [results, folders, controls] = [h("div.results"), h("div.stack"), h("div.stack")];
  const summary = h("p.hint");
  const shelves = h(
    "div.shelves",
    h("div", searchForm("Search the pictures", search), results),
    h("aside", { "aria-label": "Sources" }, h("h2.label", "Folders"), folders, controls),
  );
  let query = "";
  let shown = 0;
  let stale = true;

  function search(text) {
    query = text;
    stale = screen.hidden || !hasPictures();
    if (stale) return;
    shown = status.pictures;
    if (!text)
      return loadInto(results, "Loading…", () => post("browse", { n: PAGE, scope }), showPage);
    const load = () => post("search", { text, n: PAGE, scope });
    return loadInto(results, "Searching…", load, (found) => searchResults(found, showDetails));
  }

  function draw() {
    const unknown = status.unknown_rights
      ? `, ${status.unknown_rights.toLocaleString("en")} with unknown rights`
      : "";
    fill(summary, count(status.pictures, "picture") + unknown);
    keepingFocus(() => {
      fill(folders, sourceList());
      fill(controls, filterControls("library"), onlineControls("library"));
      const title = h("div.title", h("h1", "Library"), summary);
      if (!hasPictures()) fill(screen, title, welcome("library"));
      else if (!shelves.isConnected) fill(screen, title, shelves);
    });
  }

  on("status", draw);
  on("scope", () => (draw(), search(query)));
  // While indexing, a full page is left alone, so that it can be read.
  on("pictures", () => (!isIndexing() || (shown < PAGE && !query)) && search(query));
  draw();
  return () => stale && search(query);
}

function showPage({ pictures, total }) {
  if (!status.pictures)
    return empty("Search the online sources", "Say what a picture should show.");
  if (!total) return empty("No picture passes the filters", "Unknown rights count as not given.");
  const list = grid(asHits(pictures), showDetails);
  const tally = h("span.hint");
  const more = busyButton("button", showMore, "Show more");

  function update() {
    fill(tally, `${list.children.length.toLocaleString("en")} of ${count(total, "picture")}`);
    more.hidden = list.children.length >= total;
  }

  async function showMore() {
    const page = await post("browse", { start: list.children.length, n: PAGE, scope });
    const added = cards(asHits(page.pictures), showDetails);
    list.append(...added);
    total = page.total;
    update();
    added[0]?.firstChild.focus();
  }

  update();
  return [list, h("div.row.more", tally, more)];
}

function showDetails({ picture }) {
  const { licence } = picture;
  const facts = {
    Caption: picture.caption,
    "Alt text": picture.alt !== picture.caption && picture.alt,
    Tags: picture.tags.join(", "),
    Credit: credit(picture),
    "Commercial use": ALLOWED.get(licence.commercial),
    Changes: ALLOWED.get(licence.modifiable),
    Size: picture.width > 0 && `${picture.width} × ${picture.height} px`,
    File: picture.name,
    Page: picture.page_url && outward(picture.page_url, "Where it was published"),
  };
  const rows = Object.entries(facts).map(([name, fact]) => fact && [h("dt", name), h("dd", fact)]);
  const large = h("div.frame", image(picture, "large", picture.alt || describe(picture)));
  dialog("wide.fitted", "Picture", h("div.details", large, h("dl.facts", rows)));
}
