// What lies over a screen: dialogs, and a passing message.

import { button, failure, iconButton } from "./parts.js";
import { h, redraw } from "./view.js";

let open = [];
let message, timer;

/** `inside` is called at every redraw, with the function that closes the dialog. */
export function dialog(kind, title, inside, closed = () => {}) {
  const box = { kind, title, inside, key: Math.random() };
  box.close = () => {
    if (!open.includes(box)) return;
    box.element?.close(); // Gives the keyboard back to where it was.
    open = open.filter((each) => each !== box);
    closed();
    redraw();
  };
  open.push(box);
  redraw();
  return box;
}

/** Gives the key of the choice that was made, or null. */
export function ask(title, text, choices) {
  return new Promise((resolve) => {
    const buttons = (close) =>
      Object.entries(choices).map(([key, label], index) =>
        button(index ? "" : ".primary", () => (resolve(key), close()), label),
      );
    const inside = (close) => [text, h("div.row", buttons(close))];
    dialog("narrow", title, inside, () => resolve(null));
  });
}

export function toast(text, label, action) {
  message = { text, label, action };
  clearTimeout(timer);
  timer = setTimeout(() => ((message = null), redraw()), 12_000);
  redraw();
}

/** A dialog would cover a passing message. */
export function report(error) {
  if (!error.code) console.error(error);
  if (open.length) open.at(-1).error = error;
  else toast(error.message);
}

function drawDialog(box) {
  const attributes = {
    key: box.key,
    "aria-label": box.title,
    onclose: box.close,
    onsubmit: () => (box.error = null),
    onmousedown: (event) => event.target === box.element && box.close(),
    afterdraw: (element) => {
      if (!box.element) (box.element = element).showModal();
    },
  };
  return h(
    `dialog.${box.kind}`,
    attributes,
    h("div.heading", h("h2", box.title), iconButton("close", "Close", box.close)),
    h("div.inside", failure(box.error), box.inside(box.close)),
  );
}

export function overlays() {
  const { text, label, action } = message ?? {};
  const link = label && button(".link", () => ((message = null), action()), label);
  return [
    open.map(drawDialog),
    h("div.toast", { role: "status" }, message && h("div", h("span", text), link)),
  ];
}
