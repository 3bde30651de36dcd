// Having words explained, a few at a time, and exporting them.

import { download } from "./api.js";
import { ask } from "./dialogs.js";
import { busyButton, button, count, failure, icon, listed, offer } from "./parts.js";
import { askAboutTroubles, troubleLines } from "./pictures.js";
import { online } from "./scope.js";
import { h, redraw } from "./view.js";
import { newId } from "./work.js";

const explainers = new WeakMap();

export function explainer(work) {
  if (!explainers.has(work)) explainers.set(work, new Explainer(work));
  return explainers.get(work);
}

class Explainer {
  asked = {}; // What the server has not taken yet.
  error = null;
  #turn = null;

  constructor(work) {
    this.work = work;
  }

  get isBusy() {
    return Boolean(this.#turn);
  }

  get #pictures() {
    const tiles = this.work.view.entries.flatMap((entry) => entry.collage.tiles);
    return tiles.map((tile) => tile.picture);
  }

  /** The server keeps each step, so a reload or an error loses none of them. */
  run = async (asked = this.asked) => {
    const [mine, gesture] = [(this.#turn = Symbol()), newId()];
    [this.asked, this.error] = [asked, null];
    redraw();
    try {
      do {
        await this.work.slowEdit({ do: "explain", ...this.asked, online: online(), gesture });
        if (this.#turn !== mine) return;
        this.asked = {};
      } while (this.work.view.due.length);
    } catch (error) {
      if (this.#turn !== mine) return;
      this.error = error;
    }
    this.#turn = null;
  };

  stop = () => ([this.#turn, this.asked] = [null, {}]);

  report() {
    const lines = this.work.view ? troubleLines(this.#pictures) : [];
    const mend = () => this.work.slowEdit({ do: "mend", online: online() });
    return [
      failure(this.error, this.run),
      lines.length > 0 && offer(lines.join(" "), busyButton("", "mend", mend, "Replace them")),
    ];
  }

  progress() {
    const { due, entries } = this.work.view;
    const max = Math.max(entries.length, due.length) + due.length;
    const bar = h("progress", { "aria-label": "Words explained", max, value: max - due.length });
    const label = due.length ? `Explaining “${due[0]}”…` : "Explaining…";
    return h("div.job", bar, h("p", label, button(".link", this.stop, "Stop")));
  }

  saver = (label, kind) => busyButton("", label, () => this.#save(kind), icon("download"), label);

  /** What is typed is what is exported, so any new words are explained first. */
  async #save(kind) {
    const { work } = this;
    const isWhole = () => work.view.is_listed && !work.view.due.length;
    await work.saved().then(work.reload);
    if (!isWhole()) await this.run({});
    if (!work.view.is_listed) return;
    if (!isWhole()) {
      const { due } = work.view;
      const text = h("p", `${count(due.length, "word")} could not be explained: ${listed(due)}.`);
      const choices = { yes: "Download without them", "": "Go back" };
      if (!(await ask("The list is not finished", text, choices))) return;
    }
    const troubled = await askAboutTroubles(this.#pictures);
    if (troubled)
      await download(`${work.path}/download`, { ...kind, troubled, partial: !isWhole() });
  }
}
