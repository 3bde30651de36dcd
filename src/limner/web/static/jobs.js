// Work in the background: its progress, what was left unfinished, and what could be begun.

import { busyButton, count, failure, notes, number, offer, percent } from "./parts.js";
import { command, isBusy, overview, status } from "./server.js";
import { h } from "./view.js";

const STOPPED = "Stopped. What was done is kept.";

export function jobLink() {
  const { job } = overview;
  const share = job?.total ? ` ${percent(job.done / job.total)}` : "…";
  const text = isBusy() ? job.task.split(" ")[0] + share : status.unfinished.length && "Unfinished";
  return text && h("a.hint", { href: "#library" }, text);
}

function progress({ task, done, total, unit }) {
  const amount = total ? `: ${number(done)} of ${number(total)} ${unit}` : "…";
  const bar = h("progress", { "aria-label": task, max: total || null, value: total ? done : null });
  const stop = busyButton(".link", "stop", () => command("DELETE", "job"), "Stop");
  return h("div.job", bar, h("p", task + amount, status.may_refresh && stop));
}

function unfinished({ id, what }) {
  const action = (selector, label, method) =>
    busyButton(selector, label + id, () => command(method, `job/${id}`), label);
  const actions = [action("", "Resume", "POST"), action(".link", "Dismiss", "DELETE")];
  return offer(`Unfinished: ${what}.`, status.may_refresh && !isBusy() && actions);
}

export function jobReport() {
  const { job } = overview;
  const lines = job?.messages.flatMap((each) => each.split("\n"));
  const latest = {
    running: () => progress(job),
    failed: () => failure({ message: lines.join(" ") || "That failed. The terminal says why." }),
    stopped: () => h("div", { role: "status" }, notes(STOPPED, lines)),
    done: () => h("div", { role: "status" }, notes(lines)),
  }[job?.state];
  return [latest?.(), status.unfinished.map(unfinished)];
}

export const downloading = (size) => (size ? ` (downloads a ${size} model, once)` : "");

export const unseen = () => status.sources.reduce((sum, source) => sum + source.unseen, 0);

export function lookOffer() {
  const text =
    `${count(unseen(), "picture")} without a caption cannot be found yet, ` +
    "except by a name or a tag.";
  const label = `Look at them${downloading(status.look_download)}`;
  const look = busyButton("", "look", () => command("POST", "look"), label);
  return unseen() > 0 && !isBusy() && offer(text, status.may_refresh && status.may_look && look);
}

export function modelOffer({ name, why, size }, started) {
  const fetch = () => command("POST", `models/${name}`).then(started);
  const action = busyButton("", name, fetch, `Download it (${size}, once)`);
  return !isBusy() && offer(why, status.may_refresh && action);
}
