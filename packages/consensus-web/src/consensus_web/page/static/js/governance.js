// Held actions and workflows: sends a note with an answer, says what came of it, and opens a new run.

import { all, hear, notify, one } from "./dom.js";

const noteBeside = (element) => {
  const answers = element.closest?.(".answers");
  return answers && one("textarea", answers);
};

export function mount(root) {
  root.addEventListener("sending", ({ target, detail }) => {
    const note = noteBeside(target);
    if (note) detail.values.note = note.value;
    // Left out, a schedule's input would stay; but its field was emptied.
    if (detail.values.input === null) detail.values.input = {};
  });
  root.addEventListener("sent", ({ target, detail: { answer } }) => {
    if (target.matches("[data-opens-run]")) return location.assign(`/records/${answer.id}`);
    // A secret left in its field would go out again, with whatever address is typed next.
    for (const secret of all("[data-sent-once]", target)) secret.value = "";
    const note = noteBeside(target);
    if (!note) return;
    // A card that is being written in stays on the screen, and its draft would be kept.
    note.value = "";
    note.dispatchEvent(new Event("input", { bubbles: true }));
    note.blur();
  });
  hear("acted", ({ answer }) => {
    if (!answer?.summary || !answer.runId) return;
    // A failure must outlast a notice, so it is read on the run's own screen.
    if (answer.resumeStatus === "failed") location.assign(`/records/${answer.runId}`);
    else notify(answer.summary);
  });
}
