// An open document: the bar of controls above it, and what Limner has to say about its plan.

import { get, upload } from "./api.js";
import { toast } from "./dialogs.js";
import { offerDownloads, picturesIn } from "./downloads.js";
import { addCover, addPicture, figure } from "./figure.js";
import { jobReport, lookOffer } from "./jobs.js";
import { button, count, failure, fileButton, icon, iconButton, listed } from "./parts.js";
import { notes, offer, waiting } from "./parts.js";
import { describe, image, troubleLines, troubleMark } from "./pictures.js";
import { proposer } from "./proposing.js";
import { reader } from "./reader.js";
import { editText } from "./rewriting.js";
import { hasPictures } from "./scope.js";
import { Remote, freshness, isBusy, isIndexing, status } from "./server.js";
import { act, focusOn, h, redraw } from "./view.js";
import { newId } from "./work.js";

const LEGEND =
  "The stronger the line beside a paragraph, the more it calls for a picture. " +
  "+ adds one. What you pin or edit stays when you ask for a new proposal.";
const INDEXING =
  "Not every picture is ready yet. When all are, Limner proposes again, around what you pin or edit.";

const body = new Remote();

/** A photo that the text links by name is attached to that link. Any other is to be placed. */
export async function addPhotos(draft, files) {
  const [gesture, before, refused] = [newId(), draft.view.photos, []];
  for (const [index, file] of files.entries()) {
    draft.adding = `Reading photo ${index + 1} of ${files.length}…`;
    redraw();
    await upload(`${draft.path}/photos`, { name: file.name, gesture }, file).then(
      draft.accept,
      (error) => refused.push(error.message),
    );
  }
  draft.adding = "";
  if (refused.length) toast(refused.slice(0, 3).join(" "));
  if (draft.view.photos > before) await proposer(draft).propose({}, gesture);
}

function photoButton(draft, selector, ...label) {
  const attributes = { accept: "image/*,.heic,.heif", multiple: true };
  return fileButton(selector, attributes, (files) => addPhotos(draft, files), label);
}

function bar(draft, close) {
  const { name, plan } = draft.view;
  const pinned = plan.placements.filter((each) => each.pinned).length;
  const { isBusy: isProposing, isDescribing } = proposer(draft);
  const drafting = isDescribing && `Drafting alt text, ${draft.view.to_describe} to go…`;
  const work = draft.adding || (isProposing && "Choosing pictures…") || drafting;
  const tally = count(plan.placements.length, "picture") + (pinned ? `, ${pinned} pinned` : "");
  return h(
    "div.bar",
    { "aria-busy": String(Boolean(work || draft.isSaving)) },
    h(
      "div.row.name",
      iconButton("close", "Close the document", close),
      h("strong", { tabindex: -1, "data-key": "document" }, name),
      h("span.hint", { role: "status" }, work ? waiting(work) : tally),
    ),
    proposer(draft).controls(),
    h(
      "div.row.finish",
      iconButton("edit", "Edit the text", () => editText(draft)),
      photoButton(draft, ".icon", icon("photos"), h("span.unseen", "Use just some photos")),
      draft.historyButtons(),
      button(".primary", () => offerDownloads(draft, body), icon("download"), "Download"),
    ),
  );
}

function wishes(draft) {
  const { options, plan } = draft.view;
  const choose = (work) => button(".link", work, "Choose one");
  const open = ({ phrase, paragraph }) =>
    offer(
      `The wish for “${phrase}” is still open.`,
      choose(() => addPicture(draft, paragraph, phrase)),
    );
  const lacksCover = options.cover && !plan.cover;
  return [
    draft.view.wishes.map(open),
    lacksCover &&
      offer(
        "There is no cover yet.",
        choose(() => addCover(draft)),
      ),
  ];
}

function report(draft) {
  const { plan, photos } = draft.view;
  const { lost = [] } = body.value ?? {};
  const sent = plan.phrases.length > 0 && `Searched online for: ${plan.phrases.join("; ")}.`;
  const useLibrary = async () => {
    const gesture = newId();
    await draft.edit({ do: "use-library", gesture });
    if (hasPictures()) await proposer(draft).propose({}, gesture);
  };
  const isPoor = draft.view.is_planned && (!plan.placements.length || plan.notes.length > 0);
  const troubles = troubleLines(picturesIn(plan));
  return h(
    "div.report",
    failure(proposer(draft).error, proposer(draft).propose),
    troubles.length > 0 && h("div.failure", { role: "status" }, h("p", troubles.join(" "))),
    isBusy() && jobReport(),
    isIndexing() && notes(INDEXING),
    !photos &&
      !hasPictures() &&
      !isIndexing() &&
      offer(
        "There are no pictures to choose from yet. Drop some photos onto this text.",
        photoButton(draft, "", "Choose photos…"),
        h("a", { href: "#library" }, "Add a folder"),
      ),
    photos > 0 &&
      offer(
        `Only the ${count(photos, "photo")} that came with this document are used.`,
        status.pictures > 0 && button(".link", useLibrary, "Use the library instead"),
      ),
    !photos && status.may_look && isPoor && lookOffer(),
    proposer(draft).modelOffers(),
    lost.length > 0 &&
      offer(
        `The text links ${count(lost.length, "picture")} that Limner cannot see: ${listed(lost)}.`,
        photoButton(draft, ".link", "Choose their files…"),
      ),
    draft.view.is_planned && !proposer(draft).isBusy && wishes(draft),
    notes(plan.notes, sent, plan.notices),
  );
}

const cover = (draft, placement) =>
  h("div.cover", h("h2.label", "Cover"), figure(draft, { ...placement, isCover: true }));

function glossary(draft) {
  const entry = ({ word, definition, pictures }) =>
    h(
      "li",
      { key: word },
      h(
        "div.strip",
        pictures.map((each) => image(each, "small", describe(each))),
      ),
      h("p", h("strong", word), " ", definition, pictures.map(troubleMark)),
      iconButton("remove", `Take ${word} out`, () => draft.edit({ do: "drop-word", word })),
    );
  const { glossary: words } = draft.view.plan;
  return words.length > 0 && h("div.appendix", h("h2", "Glossary"), h("ul", words.map(entry)));
}

function removed(draft) {
  const entry = ({ picture }) => {
    const restore = async () => {
      await draft.edit({ do: "restore", picture: picture.id });
      focusOn(`${picture.id}:pin`);
    };
    const strip = h("div.strip", image(picture));
    const label = h("p", describe(picture));
    return h("li", { key: picture.id }, strip, label, button(".link", restore, "Put back"));
  };
  const { removed: gone } = draft.view;
  const summary = h("summary", `${count(gone.length, "picture")} removed`);
  return gone.length > 0 && h("details.appendix.quiet", summary, h("ul", gone.map(entry)));
}

export function editor(draft, close) {
  const view = draft.read();
  if (!view) {
    const back = button("", close, "Back to the desk");
    return h("div.start", draft.error ? [failure(draft.error), back] : waiting("Opening…"));
  }
  const state = [view.version, view.name, view.linked, view.has_own_figures && freshness()].join();
  body.read(view.id, state, () => get(`${draft.path}/body`));
  if (proposer(draft).isWanted()) act(() => proposer(draft).propose({}, "opened"));
  proposer(draft).describe();
  return h(
    "div.editor",
    { key: view.id },
    bar(draft, close),
    h(
      "div.sheet",
      report(draft),
      view.plan.cover ? cover(draft, view.plan.cover) : h("p.hint.legend", LEGEND),
      body.value ? reader(draft, body.value.html) : body.shown("Opening…"),
      glossary(draft),
      removed(draft),
    ),
  );
}
