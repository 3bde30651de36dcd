// Changing the text of an open document. Its pictures stay with their paragraphs.

import { get, upload } from "./api.js";
import { ask, dialog, toast } from "./dialogs.js";
import { FORMATS } from "./downloads.js";
import { button, field, fileButton, form, select } from "./parts.js";
import { status } from "./server.js";
import { h } from "./view.js";

export async function editText(draft) {
  const key = `rewriting ${draft.path}`; // What is typed outlives a reload, and a closed dialog.
  const saved = draft.view.is_text && (await get(`${draft.path}/text`));
  const edit = { ...saved, format: draft.view.format, ...JSON.parse(localStorage.getItem(key)) };
  let isNew = true;

  function toTop(box) {
    if (isNew) box.setSelectionRange(0, 0);
    isNew = false;
  }

  function change(fields) {
    Object.assign(edit, fields);
    try {
      localStorage.setItem(key, JSON.stringify(edit));
    } catch {} // Too long for the browser.
  }

  function revert() {
    const typed = { ...edit };
    localStorage.removeItem(key);
    box.close();
    toast("The text is as it was.", "Undo", () => (change(typed), editText(draft)));
  }

  function finish() {
    localStorage.removeItem(key);
    box.close();
    toast("The text is changed, and each picture has stayed with its paragraph.");
  }

  async function save() {
    try {
      await draft.edit({ do: "rewrite", ...edit });
    } catch (error) {
      if (error.code !== "conflict") throw error;
      const choices = { mine: "Use what I typed here", theirs: "Keep the other" };
      const chosen = await ask("Changed meanwhile", h("p", error.message), choices);
      if (!chosen) return;
      if (chosen === "mine")
        await draft.edit({ do: "rewrite", ...edit, version: draft.view.version });
    }
    finish();
  }

  async function replace([file]) {
    draft.accept(await upload(`${draft.path}/version`, { name: file.name }, file));
    finish();
  }

  const box = dialog(saved ? "wide.writing" : "narrow", "Edit the text", () => {
    const accept = [...status.endings, ".zip"].join();
    const newVersion = fileButton("", { accept }, replace, "Open a new version…");
    const advice = "Edit it in its own program, and open or drop the new version here.";
    if (!saved) return [h("p", advice), h("div.row", newVersion)];
    const formats = Object.fromEntries(status.text_formats.map((f) => [f, FORMATS[f] ?? f]));
    return form(
      "stack",
      save,
      h("textarea", {
        "aria-label": "Text",
        autofocus: true,
        dir: "auto",
        afterdraw: toTop,
        value: edit.text,
        oninput: ({ target }) => change({ text: target.value }),
      }),
      h(
        "div.row",
        field(
          "Read it as",
          select(formats, edit.format, (format) => change({ format })),
        ),
        newVersion,
        localStorage.getItem(key) && button(".link", revert, "Drop my changes"),
        h("button.primary", "Save"),
      ),
    );
  });
}
