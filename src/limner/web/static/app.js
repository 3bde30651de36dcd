// Starts the three screens, and shows the one that the address names.

import { failure, fill, h, keepingFocus, percent, waiting } from "./dom.js";
import { explainScreen } from "./explain.js";
import { illustrateScreen } from "./illustrate.js";
import { libraryScreen } from "./library.js";
import { scopeButton } from "./scope.js";
import { isIndexing, on, start, status } from "./standing.js";

const SCREENS = { illustrate: illustrateScreen, explain: explainScreen, library: libraryScreen };
const whenShown = {};

function route() {
  const asked = location.hash.slice(1);
  const current = Object.hasOwn(SCREENS, asked) ? asked : "illustrate";
  for (const name of Object.keys(SCREENS)) {
    const link = document.querySelector(`nav a[href="#${name}"]`);
    document.getElementById(`${name}-screen`).hidden = name !== current;
    link.ariaCurrent = name === current ? "page" : null;
    if (name === current) document.title = `${link.textContent} · Limner`;
  }
  whenShown[current]?.();
}

function drawStanding() {
  const { job } = status;
  const progress =
    isIndexing() &&
    h(
      "a.hint",
      { href: "#library" },
      `Indexing${job.total ? ` ${percent(job.done / job.total)}` : "…"}`,
    );
  keepingFocus(() => fill(document.getElementById("standing"), progress, scopeButton()));
}

const notice = h("div.start", waiting("Starting…"));
document.querySelector("main").prepend(notice);
try {
  await start();
  for (const [name, build] of Object.entries(SCREENS)) {
    whenShown[name] = await build(document.getElementById(`${name}-screen`));
  }
  on("status", drawStanding);
  on("scope", drawStanding);
  addEventListener("hashchange", route);
  drawStanding();
  route();
  notice.remove();
} catch (error) {
  fill(
    notice,
    failure(error, () => location.reload()),
  );
}
