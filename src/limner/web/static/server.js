// What the server knows. A screen keeps no copy: it reads a Remote whenever it is drawn, and that
// asks again if anything has changed since, in this tab or anywhere else.

import { call, get } from "./api.js";
import { failure, waiting } from "./parts.js";
import { h, redraw } from "./view.js";

export let overview = null;
export let status = null;
export let outage = null; // Why the server cannot be asked.
let invalidations = 0;
let statusFor, timer, turn;

export const isBusy = () => overview.job?.state === "running";
export const isIndexing = () => isBusy() && overview.job.adds_pictures;

/** Changes whenever an answer might; but during a job things hold still, to be read and clicked. */
export const freshness = () =>
  [invalidations, overview.job?.number, isBusy() || overview.stamp].join();

/** For what the server cannot tell by itself, such as a file that was deleted. */
export async function invalidate() {
  invalidations += 1;
  await poll();
  redraw(); // Even if the server's answer is the same, since drawing is what asks again.
}

export async function poll() {
  const mine = (turn = Symbol());
  const before = JSON.stringify([overview, status, outage?.code]);
  clearTimeout(timer);
  try {
    const latest = await get("work");
    const key = [
      invalidations + Boolean(outage),
      latest.stamp,
      latest.job?.number,
      latest.job?.state,
    ];
    const described = key.join() === statusFor ? status : await get("status");
    if (turn !== mine) return;
    if (outage) invalidations += 1;
    [overview, status, statusFor, outage] = [latest, described, key.join(), null];
  } catch (error) {
    if (turn !== mine) return;
    outage = error;
  }
  if (before !== JSON.stringify([overview, status, outage?.code])) redraw();
  timer = setTimeout(poll, document.hidden ? 20_000 : overview && isBusy() ? 500 : 1500);
}

/** A request that changes the library, or starts a job. */
export async function command(method, path, body) {
  const answer = await call(method, path, body);
  await invalidate();
  return answer;
}

addEventListener("focus", () => overview && invalidate());
addEventListener("visibilitychange", () => overview && !document.hidden && invalidate());

export class Remote {
  #subject;
  #state;
  #turn;

  /** The value stays in sight while it is asked again, unless the `subject` is another. */
  read(subject, state, load) {
    if (subject !== this.#subject) this.value = this.#turn = this.#state = null;
    if (!this.#turn && state !== this.#state) this.#load(load);
    this.#state ??= state;
    this.#subject = subject;
    return this.value;
  }

  async #load(load) {
    const mine = (this.#turn = Symbol());
    this.#state = this.error = null;
    const outcome = await load().then(
      (value) => ({ value }),
      (error) => ({ error }),
    );
    if (this.#turn !== mine) return;
    Object.assign(this, outcome);
    this.#turn = null;
    redraw();
  }

  retry = () => (this.#state = null);

  /** A region with what `show` makes of the value, or else with the wait or the failure. */
  shown(label, show) {
    const inside = this.error
      ? failure(this.error, this.retry)
      : this.value
        ? show(this.value)
        : waiting(label);
    return h("div.results", { "aria-busy": String(Boolean(this.#turn)) }, inside);
  }
}
