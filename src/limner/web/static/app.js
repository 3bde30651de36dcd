// The page: the masthead, and the screen that the address names.

import { overlays, report } from "./dialogs.js";
import { explainScreen, shownWords } from "./explain.js";
import { illustrateScreen, openDraft } from "./illustrate.js";
import { jobLink } from "./jobs.js";
import { libraryScreen } from "./library.js";
import { failure, waiting } from "./parts.js";
import { migrate } from "./migration.js";
import { scopeButton } from "./scope.js";
import { invalidate, outage, poll, status } from "./server.js";
import { h, mount, redraw } from "./view.js";
import { preferences, sendUnsent, undoByKeys } from "./work.js";

const SCREENS = {
  illustrate: { title: "Illustrate", draw: illustrateScreen, work: openDraft },
  explain: { title: "Explain", draw: explainScreen, work: shownWords },
  library: { title: "Library", draw: libraryScreen },
};
let unmigrated = null; // What could not be brought over from this browser; null until that is known.

const current = () =>
  Object.hasOwn(SCREENS, location.hash.slice(1)) ? location.hash.slice(1) : "illustrate";

function page() {
  const { title, draw } = SCREENS[current()];
  const links = Object.entries(SCREENS).map(([name, screen]) =>
    h("a", { href: `#${name}`, "aria-current": name === current() && "page" }, screen.title),
  );
  const trouble = failure(
    outage ?? preferences.error,
    unmigrated ? invalidate : () => location.reload(),
  );
  document.title = `${title} · Limner`;
  if (unmigrated) preferences.read();
  return [
    h(
      "header.masthead",
      h("span.brand", "Limner"),
      h("nav", { "aria-label": "Screens" }, links),
      h("div", { id: "activity" }, unmigrated && [jobLink(), scopeButton()]),
    ),
    h(
      "main",
      h("div.outage", trouble),
      unmigrated?.map((message) => failure({ message })),
      unmigrated
        ? h("section", { key: current(), id: `${current()}-screen`, "aria-label": title }, draw())
        : !trouble && h("div.start", waiting("Starting…")),
    ),
    overlays(),
  ];
}

mount(page, report);
addEventListener("hashchange", redraw);
addEventListener(
  "keydown",
  (event) => unmigrated && undoByKeys(event, SCREENS[current()].work?.()),
);
await poll();
if (status) await preferences.reload();
if (preferences.view) {
  const failures = await migrate();
  sendUnsent();
  await poll();
  unmigrated = failures;
}
redraw();
