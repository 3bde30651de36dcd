// The ways to take an illustrated document away, and what to know before publishing it.

import { busyButton, count, dialog, h, notes } from "./dom.js";
import { passesFilters } from "./standing.js";

const FORMATS = { markdown: "Markdown", html: "HTML", docx: "Word", text: "Plain text" };

export function offerDownloads(draft) {
  const { format } = draft.document;
  const choice = (title, advice, page) =>
    busyButton(
      "button.choice",
      () => draft.download(page).finally(() => box.close()),
      h("strong", title),
      h("span.hint", advice),
    );
  const own =
    format === "docx"
      ? "Your own document, with the pictures and their credits in it."
      : "Your own text, with a folder of its pictures, in a ZIP file.";
  const wordless = draft.plan.placements.filter((each) => !(each.alt ?? each.picture.alt)).length;
  const unknown = draft.plan.placements.filter((each) => !each.picture.licence.name).length;
  const barred = draft.plan.placements.filter((each) => !passesFilters(each.picture)).length;
  const warnings = [
    barred > 0 && `Your filters now rule out ${count(barred, "picture")} of this document.`,
    wordless > 0 && `Alt text is missing for ${count(wordless, "picture")}.`,
    unknown > 0 && `The rights to ${count(unknown, "picture")} are unknown.`,
  ];
  const box = dialog(
    "narrow",
    "Download",
    choice(FORMATS[format], own, false),
    choice("One page", "A single HTML file that holds its pictures, to read, send or print.", true),
    notes(warnings.filter(Boolean)),
  );
  box.querySelector(".choice").focus();
}
