// A pasted list of words, made into a picture dictionary or a deck.

import { download, post } from "./api.js";
import { collageView, edited } from "./collage.js";
import { busyButton, count, failure, field, fill, form, h, icon, notes, toast } from "./dom.js";
import { scope } from "./standing.js";
import { keep, recall } from "./store.js";

const TILES = 5;
const SAVE_EVERY = 10; // Words. The whole list is written each time.

export async function wordList() {
  // `listed` are the words asked for; `collages` those done so far.
  const work = { text: "", title: "", listed: [], collages: [], ...(await recall("wordlist")) };
  const save = () => keep("wordlist", work);
  const bound = (tag, name, attributes) =>
    h(tag, {
      ...attributes,
      value: work[name],
      oninput: (e) => ((work[name] = e.target.value), save()),
    });
  const text = bound("textarea", "text", {
    required: true,
    rows: 5,
    placeholder: "owl\ncrane (bird)\nharbour: a sheltered place for ships",
  });
  const title = bound("input", "title", { placeholder: "Picture dictionary", maxlength: 200 });
  const [report, entries] = [h("div.stack"), h("div.entries")];
  let turn = null;
  let done = new Map();

  async function explain({ word, hint, definition }) {
    const collage = await post("collages", { word, sense: hint || null, n: TILES, scope });
    return { ...collage, definition: definition || collage.definition };
  }

  function entry(index) {
    const replace = (collage) => {
      if (!view.isConnected) return; // The list has been made anew.
      work.collages[index] = collage;
      save();
      view.replaceWith(entry(index));
      if (!turn) drawReport();
    };
    const again = (word, sense) =>
      explain({ ...(sense && work.listed[index]), word, hint: sense }).then(replace, (e) => toast(e.message));
    const view = collageView(work.collages[index], {
      key: `entry${index}`,
      replace,
      explain: again,
      brief: true,
    });
    return view;
  }

  async function begin() {
    const listed = await post("wordlists", { text: text.value }).catch(
      (e) => void fill(report, failure(e)),
    );
    if (!listed) return;
    // A word that stays in the list keeps its edits, unless the pictures on offer have changed.
    const terms = JSON.stringify(scope);
    const kept = work.terms === terms ? work.collages : [];
    done = new Map(kept.map((collage, index) => [JSON.stringify(work.listed[index]), collage]));
    Object.assign(work, { listed, terms, collages: [] });
    fill(entries);
    await carryOn();
  }

  async function carryOn() {
    const mine = (turn = Symbol());
    const { listed, collages } = work;
    const [bar, label] = [
      h("progress", { "aria-label": "Words explained", max: listed.length }),
      h("span"),
    ];
    const stop = h("button.link", { onclick: () => finish() }, "Stop");
    fill(report, h("div.job", bar, h("p", label, stop)));
    while (collages.length < listed.length) {
      bar.value = collages.length;
      fill(label, `Explaining “${listed[collages.length].word}”…`);
      const before = done.get(JSON.stringify(listed[collages.length]));
      const result = before?.tiles.length
        ? before
        : await explain(listed[collages.length]).catch((error) => error);
      if (turn !== mine) return;
      if (result instanceof Error) return finish(result);
      entries.append(entry(collages.push(result) - 1));
      if (collages.length % SAVE_EVERY === 1) save();
    }
    finish();
  }

  function finish(error) {
    turn = null;
    save();
    drawReport(error);
  }

  function drawReport(error) {
    const { listed, collages } = work;
    const found = collages.filter((each) => each.tiles.length).length;
    const left = listed.length - collages.length;
    const saver = (label, format) => {
      const body = () => ({
        collages: collages.map((each) => edited(each, 0)),
        title: work.title,
        format,
      });
      return busyButton(
        "button",
        () => download("dictionaries/download", body()),
        icon("download"),
        label,
      );
    };
    const missing = collages.length - found;
    const row = h(
      "div.row.exports",
      h(
        "span.hint",
        { role: "status" },
        count(collages.length, "word") + (missing ? `, ${missing} without pictures` : ""),
      ),
      left > 0 && !error && h("button", { onclick: carryOn }, `Explain the other ${left}`),
      found > 0 && [saver("Dictionary", "html"), saver("Anki deck", "apkg")],
    );
    const notices = [...new Set(collages.flatMap((each) => each.notices))];
    fill(report, error && failure(error, carryOn), listed.length > 0 && row, notes(notices));
  }

  fill(
    entries,
    work.collages.map((_, index) => entry(index)),
  );
  drawReport();
  const ask = form(
    "stack.list",
    begin,
    field(
      "Words, one on a line. A hint goes in brackets, your own definition after a colon.",
      text,
    ),
    h("div.row", field("Title", title), h("button.primary", "Explain them")),
  );
  return h("div.stack", ask, report, entries);
}
