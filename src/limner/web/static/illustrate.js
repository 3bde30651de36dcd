// The Illustrate screen: a place to paste or drop a document, and then the document.

import { post, upload } from "./api.js";
import { toast } from "./dialogs.js";
import { addPhotos, editor } from "./editor.js";
import { DRAGGED } from "./figure.js";
import { busyButton, button, count, failure, fileButton, form } from "./parts.js";
import { iconButton, waiting } from "./parts.js";
import { hasPictures } from "./scope.js";
import { command, overview, poll, status } from "./server.js";
import { welcome } from "./sources.js";
import { act, focusOn, h } from "./view.js";
import { itemsOf, preferences, workAt } from "./work.js";

const LEDE = "Limner reads it, proposes pictures and their places, and credits each. You decide.";
let reading = "";
let refusal = null;

const draftAt = (id) => workAt(`work/documents/${id}`);
const isDocument = (file) => endings().some((each) => file.name.toLowerCase().endsWith(each));
const endings = () => [...status.endings, ".zip"];
const isPhoto = (file) => file.type.startsWith("image/") || /\.hei[cf]$/i.test(file.name);

/** Each tab has its own document; a new tab starts with the last. */
export function openDraft() {
  const id = sessionStorage.getItem("open") ?? localStorage.getItem("open") ?? "";
  sessionStorage.setItem("open", id);
  return overview.items.some((item) => item.id === id) ? draftAt(id) : null;
}

function show(id) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem("open", id);
  scrollTo(0, 0);
  focusOn(id ? "document" : "paste");
}

async function showNew(view) {
  draftAt(view.id).accept(view);
  while (!overview.items.some((item) => item.id === view.id)) await command("GET", "work");
  show(view.id);
  return draftAt(view.id);
}

/** A version of a text that is on the desk takes over its pictures, unless it is to be `apart`. */
async function open(file, photos = [], apart = false) {
  const beside = apart ? "" : openDraft()?.view?.id;
  const query = { name: file.name ?? "", ...(beside !== undefined && { beside }) };
  [reading, refusal] = [file.name ?? "your text", null];
  try {
    const view = await upload("work/documents", query, file);
    const draft = draftAt(view.id);
    draft.accept(view);
    if (photos.length) draft.adding = "Reading your photos…"; // Holds the first proposal back.
    await showNew(view);
    if (view.revision > 1) {
      const said = "This text was on your desk, so its pictures have stayed.";
      toast(said, "Start afresh", () => open(file, photos, true));
    }
    if (photos.length) await addPhotos(draft, photos);
    return true;
  } catch (error) {
    if (openDraft()) throw error;
    refusal = error;
  } finally {
    reading = "";
  }
}

function take(files) {
  const photos = files.filter(isPhoto);
  const document = files.find(isDocument) ?? files.find((file) => !isPhoto(file));
  if (document) return open(document, photos);
  if (openDraft()) return addPhotos(openDraft(), photos);
  toast("Open a text first, and then drop the photos onto it.");
}

async function illustratePasted({ text }) {
  await preferences.saved();
  const { pasted } = preferences.view;
  if (!(await open(new Blob([text])))) return;
  await preferences.edit({ do: "paste", text: "", seen: [pasted] });
}

function pasteForm() {
  const text = h("textarea", {
    name: "text",
    "aria-label": "Your text",
    placeholder: "Paste an article, a post or a chapter…",
    required: true,
    "data-key": "paste",
    ...preferences.typing({ do: "paste" }, preferences.view.pasted),
  });
  const chooser = { accept: [...endings(), "image/*"].join(), multiple: true };
  return form(
    "paste",
    illustratePasted,
    text,
    h(
      "div.row",
      fileButton("", chooser, take, "Open a file…"),
      h("span.hint", "or drop one here, with any photos that are to go into it"),
      h("button.primary", "Illustrate"),
    ),
  );
}

function listOf(items, action) {
  const row = (item) => {
    const { id, name, title, pictures, here } = item;
    const facts = [name, count(pictures, "picture"), !here && "made with another library"];
    const reopen = async () => {
      if (item.discarded) await command("DELETE", `work/bin/${id}`);
      show(id);
    };
    const hint = h("span.hint", facts.filter(Boolean).join(" · "));
    const opener = button(".choice", reopen, h("strong", title || name), hint);
    return h("li", { key: id }, opener, action?.(item));
  };
  return h("ul.recent", items.map(row));
}

function recent() {
  const items = itemsOf("document");
  const discarded = overview.items.filter((item) => item.kind === "document" && item.discarded);
  const discard = ({ id, name, title }) =>
    iconButton("remove", `Discard ${title || name}`, () => draftAt(id).discard(title || name));
  return [
    items.length > 0 && h("div", h("h2.label", "On your desk"), listOf(items, discard)),
    discarded.length > 0 &&
      h("details.quiet", h("summary", "Discarded in the last 30 days"), listOf(discarded)),
  ];
}

export function illustrateScreen() {
  if (openDraft()) return editor(openDraft(), () => (show(""), poll()));
  const tryExample = async () => showNew(await post("work/documents/example"));
  const example = busyButton("", "example", tryExample, "Illustrate an example");
  return h(
    "div.start",
    h("h1", "Give it a text"),
    h("p.lede", LEDE),
    !hasPictures() && welcome(example),
    pasteForm(),
    reading && waiting(`Reading ${reading}…`),
    failure(refusal),
    recent(),
  );
}

const carriesFile = ({ dataTransfer: { types } }) =>
  status && types.includes("Files") && !types.includes(DRAGGED);

addEventListener("dragover", (event) => {
  if (!carriesFile(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) document.body.classList.remove("dropping");
});
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!carriesFile(event)) return;
  event.preventDefault();
  location.hash = "illustrate";
  act(() => take([...event.dataTransfer.files]));
});
