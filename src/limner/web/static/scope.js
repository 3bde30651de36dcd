// The controls for rights, size and online sources.

import { checkbox, dialog, field, h, icon, select } from "./dom.js";
import { changeScope, scope, status } from "./standing.js";

const SIZES = {
  0: "Any size",
  600: "600 px or more",
  1200: "1,200 px or more",
  2000: "2,000 px or more",
};
const RIGHTS = { commercial: "Commercial use allowed", modifiable: "Changes allowed" };

export function filterControls(where) {
  const rights = Object.entries(RIGHTS).map(([name, label]) =>
    checkbox(label, scope[name], (on) => changeScope({ [name]: on }), { "data-key": where + name }),
  );
  const resize = (size) => changeScope({ min_size: Number(size) });
  return h(
    "fieldset",
    h("legend", "Filters"),
    rights,
    field("Shorter side", select(SIZES, scope.min_size, resize, { "data-key": `${where}size` })),
    h("p.hint", "They apply on every screen. Unknown rights count as not given."),
  );
}

export function onlineControls(where) {
  const switches = status.services.map(({ name, label, ready }) => {
    const others = () => scope.online.filter((each) => each !== name);
    const change = (on) => changeScope({ online: on ? [...others(), name] : others() });
    const attributes = { disabled: !ready, "data-key": where + name };
    const text = ready ? label : `${label} (needs your API key)`;
    return checkbox(text, scope.online.includes(name), change, attributes);
  });
  const hint =
    "A source that is on is sent your searches, and names and short phrases " +
    "from your documents.";
  return h("fieldset", h("legend", "Online sources"), switches, h("p.hint", hint));
}

/** Always in sight, so that nobody is online or filtered without knowing. */
export function scopeButton() {
  const online = status.services.filter((each) => scope.online.includes(each.name));
  const filtered = scope.commercial || scope.modifiable || scope.min_size > 0;
  const summary = online.length
    ? `Online: ${online.map((each) => each.label).join(", ")}`
    : "Own pictures";
  const text = filtered ? `${summary} · filtered` : summary;
  const onclick = () =>
    dialog("narrow", "Which pictures", filterControls("dialog"), onlineControls("dialog"));
  return h(
    online.length || filtered ? "button.plain.scope.active" : "button.plain.scope",
    { onclick, "aria-label": `Which pictures: ${text}`, title: text, "data-key": "scope" },
    icon("sliders"),
    h("span", text),
  );
}
