// The document, with its pictures in place and the appeal of each paragraph in the margin.

import { DRAGGED, addPicture, figure } from "./figure.js";
import { iconButton, percent } from "./parts.js";
import { h, patch } from "./view.js";

export function reader(draft, html) {
  const { placements, appeal } = draft.view.plan;
  const byPlace = Map.groupBy(placements, (each) => each.paragraph);

  function fillPlaces(article) {
    for (const place of article.querySelectorAll("[data-place]")) {
      const number = Number(place.dataset.place);
      const figures = (byPlace.get(number) ?? []).map((each) => figure(draft, each));
      patch(place, gap(draft, number, appeal[number - 1]), figures);
      if (appeal[number - 1] === undefined || place.previousElementSibling?.dataset.place) continue;
      place.previousElementSibling?.classList.add("weighed");
      place.previousElementSibling?.style.setProperty("--appeal", appeal[number - 1]);
    }
  }

  function markSentence({ target, currentTarget }) {
    const id = target.closest("[data-picture]")?.dataset.picture;
    highlight(currentTarget, placements.find((each) => each.picture.id === id)?.sentence);
  }

  return h("article", {
    dir: "auto",
    html,
    afterdraw: fillPlaces,
    onclick: followLink,
    onpointerover: markSentence,
    onfocusin: markSentence,
    ondragover: (event) => aim(event) && event.preventDefault(),
    ondragleave: () => aim(),
    ondrop: (event) => {
      const [place, picture] = [aim(event), event.dataTransfer.getData(DRAGGED)];
      aim();
      if (!place) return;
      event.preventDefault();
      return draft.edit({ do: "move", picture, paragraph: Number(place.dataset.place) });
    },
  });
}

function gap(draft, number, appeal) {
  const label = number ? `Add a picture after paragraph ${number}` : "Add a lead picture";
  const title = appeal ? `${label}. Its call for a picture: ${percent(appeal)}` : label;
  const attributes = { title, "data-key": `add:${number}` };
  return h(
    "div.gap",
    iconButton("add", label, () => addPicture(draft, number), attributes),
  );
}

/** Marks and gives the place at which a dragged picture would land. */
function aim(event) {
  document.querySelector("[data-place].target")?.classList.remove("target");
  if (!event?.dataTransfer.types.includes(DRAGGED)) return null;
  const near = event.target.closest?.("[data-place], :has(+ [data-place])");
  const place = near?.matches("[data-place]") ? near : near?.nextElementSibling;
  place?.classList.add("target");
  return place;
}

/** The document's links must not take the user away from their work. */
function followLink(event) {
  const link = event.target.closest("a[href]:not([target])");
  if (!link) return;
  event.preventDefault();
  const href = link.getAttribute("href");
  if (href.startsWith("#")) document.getElementById(href.slice(1))?.scrollIntoView();
  else if (/^(https?|mailto|tel):/i.test(href)) open(href, "_blank", "noreferrer");
}

let highlighted;

/** Marks a sentence where it stands in the text, whatever markup and line breaks run through it. */
function highlight(article, sentence) {
  if (sentence === highlighted || !CSS.highlights) return;
  highlighted = sentence;
  CSS.highlights.clear();
  const wanted = sentence?.replace(/\s/g, "");
  const holds = (element) => element.textContent.replace(/\s/g, "").includes(wanted);
  const paragraph = wanted && [...article.querySelectorAll(".weighed")].find(holds);
  if (!paragraph) return;
  const letters = [];
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const { index } of node.data.matchAll(/\S/g)) letters.push([node, index]);
  }
  const start = letters
    .map(([node, index]) => node.data[index])
    .join("")
    .indexOf(wanted);
  const [last, offset] = letters[start + wanted.length - 1];
  const range = new Range();
  range.setStart(...letters[start]);
  range.setEnd(last, offset + 1);
  CSS.highlights.set("answered", new Highlight(range));
}
