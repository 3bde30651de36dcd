// The library's folders: adding, refreshing and forgetting one, and what was skipped.

import { dialog, toast } from "./dialogs.js";
import { chooseFolder } from "./folders.js";
import { downloading, jobReport } from "./jobs.js";
import { busyButton, button, checkbox, count, form } from "./parts.js";
import { onlineControls } from "./scope.js";
import { command, isBusy, status } from "./server.js";
import { h } from "./view.js";

const PRIVATE = "Your files are only read. They stay on this machine.";

/** Never ticked beforehand if that would start a download. */
function lookChoice() {
  const choice = { look: status.may_look && !status.look_download };
  const label = `Look at the pictures that have no caption${downloading(status.look_download)}`;
  return [
    choice,
    () => status.may_look && checkbox(label, choice.look, (on) => (choice.look = on)),
  ];
}

function addButton(selector) {
  const onclick = () => {
    const [choice, box] = lookChoice();
    const add = (path) => command("POST", "sources", { path, ...choice });
    chooseFolder("Add a folder", "Add to the library", add, () => [box(), h("p.hint", PRIVATE)]);
  };
  return h(`button${selector}`, { onclick, disabled: isBusy() }, "Add a folder…");
}

function packButtons() {
  const add = ({ name, creator, licence }) => {
    const label = `Download the ${name[0].toUpperCase()}${name.slice(1)} symbols`;
    const adder = busyButton(".link", name, () => command("POST", `packs/${name}`), label);
    return h("p", adder, h("span.credit", `${creator}, ${licence}`));
  };
  return status.may_add && !isBusy() && status.packs.map(add);
}

/** What a screen shows while there is nothing to choose pictures from. */
export function welcome(example) {
  if (isBusy()) return h("div.welcome", h("h2", "Getting your pictures ready"), jobReport());
  const remote = h("p.hint", "They can be added only on the machine that Limner runs on.");
  return h(
    "div.welcome",
    h("h2", "First, some pictures"),
    jobReport(),
    h(
      "div.ways",
      h(
        "div.card",
        h("h3", "Your own"),
        status.may_add ? [h("p.hint", PRIVATE), addButton(".primary")] : remote,
      ),
      h(
        "div.card",
        h("h3", "Built-in pictograms"),
        h("p.hint", "They explain everyday words, with nothing to set up."),
        example,
        h("a", { href: "#explain" }, "Explain a word with them"),
        packButtons(),
      ),
      h("div.card", h("h3", "Openly licensed ones"), onlineControls()),
    ),
  );
}

export const sourceList = () => [
  h("ul.sources", status.sources.map(sourceItem)),
  status.may_add && addButton(""),
  packButtons(),
];

function sourceItem(source) {
  const action = (label, work) => button(".link", () => work(source), label);
  return h(
    "li",
    { key: source.id },
    h("strong", source.name),
    h("span.hint", count(source.pictures, "picture")),
    h(
      "div.row",
      source.skipped > 0 && action(`${source.skipped} skipped`, showSkipped),
      !isBusy() && status.may_refresh && action("Refresh", askToRefresh),
      !isBusy() && status.may_add && action("Forget", askToForget),
    ),
  );
}

function showSkipped(source) {
  const rows = source.first_skipped.map(({ file, reason }) => [h("dt", file), h("dd", reason)]);
  const more = source.skipped - rows.length;
  dialog("narrow", `Skipped in ${source.name}`, () => [
    h("dl.facts", { tabindex: 0 }, rows),
    more > 0 && h("p.hint", `And ${more} more.`),
  ]);
}

function confirm(title, label, request, explain) {
  dialog("narrow", title, (close) =>
    form("stack", () => request().then(close), explain(), h("button.primary", label)),
  );
}

function askToRefresh({ id, name }) {
  const [choice, box] = lookChoice();
  const request = () => command("POST", `sources/${id}/refresh`, choice);
  const explain = () => [h("p", "Reads what is new or has changed."), box()];
  confirm(`Refresh ${name}`, "Refresh", request, explain);
}

function askToForget({ id, name }) {
  const again = () => command("POST", `sources/${id}/refresh`, lookChoice()[0]);
  const forget = async () => {
    await command("DELETE", `sources/${id}`);
    toast(`${name} is forgotten.`, "Undo", again);
  };
  const explain = () => h("p", "Its pictures leave the library. The files are not touched.");
  confirm(`Forget ${name}?`, "Forget it", forget, explain);
}
