// A placed picture, and the note in the margin beside it.

import { toast } from "./dialogs.js";
import { button, iconButton, once, percent } from "./parts.js";
import { pick } from "./picker.js";
import { credit, describe, image, troubleMark } from "./pictures.js";
import { command, status } from "./server.js";
import { focusOn, h } from "./view.js";

export const DRAGGED = "application/x-limner-figure";
const DRAFTED = "Alt text, drafted by a model. Check it.";
const FITS = [
  [0.6, "Good match"],
  [0.25, "Possible match"],
  [0, "Weak match"],
];

const altOf = ({ alt, picture, drafted_alt }) => alt ?? (picture.alt || drafted_alt);
const usedIn = (draft) => () => draft.view.plan.placements.map((each) => each.picture.id);

/** How an edit names a figure, and how the page names its controls. */
const named = ({ picture, isCover = false }) => ({ picture: picture.id, of_cover: isCover });
const control = ({ picture, isCover }, name) => `${isCover ? "cover" : picture.id}:${name}`;

export function addCover(draft) {
  pick({
    title: "Choose a cover",
    heading: "For the opening",
    work: draft,
    about: { paragraph: 0 },
    used: () => [],
    choose: ({ picture }) =>
      draft.edit({ do: "add", ...named({ picture, isCover: true }), paragraph: 0 }),
  });
}

export function addPicture(draft, paragraph, wish = "") {
  pick({
    title: paragraph ? `Add a picture after paragraph ${paragraph}` : "Add a lead picture",
    heading: "For this paragraph",
    work: draft,
    about: { paragraph },
    text: wish,
    used: usedIn(draft),
    choose: async ({ picture, sentence }) => {
      await draft.edit({ do: "add", picture: picture.id, paragraph, sentence, wish });
      focusOn(`${picture.id}:pin`);
    },
  });
}

async function swap(draft, placement, picture) {
  await draft.edit({ do: "swap", ...named(placement), to: picture.id });
  focusOn(control({ ...placement, picture }, "find"));
}

function findAnother(draft, placement) {
  const { paragraph, sentence, picture, isCover, wish } = placement;
  pick({
    title: "Find another picture",
    above: () => sentence && h("p.quote", sentence),
    heading: "For this paragraph",
    work: draft,
    about: { paragraph, replacing: picture.id },
    text: wish,
    used: isCover ? () => [picture.id] : usedIn(draft),
    choose: (hit) => swap(draft, placement, hit.picture),
  });
}

export function figure(draft, placement) {
  const { picture, sentence, cautions, wish, isCover } = placement;
  const shown = image(picture, "large", altOf(placement) || describe(picture));
  const ondragstart = (event) => {
    if (isCover) return event.preventDefault();
    event.dataTransfer.clearData();
    event.dataTransfer.setData(DRAGGED, picture.id);
  };
  const caption = wordsBox(draft, placement, "caption", {
    placeholder: "Write a caption",
    "aria-label": "Caption",
  });
  const alt = wordsBox(draft, placement, "alt", { placeholder: "Missing. Say what it shows." });
  return h(
    "div.placed",
    { key: picture.id, "data-picture": picture.id, "data-trouble": picture.trouble || null },
    h("figure", h("div", { ondragstart }, shown), h("figcaption", caption, credit(picture))),
    h(
      "div.note",
      { role: "group", "aria-label": `About the picture: ${describe(picture)}` },
      troubleMark(picture) || fit(placement),
      origin(picture),
      picture.restrictions && h("p.caution", picture.restrictions),
      placement.caption_is_draft && h("p.hint", "The caption was drafted by a model."),
      cautions.map((caution) => h("p.caution", caution)),
      wish && h("p.hint", "You wished for"),
      (wish || sentence) && h("p.quote", { title: sentence }, wish || sentence),
      alternatives(draft, placement),
      h("label.field", h("span", placement.alt_is_draft ? DRAFTED : "Alt text"), alt),
      keepWords(placement),
      actions(draft, placement),
    ),
  );
}

