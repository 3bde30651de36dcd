// Which pictures the user allows: rights, size, dates and online sources.

import { dialog } from "./dialogs.js";
import { checkbox, failure, field, icon, select } from "./parts.js";
import { status } from "./server.js";
import { h } from "./view.js";
import { preferences } from "./work.js";

const RIGHTS = { commercial: "Commercial use allowed", modifiable: "Changes allowed" };
const SIZES = [600, 1200, 2000];
const DATES = { since: "Taken since", until: "Taken until" };
let asked = {}; // On its way to the server.
let refusal = null;

const filters = () => ({ ...preferences.view.filters, ...asked });

/** Leave to go online ends with the tab. */
export function online() {
  const named = JSON.parse(sessionStorage.getItem("online"));
  const isOn = (each) => each.ready && (named ? named.includes(each.name) : each.on);
  return status.services.filter(isOn).map((each) => each.name);
}

export const scope = (services = online()) => ({ ...preferences.view.filters, online: services });
export const hasPictures = () => status.pictures > 0 || online().length > 0;
export const hasFixedFilters = () => status.excludes || Object.values(status.filters).some(Boolean);

async function narrow(change) {
  const mine = (asked = { ...asked, ...change });
  refusal = null;
  await preferences.edit({ do: "narrow", ...change }).catch((error) => (refusal = error));
  if (asked === mine) asked = {};
}

export function filterControls() {
  const [own, fixed] = [filters(), status.filters];
  const rights = Object.entries(RIGHTS).map(([name, label]) =>
    checkbox(label, own[name] || fixed[name], (on) => narrow({ [name]: on }), {
      disabled: fixed[name],
    }),
  );
  const least = Math.max(own.min_size, fixed.min_size);
  const sizes = [fixed.min_size, least, ...SIZES.filter((size) => size > fixed.min_size)];
  const labels = sizes.map((n) => [n, n ? `${n.toLocaleString("en")} px or more` : "Any size"]);
  const resize = (size) => narrow({ min_size: Number(size) });
  const dates = Object.entries(DATES).map(([name, label]) => {
    const onchange = ({ target }) => narrow({ [name]: target.value.trim() });
    const placeholder = fixed[name] || "Any time";
    return field(label, h("input", { value: own[name], placeholder, maxlength: 40, onchange }));
  });
  return h(
    "fieldset",
    h("legend", "Filters"),
    rights,
    field("Shorter side", select(Object.fromEntries(labels), least, resize)),
    h("div.pair", dates),
    failure(refusal),
    h(
      "p.hint",
      "A date is a year, a month or a day: 2025, or June 2025, or 2025-06-14. Filters apply on every " +
        "screen, and unknown rights and dates count as not given.",
    ),
    hasFixedFilters() &&
      h("p.hint", "Limner was started with filters of its own, which cannot be lifted here."),
  );
}

export function onlineControls() {
  const switches = status.services.map(({ name, label, ready }) => {
    const change = (on) => {
      const others = online().filter((each) => each !== name);
      sessionStorage.setItem("online", JSON.stringify(on ? [...others, name] : others));
    };
    const text = ready ? label : `${label} (needs your API key)`;
    return checkbox(text, online().includes(name), change, { disabled: !ready });
  });
  const hint =
    "From your next search on, a source that is on is sent your searches, and names and short " +
    "phrases from your documents.";
  return h("fieldset", h("legend", "Online sources"), switches, h("p.hint", hint));
}

/** Always in sight, so that nobody is online or filtered without knowing. */
export function scopeButton() {
  const on = status.services.filter((each) => online().includes(each.name));
  const filtered = hasFixedFilters() || Object.values(filters()).some(Boolean);
  const summary = on.length ? `Online: ${on.map((each) => each.label).join(", ")}` : "Own pictures";
  const text = filtered ? `${summary} · filtered` : summary;
  const attributes = {
    onclick: () => dialog("narrow", "Which pictures", () => [filterControls(), onlineControls()]),
    "aria-label": `Which pictures: ${text}`,
    "data-active": on.length > 0 || filtered,
    title: text,
  };
  return h("button.plain.scope", attributes, icon("sliders"), h("span", text));
}
