// A piece of work on the server. The page sends it edits, and shows what comes back.

import { get, post } from "./api.js";
import { ask, toast } from "./dialogs.js";
import { iconButton } from "./parts.js";
import { command, freshness, outage, overview, poll } from "./server.js";
import { act, h, redraw } from "./view.js";

const UNSENT = "unsent ";
const FINAL = ["conflict", "stale", "no-work", "invalid", "too-large"]; // No retry would help.
const opened = new Map();

export function newId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function workAt(path) {
  if (!opened.has(path)) opened.set(path, new Work(path));
  return opened.get(path);
}

export const itemsOf = (kind) => overview.items.filter((i) => i.kind === kind && !i.discarded);

/** What was typed while the server was away, or just before the page was left. */
export function sendUnsent() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(UNSENT));
  for (const key of keys) workAt(key.split(" ")[1]);
}

class Work {
  view = null;
  error = null;
  #queue = Promise.resolve();
  #pending = 0;
  #isLoading = false;
  #unsent = new Map();
  #loadedFor;
  #gesture;

  constructor(path) {
    this.path = path;
    for (const [key, edit] of Object.entries(localStorage)) {
      if (key.startsWith(`${UNSENT}${path} `)) this.#unsent.set(key, JSON.parse(edit));
    }
    if (this.#unsent.size) this.#sendTyped();
  }

  get isSaving() {
    return this.#pending > 0;
  }

  /** Call it whenever the work is drawn. */
  read() {
    const filters = this === preferences ? "" : JSON.stringify(preferences.view.filters);
    const listed = overview.items.find((item) => item.id === this.view?.id);
    const state = freshness() + filters;
    const isBehind = listed?.revision > this.view?.revision && !this.#pending && !this.error;
    if ((isBehind || state !== this.#loadedFor) && !this.#isLoading && !outage) {
      this.#loadedFor = state;
      if (this.#unsent.size) this.#sendTyped();
      this.reload();
    }
    return this.view;
  }

  reload = async () => {
    this.#isLoading = true;
    await get(this.path).then(this.accept, (error) => (this.error = error));
    this.#isLoading = false;
    redraw();
  };

  /** Answers may overtake each other. */
  accept = (view) => {
    const isNew = view.revision > 0 && !overview.items.some((item) => item.id === view.id);
    if (!(view.revision < this.view?.revision)) [this.view, this.error] = [view, null];
    if (isNew) poll();
    redraw();
    return this.view;
  };

  #inTurn(send) {
    this.#pending += 1;
    const sent = this.#queue.then(send).finally(() => ((this.#pending -= 1), redraw()));
    this.#queue = sent.catch(() => {});
    return sent;
  }

  #post = (edit) =>
    post(this.path, edit).then(this.accept, async (error) => {
      if (error.code !== "no-answer") await this.reload();
      throw error;
    });

  edit = (edit) => this.#inTurn(() => this.#post(edit));

  /** After those sent before it, but holding up none that follow. */
  slowEdit = (edit) => this.saved().then(() => this.#post(edit));

  /** Resolves once the server has everything. */
  saved = () => this.#inTurn(() => this.#flush());

  undoOrRedo = (name) =>
    this.#inTurn(() => {
      const { revision, [`can_${name}`]: can } = this.view;
      return can && this.#post({ do: name, revision });
    });

  historyButtons = () =>
    ["Undo", "Redo"].map((label) => {
      const name = label.toLowerCase();
      const attributes = { "aria-disabled": String(!this.view?.[`can_${name}`]) };
      return iconButton(name, label, () => this.undoOrRedo(name), attributes);
    });

  async discard(label) {
    const path = `work/bin/${this.path.split("/").at(-1)}`;
    await command("PUT", path);
    toast(`Discarded “${label}”.`, "Undo", () => command("DELETE", path));
  }

  /** The attributes of a box whose every keystroke is kept. The server now has `text` for it. */
  typing(edit, text) {
    const key = `${UNSENT}${this.path} ${Object.values(edit).join()}`;
    const oninput = ({ target }) => {
      const seen = this.#unsent.get(key)?.seen ?? [text];
      this.#hold(key, { ...edit, text: target.value, seen, gesture: (this.#gesture ??= newId()) });
      this.#sendTyped();
    };
    const onblur = () => (this.#gesture = null);
    return { value: this.#unsent.get(key)?.text ?? text, oninput, onblur };
  }

  #hold(key, edit) {
    if (edit) this.#unsent.set(key, edit);
    else this.#unsent.delete(key);
    localStorage.removeItem(key);
    try {
      if (edit) localStorage.setItem(key, JSON.stringify(edit));
    } catch {} // Too long for the browser. It is on its way to the server all the same.
  }

  #sendTyped = () =>
    act(() => this.saved().catch((error) => error.code === "no-answer" || Promise.reject(error)));

  async #flush() {
    for (const [key, edit] of [...this.#unsent]) {
      // Should the answer be lost, the server may have either text.
      const seen = [edit.seen[0], ...edit.seen.slice(1).slice(-3), edit.text];
      this.#hold(key, { ...this.#unsent.get(key), seen });
      const refusal = await this.#post(edit).then(
        () => null,
        (error) => error,
      );
      if (refusal && !FINAL.includes(refusal.code)) throw refusal;
      const latest = this.#unsent.get(key);
      const isDone = refusal || latest.text === edit.text;
      this.#hold(key, isDone ? null : { ...latest, seen: [edit.text] });
      if (refusal) act(() => this.#settle(latest, refusal));
    }
  }

  async #settle(edit, { code, message }) {
    const own = h("label.field", h("span", "You typed here"), readOnly(edit.text));
    const both = { mine: "Use what I typed here", theirs: "Keep the other" };
    const choices = code === "conflict" ? both : { theirs: "Close" };
    const chosen = await ask("Not saved yet", [h("p", message), own], choices);
    if (chosen === "mine") await this.edit({ ...edit, seen: null, gesture: "" });
  }
}

const readOnly = (value) => h("textarea", { readonly: true, rows: 4, value });

export const preferences = workAt("work/preferences");

/** Ctrl+Z and its like, except where they undo typing. */
export function undoByKeys(event, work) {
  const isEditing = event.target.closest("input:not([type=checkbox]), textarea, dialog");
  if (isEditing || !(event.ctrlKey || event.metaKey) || !work?.view) return;
  const name = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  if (!name) return;
  event.preventDefault();
  act(() => work.undoOrRedo(name));
}
