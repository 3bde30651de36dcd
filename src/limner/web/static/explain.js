// The Explain screen: one word, or a list.

import { download, post } from "./api.js";
import { collageView, edited } from "./collage.js";
import {
  busyButton, empty, field, fill, focusOn, form, h, icon, keepingFocus, loadInto, select,
} from "./dom.js";
import { welcome } from "./sources.js";
import { hasPictures, on, scope } from "./standing.js";
import { keep, recall } from "./store.js";
import { wordList } from "./wordlist.js";

const METHODS = { auto: "Meaning", paper: "The paper’s", tags: "Tags" };
const FORMATS = { html: "Page", png: "PNG", jpg: "JPEG", apkg: "Anki card" };

export async function explainScreen(screen) {
  const panels = { "One word": await oneWord(), "A list": await wordList() };
  const [tabs, body] = [
    h("div.tabs", { role: "group", "aria-label": "What to explain" }),
    h("div"),
  ];
  let chosen = sessionStorage.getItem("explaining") ?? "One word";

  function draw() {
    const tab = (name) => {
      const onclick = () => (sessionStorage.setItem("explaining", (chosen = name)), draw());
      return h(
        "button",
        { onclick, "aria-pressed": String(name === chosen), "data-key": name },
        name,
      );
    };
    keepingFocus(() => {
      fill(tabs, Object.keys(panels).map(tab));
      tabs.hidden = !hasPictures();
      if (!hasPictures()) fill(body, welcome("explain"));
      else if (!panels[chosen].isConnected) fill(body, panels[chosen]);
    });
  }

  fill(screen, h("div.title", h("h1", "Explain"), tabs), body);
  on("status", draw);
  on("scope", draw);
  draw();
}

async function oneWord() {
  const work = { word: "", n: 10, method: "auto", sense: null, ...(await recall("word")) };
  const word = h("input.word", {
    required: true,
    maxlength: 200,
    "aria-label": "Word",
    placeholder: "A word or a phrase",
    autocapitalize: "none",
    value: work.word,
  });
  const again = () => word.value && ask.requestSubmit();
  const n = h("input", {
    type: "number",
    min: 1,
    max: 60,
    required: true,
    value: work.n,
    onchange: again,
  });
  const method = select(METHODS, work.method, again);
  const result = h("div.results");

  function submit() {
    const keepsSense = word.value === work.word && method.value === "auto";
    explain(word.value, keepsSense ? work.sense : null);
  }

  async function explain(typed, sense = null) {
    word.value = typed;
    const asked = { word: typed, n: n.valueAsNumber || work.n, method: method.value, sense };
    const load = () => post("collages", { ...asked, scope });
    await loadInto(result, `Looking for “${typed}”…`, load, (collage) =>
      view(Object.assign(work, asked, { collage })),
    );
    if (document.activeElement === document.body) focusOn(`word:sense:${sense}`);
  }

  function view({ collage }) {
    keep("word", work);
    const replace = (swapped) => {
      if (work.collage === collage) fill(result, view(Object.assign(work, { collage: swapped })));
    };
    const savers = Object.entries(FORMATS).map(([format, label]) => {
      const save = () => download("collages/download", { collage: edited(collage), format });
      return busyButton("button", save, icon("download"), label);
    });
    const advice = h("span.hint", "Open a tile to see more of its topic, or to swap it.");
    return [
      collageView(collage, { key: "word", replace, explain }),
      collage.tiles.length > 0 && h("div.row.exports", advice, savers),
    ];
  }

  const ask = form(
    "row.ask",
    submit,
    word,
    field("Pictures", n),
    field("Method", method),
    h("button.primary", "Explain"),
  );
  const invitation = empty(
    "What does it look like?",
    "Type a word. Limner shows its meaning from several sides.",
  );
  fill(result, work.collage ? view(work) : invitation);
  return h("div", ask, result);
}
