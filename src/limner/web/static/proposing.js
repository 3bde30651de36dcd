// Asking for a proposal, and the options that shape it.

import { upload } from "./api.js";
import { dialog, report, toast } from "./dialogs.js";
import { chooseFolder } from "./folders.js";
import { jobReport, modelOffer } from "./jobs.js";
import { button, checkbox, field, fileButton, form, select } from "./parts.js";
import { hasPictures, online } from "./scope.js";
import { command, isBusy, isIndexing, overview, status } from "./server.js";
import { h, redraw } from "./view.js";
import { preferences } from "./work.js";

const METHODS = { auto: "Meaning", paper: "The paper’s", keywords: "Keywords" };
const SWITCHES = {
  all_pictures: "Place every picture",
  each_section: "A picture for each section",
  cover: "Choose a cover picture",
  draft_captions: "Draft captions for pictures that have none",
  glossary: "Add a glossary of hard words, with pictures",
};
const proposers = new WeakMap();

export function proposer(draft) {
  if (!proposers.has(draft)) proposers.set(draft, new Proposer(draft));
  return proposers.get(draft);
}

class Proposer {
  isBusy = false;
  isDescribing = false;
  error = null;
  #asked = {}; // Options that the server does not have yet.
  #isDue = false;
  #describing = null; // The last state that was tried, so that a failure is not repeated.
  #awaitsJob = false;
  #training = null; // The number of that job.

  constructor(draft) {
    this.draft = draft;
  }

  get options() {
    return { ...this.draft.view.options, ...this.#asked };
  }

  /** A new document gets a proposal unasked, and so does one that has waited for a job to end. */
  isWanted() {
    const { is_planned, can_redo, photos } = this.draft.view;
    if (this.isBusy || this.draft.adding) return false;
    if (this.#awaitsJob && !isBusy()) return !(this.#awaitsJob = false);
    return !is_planned && !can_redo && !this.error && (photos > 0 || hasPictures());
  }

  /** Drafts arrive one by one, as part of the step that brought their pictures. */
  async describe() {
    const { to_describe: due, revision } = this.draft.view;
    const state = `${revision} ${due}`;
    if (!due || this.isBusy || this.isDescribing || this.#describing === state) return;
    [this.isDescribing, this.#describing] = [true, state];
    redraw();
    await this.draft.slowEdit({ do: "describe" }).catch(report);
    this.isDescribing = false;
    redraw();
  }

  /** What is asked while one proposal is made goes into a single next one. */
  propose = async (change = {}, gesture = "") => {
    if (change.k || change.method || change.each_section) delete this.#asked.all_pictures;
    [this.#asked, this.#isDue, this.error] = [{ ...this.#asked, ...change }, true, null];
    if (this.isBusy) return;
    this.isBusy = true;
    redraw();
    while (this.#isDue) {
      [this.#isDue, this.error] = [false, null];
      this.#awaitsJob ||= isIndexing();
      const edit = { do: "propose", ...this.#asked, online: online(), gesture };
      await this.draft.slowEdit(edit).catch((error) => (this.error = error));
    }
    if (!this.error) this.#asked = {};
    else if (scrollY > 100) toast(this.error.message);
    this.isBusy = false;
  };

  controls() {
    const { k, method, fill } = this.options;
    const onchange = ({ target }) =>
      target.reportValidity() && this.propose({ k: target.valueAsNumber || null });
    const amount = { type: "number", min: 1, max: 1000, placeholder: "Auto", value: k ?? "" };
    const more = Object.keys(SWITCHES).filter((name) => this.options[name]).length;
    return form(
      "row.controls",
      () => this.isBusy || this.propose(),
      field("Pictures", h("input", { ...amount, onchange })),
      field(
        "Method",
        select(METHODS, method, (method) => this.propose({ method })),
      ),
      checkbox("Weak matches", fill, (fill) => this.propose({ fill })),
      button(".plain", () => this.#offerMore(), more ? `More (${more})` : "More"),
      h("button", "Propose again"),
    );
  }

  #offerMore() {
    dialog("narrow", "More options", () => {
      const switches = Object.entries(SWITCHES).map(([name, label]) =>
        checkbox(label, this.options[name], (on) => this.propose({ [name]: on })),
      );
      const words = h("textarea", {
        rows: 3,
        placeholder: "Limner chooses them",
        value: this.options.glossary_words,
        onchange: ({ target }) => this.propose({ glossary_words: target.value }),
      });
      const wish = h("code", "[picture: two dogs in a lake]");
      const comment = h("code", "<!-- picture: two dogs in a lake -->");
      return [
        h("fieldset", h("legend", "This document"), switches),
        this.options.glossary && field("The glossary’s words, one on a line", words),
        h(
          "p.hint",
          "To wish for a picture, put ",
          ["markdown", "html"].includes(this.draft.view.format) ? comment : wish,
          " on a line of the text.",
        ),
        this.#styleControls(),
      ];
    });
  }

  #styleControls() {
    const { model_name: name, uses_model: isOn } = preferences.view;
    const use = (on) => preferences.edit({ do: "use-model", on }).then(() => this.propose());
    const load = async ([file]) => {
      preferences.accept(await upload("work/preferences/model", { name: file.name }, file));
      await this.propose();
    };
    const learn = async (path) => {
      this.#training = (await command("POST", "training", { path })).job.number;
      this.#awaitsJob = true;
    };
    const choose = () =>
      chooseFolder("Learn from illustrated documents", "Learn from these", learn);
    return h(
      "fieldset",
      h("legend", "Your house style"),
      name && checkbox(`Use the trained model: ${name}`, isOn, use),
      h(
        "div.row",
        status.may_refresh && !isBusy() && button("", choose, "Learn from my documents…"),
        fileButton("", { accept: ".json" }, load, "Open a trained model…"),
      ),
      this.#training === overview.job?.number && jobReport(),
    );
  }

  modelOffers() {
    const started = () => (this.#awaitsJob = true);
    return this.draft.view.wanted_models.map((model) => modelOffer(model, started));
  }
}
