// A dialog for choosing a picture: from those offered, or by searching.

import { post } from "./api.js";
import { dialog } from "./dialogs.js";
import { unseen } from "./jobs.js";
import { count, empty, form, notes } from "./parts.js";
import { asHits, grid } from "./pictures.js";
import { online, scope } from "./scope.js";
import { Remote, freshness, status } from "./server.js";
import { h } from "./view.js";

/** A search goes only to the services that were on when it was made, and still are. */
export class Search {
  #services = [];
  #number = 0;

  constructor(text = "") {
    this.text = text;
  }

  get services() {
    return this.#services.filter((name) => online().includes(name));
  }

  get subject() {
    return `${this.#number} ${this.text}`;
  }

  #make(text) {
    [this.text, this.#services, this.#number] = [text.trim(), online(), this.#number + 1];
  }

  form(label, attributes = {}) {
    const input = h("input", {
      type: "search",
      name: "text",
      "aria-label": label,
      placeholder: label,
      maxlength: 500,
      value: this.text,
      oninput: ({ target }) => target.value || this.#make(""),
      ...attributes,
    });
    const search = ({ text }) => this.#make(text);
    return h("search", form("search", search, input, h("button.primary", "Search")));
  }
}

export function searchResults({ hits, notes: said, notices }, choose, barred) {
  const advice = unseen()
    ? `${count(unseen(), "picture")} cannot be found until Limner has looked at them.`
    : "Try fewer or plainer words, or loosen the filters.";
  const nothing = empty("No picture matches", advice);
  return [hits.length ? grid(hits, choose, barred) : nothing, notes(said, notices)];
}

/** `work` is asked for its choices, with `about`. `used` gives the ids that are taken. */
export function pick({ title, above, heading, work, about, used, choose, text }) {
  const [search, found] = [new Search(text), new Remote()];
  const barred = (picture) => (used().includes(picture.id) ? "In use" : "");

  async function load() {
    const asked = { ...about, text: search.text, online: search.services };
    const answer = await post(`${work.path}/choices`, asked);
    if (search.text || answer.hits.some((hit) => !barred(hit.picture))) return answer;
    const page = status.pictures ? await post("browse", { scope: scope([]) }) : { pictures: [] };
    return { hits: asHits(page.pictures), heading: "Nothing else is close. From the library:" };
  }

  return dialog("wide", title, (close) => {
    const chosen = (hit) => (close(), choose(hit));
    const show = (answer) => {
      if (search.text) return searchResults(answer, chosen, barred);
      if (!answer.hits.length) return empty("Search for a picture", "Say what it should show.");
      return [h("h3.label", answer.heading ?? heading), grid(answer.hits, chosen, barred)];
    };
    found.read(search.subject, freshness() + JSON.stringify(scope([])), load);
    // On a phone the keyboard would cover what is offered.
    const autofocus = matchMedia("(hover: hover)").matches;
    return [
      above?.(close),
      search.form("Search for a picture", { autofocus }),
      found.shown(search.text ? "Searching…" : "Looking…", show),
    ];
  });
}
