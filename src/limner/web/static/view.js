// The whole page is a function of what is known. After every event it is described again, and only
// what differs is changed, so no open menu, click or caret is lost. Strings are always text.

/** `h("p.note.quiet", {title: "…", onclick}, ...children)`; the attributes may be left out. */
export function h(selector, ...children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return new Description(selector, attributes, children);
}

class Description {
  constructor(selector, attributes, children) {
    Object.assign(this, { selector, attributes, children });
  }
}

const drawn = new WeakMap(); // An element to its attributes, and its children by key.
const FREQUENT = ["ondragover", "ondragleave", "onpointerover", "onfocusin", "onload"];
let page, isDue, wantedFocus, onerror;
let afterwards = [];

/** Arrays are flattened, and what is falsy is left out. Like elements are told apart by `key`. */
export function patch(parent, ...children) {
  const before = drawn.get(parent)?.children ?? new Map();
  const [now, uses] = [new Map(), {}];
  for (const child of children.flat(Infinity).filter(Boolean)) {
    const name = child.selector ? `${child.selector} ${child.attributes.key ?? ""}` : "text";
    const key = `${name} ${(uses[name] = (uses[name] ?? 0) + 1)}`;
    now.set(key, updated(before.get(key) ?? made(child), child));
  }
  for (const [key, node] of before) if (!now.has(key)) node.remove();
  let next = parent.firstChild;
  for (const node of now.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  drawn.set(parent, { ...drawn.get(parent), children: now });
}

function made({ selector }) {
  if (!selector) return document.createTextNode("");
  const [tag, ...classes] = selector.split(".");
  const element = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  return element;
}

function updated(node, child) {
  if (!child.selector) {
    if (node.data !== String(child)) node.data = child;
    return node;
  }
  const { attributes } = child;
  const before = drawn.get(node)?.attributes ?? {};
  if (!("html" in attributes)) patch(node, child.children);
  for (const name in { ...before, ...attributes }) set(node, name, attributes[name], before[name]);
  drawn.set(node, { ...drawn.get(node), attributes });
  return node;
}

function set(element, name, value, before) {
  if (name === "afterdraw") afterwards.push(() => value?.(element));
  else if (name.startsWith("on")) element[name] = value && handler(value, name);
  else if (name === "checked") element.checked = value;
  else if (name === "style") {
    for (const pair of Object.entries(value ?? {})) element.style.setProperty(...pair);
  } else if (name === "value" && element.matches("input, textarea, select")) {
    const isNew = value !== before || element.matches("select");
    if (isNew && element.value !== String(value)) element.value = value;
  } else if (value === before || name === "key") return;
  // The one place where a string becomes markup. The server has sanitised it.
  else if (name === "html") element.innerHTML = value;
  else if (value === false || value == null) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

const handler = (handle, name) => (event) => {
  if (FREQUENT.includes(name)) handle(event);
  else act(() => handle(event));
};

/** Redraws when `work` has begun and when it has ended, and reports its failure. */
export async function act(work) {
  redraw();
  try {
    await work();
  } catch (error) {
    onerror(error);
  }
  redraw();
}

export function redraw() {
  if (isDue || !page) return;
  isDue = true;
  queueMicrotask(() => {
    const focused = document.activeElement?.dataset.key;
    [isDue, afterwards] = [false, []];
    patch(document.body, page());
    for (const each of afterwards) each();
    const isLost = document.activeElement === document.body;
    if (wantedFocus && focus(wantedFocus)) wantedFocus = null;
    else if (focused && isLost) focus(focused, { preventScroll: true });
  });
}

function focus(key, options) {
  const element = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  element?.focus(options);
  return element && element === document.activeElement;
}

/** The element with that `data-key` gets the keyboard as soon as it is there. */
export function focusOn(key) {
  wantedFocus = key;
  redraw();
}

export function mount(describe, report) {
  [page, onerror] = [describe, report];
  for (const name of ["pointerdown", "keydown"]) {
    addEventListener(name, () => (wantedFocus = null), true);
  }
  document.body.replaceChildren();
  redraw();
}
