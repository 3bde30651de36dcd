// One word's collage: its senses, its tiles, and the topic behind each tile.

import { toast } from "./dialogs.js";
import { button, count, field, form, notes, once } from "./parts.js";
import { pick } from "./picker.js";
import { credit, describe, image, tileImage, troubleMark } from "./pictures.js";
import { online } from "./scope.js";
import { focusOn, h } from "./view.js";

const SENSES = 6;

/** `correct` is given a near word that the user has chosen. */
export function collageView(work, entry, { correct, brief = false }) {
  const { word, definition, tiles, suggestions, notes: said, notices } = entry.collage;
  const near = suggestions.map((each) =>
    button(
      ".chip",
      once(() => correct(each)),
      each,
    ),
  );
  const nothing = h(
    "div.empty",
    h("p", `No picture of “${word}” was found.`),
    h("div.row", near),
    button(".link", () => addTile(work, entry), "Choose one yourself"),
  );
  const credits = h(
    "ol",
    tiles.map((tile) => h("li", credit(tile.picture))),
  );
  return h(
    "div.collage",
    { key: entry.key },
    h("div.headword", h("h2", word), definition && h("p.definition", definition)),
    senses(work, entry),
    tiles.length ? mosaic(work, entry, brief) : nothing,
    !(brief && tiles.length) && notes(said, brief ? [] : notices),
    tiles.length > 0 && h("details.credits", h("summary", "Credits"), credits),
  );
}

function senses(work, { key, collage: { sense, other_senses: others } }) {
  const offered = others.filter((each) => each.number && each.pictures).slice(0, SENSES);
  const rest = others.filter((each) => each.number && !offered.includes(each));
  if (!offered.length && !rest.length) return null;
  const choose = (number) =>
    work.slowEdit({ do: "sense", entry: key, sense: number, online: online() });
  const chip = (each) => {
    const attributes = {
      key: each.number,
      title: each.definition,
      "aria-pressed": String(each === sense),
      onclick: () => each === sense || choose(each.number),
    };
    const amount =
      each.pictures > 0 &&
      h("span.hint", { title: count(each.pictures, "picture") }, `${each.pictures}`);
    return h("button.chip", attributes, each.label || each.definition, amount);
  };
  const more = h(
    "select.chip",
    {
      "aria-label": "Senses without pictures",
      value: "",
      onchange: ({ target }) => choose(Number(target.value)),
    },
    h("option", { value: "", hidden: true }, count(rest.length, "more sense")),
    rest.map((each) => h("option", { value: each.number }, each.definition.slice(0, 90))),
  );
  const chips = [sense, ...offered].filter(Boolean).sort((a, b) => a.number - b.number);
  const named = { role: "group", "aria-label": "Senses" };
  return h("div.row.senses", named, chips.map(chip), rest.length > 0 && more);
}

function mosaic(work, entry, brief) {
  const { width, height, boxes } = entry.layout;
  const scale = (Math.min(brief ? 400 : 1000, innerWidth) * Math.min(devicePixelRatio, 2)) / width;
  const share = (part, whole) => `${(100 * part) / whole}%`;
  const buttons = entry.collage.tiles.map((tile, index) => {
    const [{ picture, keywords }, box] = [tile, boxes[index]];
    const [first, ...more] = keywords;
    const attributes = {
      style: {
        left: share(box.x, width),
        top: share(box.y, height),
        width: share(box.width, width),
        height: share(box.height, height),
      },
      onclick: once(() => openTopic(work, entry, tile)),
      "data-key": `${entry.key}:${index}`,
      "data-picture": picture.id,
      "data-trouble": picture.trouble || null,
    };
    return h(
      "button.tile",
      attributes,
      tileImage(picture, box, index, scale),
      troubleMark(picture),
      first &&
        h(
          "span.keywords",
          first,
          more.map((each) => h("span", ` · ${each}`)),
        ),
    );
  });
  return h("div.mosaic", { style: { "--shape": width / height } }, buttons);
}

const usedIn = (work, key) => () =>
  work.view.entries.find((each) => each.key === key)?.collage.tiles.map((t) => t.picture.id) ?? [];

function addTile(work, { key, collage }) {
  pick({
    title: collage.word,
    work,
    about: { entry: key },
    used: usedIn(work, key),
    choose: ({ picture }) =>
      work.edit({ do: "add", entry: key, picture: picture.id }).then(() => focusOn(`${key}:0`)),
  });
}

function openTopic(work, { key, collage }, { picture, keywords }) {
  const about = { entry: key, picture: picture.id };

  function above(close) {
    const remove = async () => {
      close();
      const { revision } = await work.edit({ do: "remove", ...about });
      focusOn(`${key}:0`);
      toast("Picture removed.", "Undo", () => work.edit({ do: "undo", revision }));
    };
    const relabel = ({ label }) => work.edit({ do: "relabel", ...about, label }).then(close);
    const label = h("input", { name: "label", maxlength: 200, value: keywords[0] ?? "" });
    return h(
      "div.current",
      h("span.frame", image(picture)),
      h(
        "div.stack",
        h("div", h("p", describe(picture)), credit(picture), troubleMark(picture)),
        form(
          "row",
          relabel,
          field("Label", label),
          h("button", "Rename"),
          button("", remove, "Remove this picture"),
        ),
      ),
    );
  }

  pick({
    title: keywords.join(" · ") || collage.word,
    above,
    heading: "Swap it for another",
    work,
    about,
    used: usedIn(work, key),
    choose: (hit) => work.edit({ do: "swap", ...about, to: hit.picture.id }),
  });
}
