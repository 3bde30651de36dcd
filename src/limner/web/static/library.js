// The Library screen.

import { post } from "./api.js";
import { dialog } from "./dialogs.js";
import { reword } from "./figure.js";
import { jobReport, lookOffer } from "./jobs.js";
import { button, count, empty, field, form, number } from "./parts.js";
import { Search, searchResults } from "./picker.js";
import { asHits, credit, describe, grid, image, outward } from "./pictures.js";
import { filterControls, hasPictures, onlineControls, scope } from "./scope.js";
import { Remote, freshness, status } from "./server.js";
import { sourceList, welcome } from "./sources.js";
import { h, redraw } from "./view.js";

const PAGE = 60;
const ALLOWED = new Map([
  [true, "Allowed"],
  [false, "Not allowed"],
  [null, "Unknown"],
]);
const [search, found] = [new Search(), new Remote()];
const isWide = matchMedia("(width > 52rem)");
let pages = 1;

isWide.onchange = redraw;

async function load() {
  if (search.text)
    return post("search", { text: search.text, n: PAGE, scope: scope(search.services) });
  if (!status.pictures) return { hits: [] };
  const page = (_, n) => post("browse", { start: n * PAGE, n: PAGE, scope: scope([]) });
  const answers = await Promise.all(Array.from({ length: pages }, page));
  return { hits: asHits(answers.flatMap((each) => each.pictures)), total: answers[0].total };
}

function results(answer) {
  const { hits, total } = answer;
  if (search.text) return searchResults(answer, showDetails);
  if (!status.pictures) return empty("Search the online sources", "Say what it should show.");
  if (!total) return empty("No picture passes the filters", "What is unknown counts as not given.");
  const tally = h("span.hint", `${number(hits.length)} of ${count(total, "picture")}`);
  const more = hits.length < total && button("", () => (pages += 1), "Show more");
  return [grid(hits, showDetails), h("div.row.more", tally, more)];
}

export function libraryScreen() {
  const { pictures, unknown_rights: unknown } = status;
  const rights = unknown ? `, ${number(unknown)} with unknown rights` : "";
  const title = h(
    "div.title",
    h("h1", "Library"),
    h("p.hint", count(pictures, "picture") + rights),
  );
  if (!hasPictures() && !status.sources.length) return [title, welcome()];
  const growth = !search.text && Math.min(pictures, PAGE);
  found.read(search.subject, [freshness(), growth, pages, JSON.stringify(scope([]))].join(), load);
  const panel = h(
    "details.panel",
    { open: isWide.matches },
    h("summary", "Folders and filters"),
    h("div.stack", h("h2.label", "Folders"), sourceList(), filterControls(), onlineControls()),
  );
  const browser = h(
    "div.stack",
    jobReport(),
    lookOffer(),
    search.form("Search the pictures"),
    found.shown(search.text ? "Searching…" : "Loading…", results),
  );
  return [title, h("div.library", h("aside", { "aria-label": "Sources" }, panel), browser)];
}

function wordsForm(picture, close) {
  const before = {
    caption: picture.full_caption || picture.caption,
    alt: picture.full_alt || picture.alt,
    tags: picture.tags.join(", "),
  };
  const box = (name) => h("textarea", { name, rows: 3, maxlength: 5000, value: before[name] });
  const save = async (typed) => {
    const words = Object.fromEntries(Object.entries(typed).filter(([f, v]) => v !== before[f]));
    if ("tags" in words) words.tags = words.tags.split(",").filter((tag) => tag.trim());
    if (Object.keys(words).length) await reword(picture, words);
    close();
  };
  const reset = () => reword(picture, { reset: true }).then(close);
  return form(
    "stack",
    save,
    field("Caption", box("caption")),
    field("Alt text", box("alt")),
    field("Tags, with commas between", box("tags")),
    h("div.row", h("button.primary", "Save"), button(".link", reset, "Use the file’s own words")),
  );
}

function showDetails({ picture }) {
  const { licence } = picture;
  const mayEdit = status.may_refresh && !picture.service;
  const words = {
    Caption: picture.full_caption || picture.caption,
    "Alt text": picture.alt !== picture.caption && picture.alt,
    Tags: picture.tags.join(", "),
  };
  const facts = {
    ...(!mayEdit && words),
    Credit: credit(picture),
    Restrictions: picture.restrictions,
    "Commercial use": ALLOWED.get(licence.commercial),
    Changes: ALLOWED.get(licence.modifiable),
    Taken: picture.taken.replace("T", " ").slice(0, 16),
    Size: picture.width > 0 && `${picture.width} × ${picture.height} px`,
    File: picture.name,
    Page: picture.page_url && outward(picture.page_url, "Where it was published"),
  };
  const rows = Object.entries(facts).map(([name, fact]) => fact && [h("dt", name), h("dd", fact)]);
  dialog("wide.fitted", "Picture", (close) =>
    h(
      "div.details",
      h("div.frame", image(picture, "large", picture.alt || describe(picture))),
      h("div.stack", mayEdit && wordsForm(picture, close), h("dl.facts", rows)),
    ),
  );
}
