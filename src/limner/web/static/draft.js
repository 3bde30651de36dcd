// A document with its plan and that plan's history. Every change is saved at once.

import { download, post } from "./api.js";
import { scope } from "./standing.js";
import { forget, keep, recall, recallAll } from "./store.js";

const STEPS = 100; // That can be undone.
const MOST_REJECTED = 200;
const MOST_ALTERNATIVES = 6;
const LARGEST = 64 * 2 ** 20;
const UNPLANNED = {
  planned: false,
  k: null,
  method: "auto",
  fill: false,
  placements: [],
  rejected: [],
  appeal: [],
  notes: [],
  phrases: [],
  notices: [],
};

const upload = (name, bytes) =>
  post(`documents?name=${encodeURIComponent(name)}`, new Blob([bytes]));
const placed = ({ paragraph, picture, caption, alt }) => ({
  paragraph,
  picture: picture.id,
  caption,
  alt,
});
const inOrder = (placements) => placements.toSorted((a, b) => a.paragraph - b.paragraph);
const newKey = () => Math.random().toString(36).slice(2);

export class Draft {
  #gesture = null;
  onchange = () => {};

  constructor(document, { plan = UNPLANNED, past = [], future = [] } = {}) {
    Object.assign(this, { document, plan, past, future });
  }

  /** A file that was opened before comes back with its edits. */
  static async of(file) {
    if (file.size > LARGEST) throw new Error(`${file.name} is larger than the limit of 64 MB.`);
    const bytes = await file.arrayBuffer();
    const document = { ...(await upload(file.name, bytes)), bytes };
    keep(`document:${document.id}`, document);
    const draft = new Draft(document, await recall(`draft:${document.id}`));
    draft.#save();
    return draft;
  }

  static async saved(id) {
    const document = id && (await recall(`document:${id}`));
    return document ? new Draft(document, await recall(`draft:${id}`)) : null;
  }

  static all = async () => (await recallAll("draft:")).sort((a, b) => b.changed - a.changed);

  static discard(id) {
    forget(`draft:${id}`);
    forget(`document:${id}`);
  }

  #save() {
    const {
      document: { id, name, title },
      plan,
      past,
      future,
    } = this;
    keep(`draft:${id}`, { id, name, title, plan, past, future, changed: Date.now() });
  }

  /** Changes with the same `gesture`, such as the keystrokes of a caption, are undone together. */
  #commit(change, gesture = null) {
    if (this.plan.planned && (!gesture || gesture !== this.#gesture)) {
      this.past = [...this.past, this.plan].slice(-STEPS);
    }
    this.future = [];
    this.#become({ ...this.plan, planned: true, ...change }, gesture);
  }

  #become(plan, gesture = null) {
    this.plan = plan;
    this.#gesture = gesture;
    this.#save();
    this.onchange();
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.plan);
    this.#become(from.pop());
  }

  undo = () => this.#step(this.past, this.future);
  redo = () => this.#step(this.future, this.past);

  /** The server forgets documents, but gives one the same id whenever it is sent again. */
  async #ask(request, action, body) {
    const { id, name, bytes } = this.document;
    const attempt = () => request(`documents/${id}/${action}`, body);
    return attempt().catch(async (error) => {
      if (error.code !== "no-document") throw error;
      await upload(name, bytes);
      return attempt();
    });
  }

  /** The server's proposal around the pins; `accept` applies it. */
  async propose(options) {
    const { plan } = this;
    const pinned = plan.placements.filter((each) => each.pinned);
    const body = {
      ...options,
      keep: pinned.map(placed),
      scope: { ...scope, exclude: plan.rejected },
    };
    const proposal = await this.#ask(post, "plan", body);
    const fresh = proposal.placements.filter((each) => !each.kept);
    const keyed = fresh.map((each) => ({ ...each, key: newKey(), pinned: false }));
    return { ...proposal, ...options, placements: inOrder([...pinned, ...keyed]) };
  }

  accept = (proposal) => this.#commit(proposal);

  async suggestions(paragraph) {
    return (await this.#ask(post, "suggestions", { paragraph, n: 18, scope })).hits;
  }

  download(page) {
    return this.#ask(download, "download", { placements: this.plan.placements.map(placed), page });
  }

  find = (key) => this.plan.placements.find((each) => each.key === key);

  /** Whatever the user has touched is pinned, so that a new proposal cannot undo their work. */
  edit(key, change, gesture = null) {
    const edited = (each) => (each.key === key ? { ...each, pinned: true, ...change } : each);
    this.#commit({ placements: inOrder(this.plan.placements.map(edited)) }, gesture);
  }

  /** The old picture becomes an alternative, and takes the words written for it along. */
  swap(key, { picture, confidence = null, sentence, caption = null, alt = null }) {
    const { alternatives, key: _, paragraph, pinned, ...old } = this.find(key);
    const rival = alternatives.find((each) => each.picture.id === picture.id);
    const others = rival
      ? alternatives.map((each) => (each === rival ? old : each))
      : [old, ...alternatives].slice(0, MOST_ALTERNATIVES);
    const chosen = { picture, confidence, sentence: sentence ?? old.sentence, caption, alt };
    this.edit(key, { ...chosen, ...rival, alternatives: others });
  }

  add(paragraph, { picture, sentence = "" }) {
    const key = newKey();
    const blank = { confidence: null, caption: null, alt: null, alternatives: [], pinned: true };
    const placement = { ...blank, key, paragraph, picture, sentence };
    this.#commit({ placements: inOrder([...this.plan.placements, placement]) });
    return key;
  }

  /** It will not be proposed again. */
  remove(key) {
    const { placements, rejected } = this.plan;
    this.#commit({
      placements: placements.filter((each) => each.key !== key),
      rejected: [...rejected, this.find(key).picture.id].slice(-MOST_REJECTED),
    });
  }

  /** One step: past a picture at the same place, or else to the next paragraph. */
  nudge(key, step) {
    const placements = [...this.plan.placements];
    const index = placements.indexOf(this.find(key));
    const [own, next] = [placements[index], placements[index + step]];
    if (next?.paragraph !== own.paragraph) return this.move(key, own.paragraph + step);
    [placements[index], placements[index + step]] = [next, { ...own, pinned: true }];
    this.#commit({ placements });
  }

  move(key, paragraph) {
    const isPlace = paragraph >= 0 && paragraph <= this.document.paragraphs;
    if (isPlace && paragraph !== this.find(key).paragraph) this.edit(key, { paragraph });
  }
}
