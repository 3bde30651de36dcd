// The Explain screen: one word, or a list.

import { collageView } from "./collage.js";
import { explainer } from "./explaining.js";
import { button, empty, field, form, iconButton, waiting } from "./parts.js";
import { hasPictures } from "./scope.js";
import { overview } from "./server.js";
import { h } from "./view.js";
import { wordList } from "./wordlist.js";
import { itemsOf, newId, workAt } from "./work.js";

const TABS = { word: "One word", list: "A list" };
const METHODS = { auto: "Meaning", paper: "The paper’s", tags: "Tags" };
const FORMATS = { html: "Page", png: "PNG", jpg: "JPEG", pdf: "Card", apkg: "Anki card" };
const EXAMPLES = ["umbrella", "run", "fruit", "happy", "bicycle"];
const RECENT = 12;
const unbegun = { word: newId(), list: newId() };

const tab = () => (sessionStorage.getItem("explaining") === TABS.list ? "list" : "word");
const wordsAt = (id) => workAt(`work/words/${id}`);
const choose = (kind, id) => (sessionStorage.setItem(kind, id), wordsAt(id));

/** This tab's own, or else the latest. */
export function shownWords(kind = tab()) {
  const own = sessionStorage.getItem(kind);
  if (own && !overview.items.find((item) => item.id === own)?.discarded) return wordsAt(own);
  const latest = itemsOf(kind).find((item) => item.here);
  if (overview.items.some((item) => item.id === unbegun[kind])) unbegun[kind] = newId();
  return latest ? choose(kind, latest.id) : wordsAt(unbegun[kind]);
}

export function explainScreen() {
  const tabs = Object.entries(TABS).map(([kind, label]) => {
    const onclick = () => sessionStorage.setItem("explaining", label);
    return h("button", { onclick, "aria-pressed": String(kind === tab()) }, label);
  });
  const builtIn = h(
    "p.hint",
    "These are the built-in pictograms. For photographs, ",
    h("a", { href: "#library" }, "add a folder or an online source"),
    ".",
  );
  const work = shownWords();
  work.read();
  return [
    h(
      "div.title",
      h("h1", "Explain"),
      h("div.tabs", { role: "group", "aria-label": "What to explain" }, tabs),
    ),
    h(
      "div.stack",
      { key: tab() },
      tab() === "word" ? oneWord(work) : wordList(work, (id) => choose("list", id)),
      !hasPictures() && builtIn,
    ),
  ];
}

/** Each word is a piece of work of its own, so coming back to it brings its swaps back. */
function explainWord(typed, options = {}) {
  const word = typed.trim();
  const isSame = (item) => item?.here && item.name.toLowerCase() === word.toLowerCase();
  const shown = shownWords("word").view;
  const known = isSame(shown) ? shown : itemsOf("word").find(isSame);
  const asked = { n: shown?.revision ? shown.n : 10, ...(known && { n: null }), ...options };
  return explainer(choose("word", known?.id ?? newId())).run({ word, renew: true, ...asked });
}

function oneWord(work) {
  const { view } = work;
  const running = explainer(work);
  const { word, n, method } = {
    ...(view?.revision ? { ...view, word: view.text } : { word: "", n: 10, method: "auto" }),
    ...Object.fromEntries(Object.entries(running.asked).filter(([, value]) => value)),
  };
  const submit = (typed) => {
    const options = { n: Number(typed.n), method: typed.method };
    const isOther = typed.word.trim() !== word && options.n === n && options.method === method;
    const isKnown = itemsOf("word").some((item) => item.name === typed.word.trim());
    return explainWord(typed.word, isOther && isKnown ? {} : options);
  };
  const again = ({ target }) => target.form.word.value && target.form.requestSubmit();
  const box = { name: "word", required: true, maxlength: 200, autocapitalize: "none", value: word };
  const amount = { name: "n", type: "number", min: 1, max: 60, required: true, value: n };
  const methods = Object.entries(METHODS).map(([value, label]) =>
    h("option", { value, selected: value === method }, label),
  );
  const ask = form(
    "row.ask",
    submit,
    h("input.word", { ...box, "aria-label": "Word", placeholder: "A word or a phrase" }),
    field("Pictures", h("input", { ...amount, onchange: again })),
    field("Method", h("select", { key: view?.id, name: "method", onchange: again }, methods)),
    h("button.primary", "Explain"),
  );
  return [ask, running.report(), result(work), recentWords(work)];
}

function result(work) {
  const [entry] = work.view?.entries ?? [];
  const running = explainer(work);
  if (!entry && running.isBusy) return h("div.results", waiting("Looking…"));
  const chips = EXAMPLES.map((word) => button(".chip", () => explainWord(word), word));
  const advice = "Type a word. Limner shows its meaning from several sides.";
  if (!entry) return [empty("What does it look like?", advice), h("div.row.more", chips)];
  const savers = Object.entries(FORMATS).map(([format, label]) => running.saver(label, { format }));
  const discard = iconButton("remove", "Discard this word", () => work.discard(work.view.text));
  return h(
    "div.results",
    { "aria-busy": String(running.isBusy || work.isSaving) },
    collageView(work, entry, { correct: explainWord }),
    h(
      "div.row.exports",
      h("span.hint", entry.collage.tiles.length > 0 && "Open a tile to swap or rename it."),
      work.historyButtons(),
      discard,
      entry.collage.tiles.length > 0 && savers,
    ),
  );
}

function recentWords(work) {
  const others = itemsOf("word").filter((item) => item.id !== work.view?.id && item.pictures);
  const chip = ({ id, name }) =>
    h("button.chip", { key: id, onclick: () => choose("word", id) }, name);
  const chips = others.slice(0, RECENT).map(chip);
  return chips.length > 0 && h("div.row", h("span.hint", "Earlier:"), chips);
}
