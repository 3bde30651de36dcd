// The ways to take an illustrated document away, and what to know before publishing it.

import { download } from "./api.js";
import { dialog, toast } from "./dialogs.js";
import { busyButton, count, listed, notes } from "./parts.js";
import { askAboutTroubles, troubleLines } from "./pictures.js";
import { h } from "./view.js";

export const FORMATS = {
  markdown: "Markdown",
  html: "HTML",
  text: "Plain text",
  docx: "Word",
  pptx: "PowerPoint",
  notebook: "Notebook",
};

const figuresOf = ({ placements, cover }) => [...placements, cover].filter(Boolean);

export const picturesIn = (plan) => [
  ...figuresOf(plan).map((each) => each.picture),
  ...plan.glossary.flatMap((each) => each.pictures),
];

function warnings(plan) {
  const amount = (test) => figuresOf(plan).filter(test).length;
  const wordless = amount((each) => each.alt_missing);
  const drafted = amount((each) => each.alt_is_draft || each.caption_is_draft);
  const unknown = amount((each) => !each.picture.licence.name);
  const cautioned = amount((each) => each.cautions.length);
  const restricted = amount((each) => each.picture.restrictions);
  return notes(
    troubleLines(picturesIn(plan)),
    cautioned && `There is a caution beside ${count(cautioned, "picture")}.`,
    restricted && `Check the restrictions beside ${count(restricted, "picture")}.`,
    wordless && `Alt text is missing for ${count(wordless, "picture")}.`,
    drafted && `A model drafted the words of ${count(drafted, "picture")}. Check them.`,
    unknown && `The rights to ${count(unknown, "picture")} are unknown.`,
  );
}

/** `body` tells which of the text's own pictures are not at hand. */
export function offerDownloads(draft, body) {
  dialog("narrow", "Download", (close) => {
    const { format, embeds_pictures, plan } = draft.view;
    const save = async (page) => {
      await draft.saved().then(draft.reload);
      const troubled = await askAboutTroubles(picturesIn(draft.view.plan));
      const said = troubled && (await download(`${draft.path}/download`, { page, troubled }));
      if (said) toast(said);
      close();
    };
    const choice = (title, page, ...advice) =>
      busyButton(".choice", title, () => save(page), h("strong", title), advice);
    const own = embeds_pictures
      ? "Your own document, with the pictures and their credits in it."
      : "Your own text, with a folder of its pictures, in a ZIP file.";
    const { lost = [] } = body.value ?? {};
    const loss =
      `It will lack ${count(lost.length, "picture")} that the text links: ${listed(lost)}. ` +
      "To keep them, drop their files onto the document first.";
    return [
      choice(FORMATS[format] ?? "Its own format", false, h("span.hint", own)),
      choice(
        "One page",
        true,
        h("span.hint", "A single HTML file that holds its pictures, to read, send or print."),
        lost.length > 0 && h("span.caution", loss),
      ),
      warnings(plan),
    ];
  });
}
