// One word's collage: its senses, its tiles, and the topic behind each tile.

import { post } from "./api.js";
import { count, focusOn, h, notes, toast } from "./dom.js";
import { pick } from "./picker.js";
import { asHits, credit, describe, image, tileImage } from "./pictures.js";

const SENSES = 6;

/** As the server takes it back, with ids for pictures. */
export function edited({ word, definition, hint, sense, tiles }, mostOthers = 200) {
  return {
    word,
    definition,
    hint,
    sense: sense && { number: sense.number, label: sense.label, definition: sense.definition },
    tiles: tiles.map(({ picture, keywords, others }) => ({
      picture: picture.id,
      keywords,
      others: others.slice(0, mostOthers).map((other) => other.id),
    })),
  };
}

/** `replace` is given the collage after a swap; `explain` is asked for another word or sense. */
export function collageView(collage, { key, replace, explain, brief = false }) {
  const { word, definition, tiles } = collage;
  const head = h("div.headword", h("h2", word), definition && h("p.definition", definition));
  const said = collage.notes.filter((note) => !note.startsWith("Sense ")); // The buttons say that.
  const near = collage.suggestions.map((each) =>
    h("button.chip", { onclick: () => explain(each) }, each),
  );
  if (!tiles.length) {
    const nothing = h(
      "div.empty",
      h("p", `No picture of “${word}” was found.`),
      h("div.row", near),
    );
    return h("div.collage", head, senses(collage, key, explain), nothing);
  }
  const credits = h(
    "ol",
    tiles.map((tile) => h("li", credit(tile.picture))),
  );
  return h(
    "div.collage",
    head,
    senses(collage, key, explain),
    mosaic(collage, key, brief, (index) => openTopic(collage, index, key, replace)),
    !brief && notes([...said, ...collage.notices]),
    h("details.credits", h("summary", "Credits"), credits),
  );
}

function senses({ word, sense, other_senses: others }, key, explain) {
  const offered = others.filter((each) => each.number && each.pictures).slice(0, SENSES);
  const rest = others.filter((each) => each.number && !offered.includes(each));
  if (!offered.length && !rest.length) return null;
  const chip = (each) => {
    const attributes = {
      title: each.definition,
      "aria-pressed": String(each === sense),
      "data-key": `${key}:sense:${each.number}`,
      onclick: () => each === sense || explain(word, each.number),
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
      onchange: (e) => explain(word, Number(e.target.value)),
    },
    h("option", { hidden: true }, `${count(rest.length, "more sense")}`),
    rest.map((each) => h("option", { value: each.number }, each.definition.slice(0, 90))),
  );
  const chips = [sense, ...offered]
    .filter(Boolean)
    .sort((a, b) => a.number - b.number)
    .map(chip);
  return h(
    "div.row.senses",
    { role: "group", "aria-label": "Senses" },
    chips,
    rest.length > 0 && more,
  );
}

function mosaic({ tiles, layout: { width, height, boxes } }, key, brief, open) {
  const scale = (Math.min(brief ? 400 : 1000, innerWidth) * Math.min(devicePixelRatio, 2)) / width;
  const buttons = tiles.map(({ picture, keywords }, index) => {
    const box = boxes[index];
    const shares = {
      left: box.x / width,
      top: box.y / height,
      width: box.width / width,
      height: box.height / height,
    };
    const style = Object.fromEntries(
      Object.entries(shares).map(([side, n]) => [side, `${100 * n}%`]),
    );
    return h(
      "button.tile",
      {
        style,
        onclick: () => open(index),
        "data-key": `${key}:${index}`,
        "data-picture": picture.id,
      },
      tileImage(picture, box, index, scale),
      keywords.length > 0 &&
        h(
          "span.keywords",
          keywords[0],
          keywords.slice(1).map((each) => h("span", ` · ${each}`)),
        ),
    );
  });
  return h("div.mosaic", { style: { "--shape": width / height } }, buttons);
}

function openTopic(collage, index, key, replace) {
  const { picture, keywords, others } = collage.tiles[index];
  const swap = async (hit) => {
    const body = { collage: edited(collage), tile: index, picture: hit.picture.id };
    replace({ ...collage, ...(await post("collages/swap", body)) });
    focusOn(`${key}:${index}`);
  };
  const remove = async () => {
    const body = { collage: edited(collage), tile: index };
    box.close();
    replace({ ...collage, ...(await post("collages/remove", body)) });
    focusOn(`${key}:0`);
  };
  const remover = { onclick: () => remove().catch((error) => toast(error.message)) };
  const about = h(
    "div",
    h("p", describe(picture)),
    credit(picture),
    collage.tiles.length > 1 && h("p", h("button", remover, "Remove this picture")),
  );
  const box = pick({
    title: keywords.join(" · ") || collage.word,
    above: h("div.current", h("span.frame", image(picture)), about),
    heading: "Swap it for another of this topic",
    offer: async () => asHits(others),
    used: collage.tiles.map((tile) => tile.picture.id),
    choose: (hit) => swap(hit).catch((error) => toast(error.message)),
  });
}
