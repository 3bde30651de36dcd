// The Illustrate screen: a place to paste or drop a document, and then the document.

import { count, failure, fill, form, h, iconButton, keepingFocus, toast, waiting } from "./dom.js";
import { Draft } from "./draft.js";
import { editor } from "./editor.js";
import { DRAGGED } from "./figure.js";
import { welcome } from "./sources.js";
import { hasPictures, on } from "./standing.js";
import { keep, recall } from "./store.js";

const KINDS = ".md,.markdown,.mdx,.qmd,.html,.htm,.docx,.txt";

/** Pasted text has no name to tell its format by. */
function pastedFile(text) {
  const isHtml = /^\s*<(!doctype|html|body|article|div|h[1-6]|p)\b/i.test(text);
  const isMarkdown = /\n\s*\n|^#+ /m.test(text);
  return new File([text], `pasted.${isHtml ? "html" : isMarkdown ? "md" : "txt"}`);
}

export async function illustrateScreen(screen) {
  const text = h("textarea", {
    "aria-label": "Your text",
    placeholder: "Paste an article, a post or a chapter…",
    required: true,
    value: (await recall("pasted")) ?? "",
    oninput: () => keep("pasted", text.value),
  });
  const file = h("input", { type: "file", accept: KINDS, hidden: true });
  file.onchange = () => openFile(file.files[0]).then(() => (file.value = ""));
  const [progress, recent, first] = [h("div"), h("div"), h("div")];
  const paste = form(
    "paste",
    async () => (await openFile(pastedFile(text.value))) && keep("pasted", (text.value = "")),
    text,
    h(
      "div.row",
      h("button", { type: "button", onclick: () => file.click() }, "Open a file…"),
      h("span.hint", "or drop one: Markdown, HTML, Word or plain text"),
      h("button.primary", "Illustrate"),
    ),
    file,
  );
  const lede = "Limner reads it, proposes pictures and their places, and credits each. You decide.";
  const start = h(
    "div.start",
    h("h1", "Give it a text"),
    h("p.lede", lede),
    first,
    paste,
    progress,
    recent,
  );
  let open = null;

  function show(draft) {
    // Each tab has its own document; a new tab starts with the last.
    for (const storage of [sessionStorage, localStorage])
      storage.setItem("open", draft?.document.id ?? "");
    open?.abandon();
    open = draft && editor(draft, () => show(null));
    fill(screen, open?.element ?? start);
    if (!draft) drawRecent();
  }

  async function openFile(chosen) {
    fill(progress, waiting(`Reading ${chosen.name}…`));
    try {
      show(await Draft.of(chosen));
      fill(progress);
      scrollTo(0, 0);
      return true;
    } catch (error) {
      fill(progress, open ? null : failure(error));
      if (open) toast(error.message);
      return false;
    }
  }

  async function drawRecent() {
    const items = (await Draft.all()).map(({ id, name, title, plan }) => {
      const discard = () => {
        if (!confirm(`Discard “${title || name}” and its pictures from this browser?`)) return;
        Draft.discard(id);
        drawRecent();
      };
      const reopen = h(
        "button.choice",
        { onclick: async () => show(await Draft.saved(id)) },
        h("strong", title || name),
        h("span.hint", `${name} · ${count(plan.placements.length, "picture")}`),
      );
      return h("li", reopen, iconButton("remove", `Discard ${title || name}`, discard));
    });
    fill(recent, items.length > 0 && [h("h2.label", "On your desk"), h("ul.recent", items)]);
  }

  function drawWelcome() {
    keepingFocus(() => fill(first, !hasPictures() && welcome("illustrate")));
    paste.hidden = !hasPictures();
  }

  const carriesFile = ({ dataTransfer: { types } }) =>
    types.includes("Files") && !types.includes(DRAGGED);
  addEventListener("dragover", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener(
    "dragleave",
    (event) => event.relatedTarget || document.body.classList.remove("dropping"),
  );
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (!carriesFile(event)) return;
    event.preventDefault();
    location.hash = "illustrate";
    openFile(event.dataTransfer.files[0]);
  });
  addEventListener("keydown", (event) => screen.hidden || open?.onKey(event));
  on("status", drawWelcome);
  on("scope", drawWelcome);
  drawWelcome();
  show(await Draft.saved(sessionStorage.getItem("open") ?? localStorage.getItem("open")));
}
