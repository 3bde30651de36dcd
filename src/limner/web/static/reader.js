// The document, with its pictures in place and the appeal of each paragraph in the margin.

import { fill, h, iconButton, keepingFocus, percent } from "./dom.js";
import { DRAGGED, addPicture, figure } from "./figure.js";

export function reader(draft) {
  const article = h("article", { dir: "auto", onclick: followLink });
  // The one place where a string becomes markup. The server has sanitised it.
  article.innerHTML = draft.document.html;
  const places = [...article.querySelectorAll("[data-place]")].map((each) => place(draft, each));
  const drawn = new Map(); // A figure's key to its element, and what that was drawn from.

  function figureFor(placement, used) {
    const before = drawn.get(placement.key);
    const isTyping =
      document.activeElement?.matches("textarea") &&
      before?.element.contains(document.activeElement) &&
      document.activeElement.value === placement[document.activeElement.className];
    if (isTyping) {
      before.element.querySelector("[aria-pressed]").ariaPressed = String(placement.pinned);
    }
    const stands = isTyping || (before?.placement === placement && before.used === used);
    const element = stands ? before.element : figure(draft, placement);
    drawn.set(placement.key, { element, placement, used });
    return element;
  }

  function draw() {
    const { placements, appeal } = draft.plan;
    const used = placements
      .map((each) => each.picture.id)
      .sort()
      .join();
    const byPlace = Map.groupBy(placements, (each) => each.paragraph);
    for (const key of drawn.keys()) if (!draft.find(key)) drawn.delete(key);
    keepingFocus(() => {
      for (const { number, figures, showAppeal } of places) {
        const wanted = (byPlace.get(number) ?? []).map((each) => figureFor(each, used));
        const present = [...figures.children];
        const same = wanted.length === present.length && wanted.every((e, n) => e === present[n]);
        if (!same) fill(figures, wanted);
        showAppeal(appeal[number - 1]);
      }
    });
  }

  for (const name of ["pointerover", "focusin"]) {
    article.addEventListener(name, ({ target }) => {
      const key = target.closest("[data-figure]")?.dataset.figure;
      highlight(article, draft.find(key)?.sentence);
    });
  }
  return { article, draw };
}

function place(draft, element) {
  const number = Number(element.dataset.place);
  const paragraph =
    number > 0 && !element.previousElementSibling?.matches("[data-place]")
      ? element.previousElementSibling
      : null;
  const label = number ? `Add a picture after paragraph ${number}` : "Add a lead picture";
  const add = iconButton("add", label, () => addPicture(draft, number), {
    "data-key": `add:${number}`,
  });
  const figures = h("div");
  fill(element, h("div.gap", add), figures);

  for (const target of [element, paragraph].filter(Boolean)) {
    target.ondragover = (event) => {
      if (!event.dataTransfer.types.includes(DRAGGED)) return;
      event.preventDefault();
      element.classList.add("target");
    };
    target.ondragleave = () => element.classList.remove("target");
    target.ondrop = (event) => {
      element.classList.remove("target");
      const key = event.dataTransfer.getData(DRAGGED);
      if (!draft.find(key)) return;
      event.preventDefault();
      draft.move(key, number);
    };
  }

  function showAppeal(appeal) {
    if (appeal === undefined) return;
    paragraph?.classList.add("weighed");
    paragraph?.style.setProperty("--appeal", appeal);
    add.title = `${label}. Its call for a picture: ${percent(appeal)}`;
  }

  return { number, figures, showAppeal };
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
