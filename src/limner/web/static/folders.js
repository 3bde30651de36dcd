// Choosing a folder of this machine, by browsing or by its path.

import { get } from "./api.js";
import { dialog } from "./dialogs.js";
import { button, count, field, form, icon } from "./parts.js";
import { Remote } from "./server.js";
import { focusOn, h } from "./view.js";

/** `take` is given the path. `more` draws further controls. */
export function chooseFolder(title, label, take, more) {
  const folder = new Remote();
  let [browsed, typed] = ["", null];

  function link(selector, { name, path }, ...before) {
    const go = () => (([browsed, typed] = [path, null]), focusOn("folders"));
    return button(selector, go, before, name);
  }

  function listing({ above, folders, manifests, pictures, starts }) {
    const choose = ({ name, path }) => button(".plain", () => (typed = path), name);
    const elsewhere = starts.filter((start) => !above.some((each) => each.path === start.path));
    const rows = [
      ...folders.map((each) => link(".plain", each, icon("folder"))),
      ...manifests.map(choose),
    ];
    const trail = [...above, ...elsewhere].map((each) => link(".chip", each));
    return [
      h("div.row.trail", { role: "group", "aria-label": "Folders above" }, trail),
      h(
        "ul.folders",
        { tabindex: 0, "aria-label": "Folders within", "data-key": "folders" },
        rows.map((row) => h("li", row)),
      ),
      h("p.hint", `${count(pictures, "picture")} and ${count(folders.length, "folder")} in it.`),
    ];
  }

  dialog("medium", title, (close) => {
    folder.read(browsed, "", () => get(`folders?${new URLSearchParams({ path: browsed })}`));
    const path = h("input", {
      name: "path",
      required: true,
      spellcheck: "false",
      value: typed ?? (folder.value?.above.at(-1).path || browsed),
      oninput: ({ target }) => (typed = target.value),
    });
    return [
      folder.shown("Opening…", listing),
      folder.error && link("", { name: "Back to the start", path: "" }),
      form(
        "stack",
        ({ path }) => take(path).then(close),
        field("Folder or manifest", path),
        more?.(),
        h("button.primary", label),
      ),
    ];
  });
}
