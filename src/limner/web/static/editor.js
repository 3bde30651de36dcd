// An open document: the bar of controls above it, and what Limner has to say about its plan.

import {
  checkbox, count, failure, field, fill, form, h, icon, iconButton, notes, select, toast, waiting,
} from "./dom.js";
import { offerDownloads } from "./downloads.js";
import { reader } from "./reader.js";

const METHODS = { auto: "Meaning", paper: "The paper’s", keywords: "Keywords" };
const LEGEND =
  "The stronger the line beside a paragraph, the more it calls for a picture. " +
  "+ adds one. What you pin or edit stays when you ask for a new proposal.";

export function editor(draft, close) {
  const { article, draw: drawText } = reader(draft);
  const [report, tally] = [h("div.report"), h("span.hint", { role: "status" })];
  const k = h("input", { type: "number", min: 1, max: 1000, placeholder: "Auto", onchange: soon });
  const method = select(METHODS, "auto", soon);
  const weak = checkbox("Weak matches", false, soon);
  const undo = iconButton("undo", "Undo", () => travel(draft.undo));
  const redo = iconButton("redo", "Redo", () => travel(draft.redo));
  const controls = form(
    "row.controls",
    propose,
    field("Pictures", k),
    field("Method", method),
    weak,
    h("button", "Propose again"),
  );
  const save = h(
    "button.primary",
    { onclick: () => offerDownloads(draft) },
    icon("download"),
    "Download",
  );
  const bar = h(
    "div.bar",
    h(
      "div.row.name",
      iconButton("close", "Close the document", close),
      h("strong", draft.document.name),
      tally,
    ),
    controls,
    h("div.row.finish", undo, redo, save),
  );
  let turn, timer;

  /** A few clicks on the number's arrows make one proposal. */
  function soon() {
    if (!controls.reportValidity()) return;
    turn = Symbol();
    clearTimeout(timer);
    timer = setTimeout(() => controls.requestSubmit(), 250);
  }

  /** A proposal that is still on its way will be ignored. */
  function abandon() {
    clearTimeout(timer);
    turn = null;
  }

  function travel(step) {
    abandon();
    step();
    draw();
  }

  async function propose() {
    clearTimeout(timer);
    const mine = (turn = Symbol());
    const options = {
      k: k.valueAsNumber || null,
      method: method.value,
      fill: weak.control.checked,
    };
    fill(tally, waiting("Choosing pictures…"));
    bar.classList.add("busy");
    try {
      let plan, proposal;
      do {
        // An edit made in the meantime must not be lost.
        plan = draft.plan;
        proposal = await draft.propose(options);
      } while (turn === mine && draft.plan !== plan);
      if (turn !== mine) return;
      turn = null;
      draft.accept(proposal);
    } catch (error) {
      if (turn !== mine) return;
      turn = null;
      drawTally();
      fill(report, failure(error, propose));
      if (report.getBoundingClientRect().top < 0) toast(error.message);
    }
  }

  function drawTally() {
    const { placements } = draft.plan;
    const pinned = placements.filter((each) => each.pinned).length;
    fill(tally, count(placements.length, "picture") + (pinned ? `, ${pinned} pinned` : ""));
    bar.classList.remove("busy");
  }

  function draw() {
    const { plan } = draft;
    drawText();
    undo.ariaDisabled = String(!draft.past.length);
    redo.ariaDisabled = String(!draft.future.length);
    if (turn) return; // The controls hold what the user is asking for.
    [k.value, method.value, weak.control.checked] = [plan.k ?? "", plan.method, plan.fill];
    const sent = plan.phrases.length ? [`Searched online for: ${plan.phrases.join("; ")}.`] : [];
    fill(report, notes([...plan.notes, ...sent, ...plan.notices]));
    drawTally();
  }

  function onKey(event) {
    const isEditing = event.target.closest("input:not([type=checkbox]), textarea, dialog");
    if (isEditing || !(event.ctrlKey || event.metaKey)) return;
    const step = { z: event.shiftKey ? draft.redo : draft.undo, y: draft.redo }[
      event.key.toLowerCase()
    ];
    if (!step) return;
    event.preventDefault();
    travel(step);
  }

  draft.onchange = draw;
  draw();
  if (!draft.plan.planned) propose();
  return {
    element: h("div.editor", bar, h("div.sheet", report, h("p.hint.legend", LEGEND), article)),
    onKey,
    abandon,
  };
}
