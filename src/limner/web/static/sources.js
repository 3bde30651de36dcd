// The library's folders: adding one, the progress of indexing, and what was skipped.

import {
  busyButton, checkbox, count, dialog, failure, field, fill, form, h, notes,
} from "./dom.js";
import { onlineControls } from "./scope.js";
import { askStatus, isIndexing, status } from "./standing.js";

const ENDINGS = { stopped: "Stopped. What was read is kept; Refresh reads the rest." };

/** Never ticked beforehand if that would start a download. */
function lookChoice() {
  const size = status.look_download;
  const choice = { look: status.may_look && !size };
  const label =
    "Look at the pictures that have no caption" +
    (size ? ` (downloads a ${size} model, once)` : "");
  const box = status.may_look && checkbox(label, choice.look, (on) => (choice.look = on));
  return [choice, box];
}

function addForm(added = () => {}) {
  const path = h("input", { required: true, placeholder: "~/Pictures", spellcheck: "false" });
  const [choice, box] = lookChoice();
  const problem = h("div");
  const submit = () =>
    askStatus("POST", "sources", { path: path.value, ...choice }).then(added, (error) =>
      fill(problem, failure(error)),
    );
  return form(
    "stack",
    submit,
    field("Folder or manifest", path),
    box,
    problem,
    h("button.primary", "Add to the library"),
    h("p.hint", "Your files are only read. They stay on this machine."),
  );
}

/** What a screen shows while there is nothing to choose pictures from. */
export function welcome(where) {
  if (isIndexing()) {
    return h("div.welcome", h("h2", "Reading your pictures"), jobReport());
  }
  const remote = h(
    "p.hint",
    "Add one on the machine that Limner runs on, with ",
    h("code", "limner index"),
    ".",
  );
  return h(
    "div.welcome",
    h("h2", "First, some pictures"),
    jobReport(),
    h(
      "div.ways",
      h("div.card", h("h3", "Your own"), status.may_add ? addForm() : remote),
      h("div.card", h("h3", "Or openly licensed ones"), onlineControls(where)),
    ),
  );
}

export function jobReport() {
  const job = status.job;
  if (!job) return null;
  if (job.state === "failed") {
    return failure({
      message: job.messages.join(" ") || "Indexing failed. The terminal says why.",
    });
  }
  if (job.state !== "running") {
    const lines = [ENDINGS[job.state] ?? [], job.messages.flatMap((each) => each.split("\n"))];
    return h("div", { role: "status" }, notes(lines.flat()));
  }
  const amount = job.total
    ? ` ${job.done.toLocaleString("en")} of ${count(job.total, "picture")}`
    : "…";
  const bar = h("progress", { "aria-label": "Indexing", max: job.total || null });
  if (job.total) bar.value = job.done;
  const stop = busyButton("button.link", () => askStatus("DELETE", "job"), "Stop");
  stop.dataset.key = "stop";
  return h("div.job", bar, h("p", job.task + amount, status.may_refresh && stop));
}

export function sourceList() {
  const add = () => {
    const box = dialog(
      "narrow",
      "Add a folder",
      addForm(() => box.close()),
    );
    box.querySelector("input").focus();
  };
  const addButton = h("button", { onclick: add, disabled: isIndexing() }, "Add a folder…");
  return [
    h("ul.sources", status.sources.map(sourceItem)),
    jobReport(),
    status.may_add && addButton,
  ];
}

function sourceItem(source) {
  const action = (label, onclick) =>
    h("button.link", { onclick, "data-key": `${source.id}${label}` }, label);
  const idle = !isIndexing();
  return h(
    "li",
    h("strong", source.name),
    h("span.hint", count(source.pictures, "picture")),
    h(
      "div.row",
      source.skipped > 0 && action(`${source.skipped} skipped`, () => showSkipped(source)),
      idle && status.may_refresh && action("Refresh", () => askToRefresh(source)),
      idle && status.may_add && action("Forget", () => askToForget(source)),
    ),
  );
}

function showSkipped(source) {
  const rows = source.first_skipped.map(({ file, reason }) => [h("dt", file), h("dd", reason)]);
  const more = source.skipped - rows.length;
  const rest =
    more > 0 && h("p.hint", `And ${more} more, which `, h("code", "limner info --json"), " lists.");
  dialog("narrow", `Skipped in ${source.name}`, h("dl.facts", { tabindex: 0 }, rows), rest);
}

function confirm(title, label, request, ...explanation) {
  const problem = h("div");
  const submit = () =>
    request().then(
      () => box.close(),
      (error) => fill(problem, failure(error)),
    );
  const box = dialog(
    "narrow",
    title,
    form("stack", submit, explanation, problem, h("button.primary", label)),
  );
}

function askToRefresh({ id, name }) {
  const [choice, box] = lookChoice();
  const request = () => askStatus("POST", `sources/${id}/refresh`, choice);
  confirm(`Refresh ${name}`, "Refresh", request, h("p", "Reads what is new or has changed."), box);
}

function askToForget({ id, name }) {
  const warning = h("p", "Its pictures leave the library. The files are not touched.");
  confirm(`Forget ${name}?`, "Forget it", () => askStatus("DELETE", `sources/${id}`), warning);
}
