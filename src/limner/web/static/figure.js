// A placed picture, and the note in the margin beside it.

import { focusOn, h, iconButton, percent, toast } from "./dom.js";
import { pick } from "./picker.js";
import { credit, describe, image } from "./pictures.js";

export const DRAGGED = "application/x-limner-figure";
const FITS = [
  [0.6, "Good match"],
  [0.25, "Possible match"],
  [0, "Weak match"],
];

const usedIn = (draft) => draft.plan.placements.map((each) => each.picture.id);

export function addPicture(draft, paragraph) {
  pick({
    title: paragraph ? `Add a picture after paragraph ${paragraph}` : "Add a lead picture",
    heading: "For this paragraph",
    offer: () => draft.suggestions(paragraph),
    used: usedIn(draft),
    choose: (hit) => focusOn(`${draft.add(paragraph, hit)}:pin`),
  });
}

function findAnother(draft, key) {
  const { paragraph, sentence } = draft.find(key);
  pick({
    title: "Find another picture",
    above: sentence && h("p.quote", sentence),
    heading: "For this paragraph",
    offer: () => draft.suggestions(paragraph),
    used: usedIn(draft),
    choose: (hit) => draft.swap(key, hit),
  });
}

export function figure(draft, placement) {
  const { key, picture } = placement;
  const shown = image(picture, "large", placement.alt || picture.alt || describe(picture));
  const caption = wordsBox(draft, placement, "caption", "Write a caption");
  caption.ariaLabel = "Caption";
  const ondragstart = (event) => {
    event.dataTransfer.clearData();
    event.dataTransfer.setData(DRAGGED, key);
  };
  return h(
    "div.placed",
    { "data-picture": picture.id, "data-figure": key },
    h("figure", h("div", { ondragstart }, shown), h("figcaption", caption, credit(picture))),
    h(
      "div.note",
      { role: "group", "aria-label": `About the picture: ${describe(picture)}` },
      fit(placement),
      placement.sentence && h("p.quote", { title: placement.sentence }, placement.sentence),
      alternatives(draft, placement),
      h(
        "label.field",
        h("span", "Alt text"),
        wordsBox(draft, placement, "alt", "Missing. Say what it shows."),
      ),
      actions(draft, placement),
    ),
  );
}

function wordsBox(draft, placement, name, placeholder) {
  const { key, picture } = placement;
  let gesture;
  return h(`textarea.${name}`, {
    rows: 2,
    maxlength: 5000,
    placeholder,
    "data-key": `${key}:${name}`,
    value: placement[name] ?? picture[name],
    onfocus: () => (gesture = Symbol()),
    oninput: (event) => draft.edit(key, { [name]: event.target.value }, gesture),
  });
}

function fit({ confidence }) {
  if (confidence === null) return h("p.fit", "Your choice");
  const [, label] = FITS.find(([least]) => confidence >= least);
  const title = "Limner’s estimate of the chance that this picture fits its sentence";
  const gauge = h("span.gauge", { style: { "--share": confidence } });
  return h("p.fit", { title }, label, gauge, h("span.share", percent(confidence)));
}

function alternatives(draft, { key, alternatives }) {
  const used = usedIn(draft);
  const free = alternatives.filter((each) => !used.includes(each.picture.id));
  const buttons = free.map((rival, index) => {
    const share = rival.confidence === null ? "" : ` (${percent(rival.confidence)})`;
    const label = `Use instead: ${describe(rival.picture)}${share}`;
    const onclick = () => draft.swap(key, rival);
    const attributes = {
      onclick,
      title: label,
      "aria-label": label,
      "data-key": `${key}:${index}`,
    };
    return h("button.rival", attributes, image(rival.picture));
  });
  const search = () => findAnother(draft, key);
  return h(
    "div.rivals",
    buttons,
    iconButton("search", "Find another picture", search, { "data-key": `${key}:find` }),
  );
}

function actions(draft, { key, pinned }) {
  const button = (name, label, onclick, more) =>
    iconButton(name, label, onclick, { "data-key": `${key}:${name}`, ...more });
  const nudge = (step) => () => {
    draft.nudge(key, step);
    document.activeElement.closest(".placed")?.scrollIntoView({ block: "nearest" });
  };
  const remove = () => {
    const { paragraph } = draft.find(key);
    draft.remove(key);
    focusOn(`add:${paragraph}`, { preventScroll: true });
    const after = draft.plan;
    const onclick = (event) => {
      if (draft.plan === after) draft.undo();
      event.target.parentNode.remove();
    };
    toast("Picture removed.", h("button.link", { onclick }, "Put it back"));
  };
  const pin = () => draft.edit(key, { pinned: !draft.find(key).pinned });
  return h(
    "div.actions",
    button("pin", "Pin", pin, {
      "aria-pressed": String(pinned),
      title: "Pin: keep it in the next proposal",
    }),
    button("up", "Move up", nudge(-1)),
    button("down", "Move down", nudge(1)),
    button("remove", "Remove", remove),
  );
}
