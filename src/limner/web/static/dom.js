// The parts that every screen is built from. Strings always become text, never markup.

const ICONS = {
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  pin: "M9 4h6l-1 6 4 4H6l4-4zM12 14v7",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 000 10h3",
  remove: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5",
  sliders: "M4 8h16M4 16h16M9 5v6M15 13v6",
  undo: "M9 5l-5 5 5 5M4 10h11a5 5 0 010 10h-3",
  up: "M12 19V5M6 11l6-6 6 6",
};

/** `h("p.note.quiet", {title: "…", onclick}, ...children)`; the attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  fill(element, ...children);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on") || name === "value" || name === "checked") element[name] = value;
    else if (name === "style")
      Object.entries(value).forEach((p) => element.style.setProperty(...p));
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

/** Replaces the children. Arrays are flattened, and what is falsy is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Redraws without losing the keyboard's place, which `data-key` names. */
export function keepingFocus(redraw) {
  const key = document.activeElement?.dataset.key;
  redraw();
  if (key) focusOn(key, { preventScroll: true });
}

export function focusOn(key, options) {
  document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus(options);
}

export function icon(name) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = make("svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(make("path")).setAttribute("d", ICONS[name]);
  return svg;
}

export function iconButton(name, label, onclick, attributes = {}) {
  const named = { type: "button", title: label, "aria-label": label, onclick, ...attributes };
  return h("button.icon", named, icon(name));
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

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form.${selector}`, { onsubmit }, children);
}

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const waiting = (text) => h("p.waiting", { role: "status" }, text);
export const empty = (title, ...advice) => h("div.empty", h("h2", title), h("p", advice));
export const notes = (lines) =>
  lines.length > 0 &&
  h(
    "ul.notes",
    lines.map((l) => h("li", l)),
  );

export function failure(error, retry) {
  const again = retry && h("button", { type: "button", onclick: () => retry() }, "Try again");
  return h("div.failure", { role: "alert" }, h("p", error.message), again);
}

/** Shows what `load` gives, or its error, in `region`. A later call overtakes an earlier one. */
export async function loadInto(region, label, load, show) {
  const turn = (region.turn = Symbol());
  region.setAttribute("aria-busy", "true");
  fill(region, waiting(label));
  const draw = await load().then(
    (loaded) => () => show(loaded),
    (error) => () => failure(error, () => loadInto(region, label, load, show)),
  );
  if (region.turn !== turn) return;
  fill(region, draw());
  region.removeAttribute("aria-busy");
}

let toastTimer;

export function toast(message, action) {
  const region = document.getElementById("toast");
  fill(region, h("div", h("span", message), action));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(region), 8000);
}

/** A button that stays busy until its work is done, and reports a failure. */
export function busyButton(selector, work, ...label) {
  const button = h(selector, { type: "button" }, label);
  button.onclick = async () => {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    await work().catch((error) => toast(error.message));
    button.ariaBusy = null;
  };
  return button;
}

/** A modal dialog, which is thrown away once it is closed. */
export function dialog(kind, title, ...children) {
  const box = h(`dialog.${kind}`, { "aria-label": title, onclose: () => box.remove() });
  const close = iconButton("close", "Close", () => box.close());
  fill(box, h("div.heading", h("h2", title), close), h("div.inside", children));
  box.onmousedown = (event) => event.target === box && box.close();
  document.body.append(box);
  box.showModal();
  return box;
}
