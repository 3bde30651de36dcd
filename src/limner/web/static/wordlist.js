// A list of words, made into a picture dictionary, cards, a worksheet or a deck.

import { collageView } from "./collage.js";
import { explainer } from "./explaining.js";
import { button, checkbox, count, failure, field, form, iconButton, notes } from "./parts.js";
import { select, waiting } from "./parts.js";
import { online } from "./scope.js";
import { h } from "./view.js";
import { itemsOf, newId } from "./work.js";

const HELP = "Words, one on a line. A hint goes in brackets, your own definition after a colon.";
const EXAMPLE = "owl\ncrane (bird)\nharbour: a sheltered place for ships";
let reverse = false;

const called = ({ title, name }) => title || name || "New list";

/** `choose` shows the list with another id. */
export function wordList(work, choose) {
  const { view } = work;
  if (!view) return failure(work.error, work.reload) || waiting("Opening…");
  const running = explainer(work);
  const box = (tag, field, attributes) =>
    h(tag, { ...attributes, ...work.typing({ do: "type", field }, view[field]) });
  const amount = { name: "n", type: "number", min: 1, max: 12, required: true, value: view.n };
  const ask = form(
    "stack.list",
    ({ n }) => running.run({ n: Number(n), renew: true }),
    field(HELP, box("textarea", "text", { required: true, rows: 5, placeholder: EXAMPLE })),
    h(
      "div.row",
      field("Title", box("input", "title", { placeholder: "Picture dictionary", maxlength: 200 })),
      field("Pictures each", h("input", amount)),
      h("button.primary", "Explain them"),
    ),
  );
  const entries = view.entries.map((entry) => {
    const edit = (word) => ({ do: "correct", entry: entry.key, word, online: online() });
    return collageView(work, entry, { correct: (word) => work.slowEdit(edit(word)), brief: true });
  });
  return [
    chooser(work, choose),
    ask,
    running.report(),
    running.isBusy ? running.progress() : exports(work),
    notes(view.notes, ...view.entries.map((entry) => entry.collage.notices)),
    h("div.entries", { "aria-busy": String(running.isBusy || work.isSaving) }, entries),
  ];
}

function chooser(work, choose) {
  const { view } = work;
  const disabled = view.revision === 0;
  const lists = Object.fromEntries([...itemsOf("list"), view].map((i) => [i.id, called(i)]));
  return h(
    "div.row.lists",
    Object.keys(lists).length > 1 && select(lists, view.id, choose, { "aria-label": "Your lists" }),
    h("button.plain", { onclick: () => choose(newId()), disabled }, "New list"),
    work.historyButtons(),
    iconButton("remove", "Discard this list", () => work.discard(called(view)), { disabled }),
  );
}

function exports(work) {
  const { entries, due, is_listed: isListed } = work.view;
  const running = explainer(work);
  const missing = entries.filter((entry) => !entry.collage.tiles.length).length;
  const tally = count(entries.length, "word") + (missing ? `, ${missing} without pictures` : "");
  const rest = button("", () => running.run({}), `Explain the other ${due.length}`);
  return (
    (entries.length > 0 || due.length > 0) &&
    h(
      "div.row.exports",
      h("span.hint", { role: "status" }, isListed ? tally : "The list has changed."),
      isListed && due.length > 0 && !running.error && rest,
      running.saver("Dictionary", { format: "html" }),
      running.saver("Cards", { format: "pdf" }),
      running.saver("Worksheet", { format: "pdf", worksheet: true }),
      running.saver("Anki deck", { format: "apkg", reverse }),
      checkbox("Deck asks both ways", reverse, (on) => (reverse = on)),
    )
  );
}