function wordsBox(draft, placement, field, attributes) {
  const { picture } = placement;
  const edit = { do: "reword", ...named(placement), field };
  const words = field === "alt" ? altOf(placement) : (placement.caption ?? picture.caption);
  return h(`textarea.${field}`, {
    rows: 2,
    maxlength: 5000,
    "data-key": control(placement, field),
    ...draft.typing(edit, words),
    ...attributes,
  });
}

/** Words that were typed here can become the picture's own, for every later document. */
function keepWords({ picture, caption: typed, caption_is_draft, alt }) {
  const caption = caption_is_draft ? null : typed;
  const own = Object.entries({ caption, alt }).filter(
    ([f, words]) => words && words !== picture[f],
  );
  const keep = async () => {
    await reword(picture, Object.fromEntries(own));
    focusOn(`${picture.id}:pin`);
  };
  const mayKeep = own.length > 0 && status.may_refresh && !picture.service && !picture.trouble;
  return mayKeep && button(".link", keep, "Keep these words for next time");
}

/** Changes a picture's words in the library, and offers the way back. */
export async function reword(picture, words) {
  const send = (body) => command("POST", `pictures/${picture.id}/words`, body);
  const { before } = await send(words);
  toast("The library has the new words.", "Undo", () => send(before));
}

/** An editor has to know which file it is, and whether it is of today or from the archive. */
function origin({ name, taken }) {
  const facts = [name, taken && `taken ${taken.slice(0, 10)}`].filter(Boolean);
  return facts.length > 0 && h("p.hint.origin", facts.join(" · "));
}

function fit({ confidence, pinned }) {
  if (pinned && confidence === 1) return h("p.fit", "Your choice");
  const [, label] = FITS.find(([least]) => confidence >= least);
  const title = "Limner’s estimate of the chance that this picture fits its sentence";
  const gauge = h("span.gauge", { style: { "--share": confidence } });
  return h("p.fit", { title }, label, gauge, h("span.share", percent(confidence)));
}

function alternatives(draft, placement) {
  const buttons = placement.alternatives.map(({ picture, confidence, cautions }) => {
    const share = confidence === 1 ? "" : ` (${percent(confidence)})`;
    const label = [`Use instead: ${describe(picture)}${share}`, ...cautions].join(" ");
    const attributes = {
      key: picture.id,
      onclick: once(() => swap(draft, placement, picture)),
      title: label,
      "aria-label": label,
      "data-caution": cautions.length > 0,
    };
    return h("button.rival", attributes, image(picture));
  });
  const key = { "data-key": control(placement, "find") };
  const find = once(() => findAnother(draft, placement));
  return h("div.rivals", buttons, iconButton("search", "Find another picture", find, key));
}

function actions(draft, placement) {
  const { pinned, paragraph, isCover } = placement;
  const picture = placement.picture.id;
  const action = (name, label, onclick, more) =>
    iconButton(name, label, onclick, { "data-key": control(placement, name), ...more });
  const nudge = (name, step) => async () => {
    await draft.edit({ do: "nudge", picture, step });
    const moved = document.querySelector(`article [data-picture="${picture}"]`);
    moved?.scrollIntoView({ block: "nearest" });
    focusOn(`${picture}:${name}`);
  };
  const remove = async () => {
    const { revision } = await draft.edit({ do: "remove", ...named(placement) });
    const back = isCover ? { do: "undo", revision } : { do: "restore", picture };
    focusOn(`add:${paragraph}`);
    toast("Picture removed.", "Put it back", () => draft.edit(back));
  };
  const pin = async () => {
    const { plan } = await draft.edit({ do: "pin", ...named(placement), pinned: !pinned });
    const now = isCover ? plan.cover : plan.placements.find((each) => each.picture.id === picture);
    if (pinned && now?.pinned) toast("It stays pinned, so that your words are kept.");
  };
  return h(
    "div.actions",
    action("pin", "Pin", once(pin), {
      "aria-pressed": String(pinned),
      title: "Pin: keep it in the next proposal",
    }),
    !isCover && action("up", "Move up", nudge("up", -1)),
    !isCover && action("down", "Move down", nudge("down", 1)),
    action("remove", "Remove", once(remove)),
  );
}
