// The controls and messages that every screen is built from.

import { h } from "./view.js";

const ICONS = {
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  folder: "M3 6h6l2 2h10v11H3z",
  photos: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9h.01",
  pin: "M9 4h6l-1 6 4 4H6l4-4zM12 14v7",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 000 10h3",
  remove: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5",
  sliders: "M4 8h16M4 16h16M9 5v6M15 13v6",
  undo: "M9 5l-5 5 5 5M4 10h11a5 5 0 010 10h-3",
  up: "M12 19V5M6 11l6-6 6 6",
};
const busy = new Set();

export const icon = (name) =>
  h("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));

export const button = (selector, onclick, ...label) =>
  h(`button${selector}`, { type: "button", onclick }, label);

export function iconButton(name, label, onclick, attributes = {}) {
  const named = { type: "button", title: label, "aria-label": label, onclick, ...attributes };
  return h("button.icon", named, icon(name));
}

/** The second click of a double click would land on whatever the first has put there. */
export const once = (work) => (event) => event.detail > 1 || work(event);

/** A button that stays busy until its work is done. */
export function busyButton(selector, name, work, ...label) {
  const onclick = async () => {
    if (busy.has(name)) return;
    busy.add(name);
    try {
      await work();
    } finally {
      busy.delete(name);
    }
  };
  const attributes = { type: "button", key: name, onclick, "aria-busy": String(busy.has(name)) };
  return h(`button${selector}`, attributes, label);
}

/** Opens the system's dialog, and gives `take` the files that were chosen. */
export function fileButton(selector, attributes, take, ...label) {
  const onchange = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    return files.length && take(files);
  };
  const choose = (event) => event.currentTarget.nextElementSibling.click();
  return [
    button(selector, choose, label),
    h("input", { type: "file", hidden: true, onchange, ...attributes }),
  ];
}

export const field = (label, control) => h("label.field", h("span", label), control);

export function checkbox(label, checked, change, attributes = {}) {
  const onchange = (event) => change(event.target.checked);
  const box = h("input", { type: "checkbox", checked, onchange, ...attributes });
  return h("label.check", box, h("span", label));
}

export function select(choices, value, change, attributes = {}) {
  const options = Object.entries(choices).map(([value, label]) => h("option", { value }, label));
  return h("select", { value, onchange: (e) => change(e.target.value), ...attributes }, options);
}

/** `submit` is given the values of the controls that have a name. */
export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    return submit(Object.fromEntries(new FormData(event.target)));
  };
  return h(`form.${selector}`, { onsubmit }, children);
}

export const number = (n) => n.toLocaleString("en");
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const waiting = (text) => h("p.waiting", { role: "status" }, text);
export const empty = (title, ...advice) => h("div.empty", h("h2", title), h("p", advice));

/** The first few, in quotes. */
export function listed(names) {
  const shown = names.slice(0, 4).map((name) => `“${name}”`);
  return shown.join(", ") + (names.length > 4 ? ` and ${names.length - 4} more` : "");
}

export function notes(...lines) {
  const items = [...new Set(lines.flat().filter(Boolean))].map((line) => h("li", line));
  return items.length > 0 && h("ul.notes", items);
}

/** Something to know, with what can be done about it. */
export const offer = (text, ...actions) => h("div.offer", h("p", text), h("div.row", actions));

export function failure(error, retry) {
  const again = retry && button("", () => retry(), "Try again");
  return error && h("div.failure", { role: "alert" }, h("p", error.message), again);
}
