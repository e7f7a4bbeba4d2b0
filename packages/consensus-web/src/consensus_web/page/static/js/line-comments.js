// Comments on the lines of a build. Each is a draft until the server has it, in every tab.
//
// A draft is {path, line, round, code, text}, where `line` is a side and a number: "new 12".
// It is posted on the round that it was begun in, and the server carries it to the latest.

import { activate } from "./cards.js";
import { all, hear, on, one, part } from "./dom.js";
import { lasting } from "./memory.js";

const keyOf = (log) => `line comments ${log}`;
const stored = (log) => lasting.get(keyOf(log)) ?? {};
const build = () => one("#build").dataset;
const idOf = ({ round, line, path }) => `${round} ${line} ${path}`;
const boxOf = (form) => one("textarea", form);

/** The drafts on screen, by their forms. */
const drafts = new Map();

function save(draft, text) {
  const kept = { ...stored(build().log), [idOf(draft)]: { ...draft, text } };
  if (!text) delete kept[idOf(draft)];
  lasting.set(keyOf(build().log), Object.keys(kept).length ? kept : null);
}

/** Find a draft's line, if it is on screen and reads as it did. */
function rowOf({ path, line, code }) {
  const row = one(`.diff-file[data-path="${CSS.escape(path)}"] [data-line="${line}"]:not([data-is-gone] *)`);
  return row && one("code", row).textContent === code ? row : null;
}

function show(draft) {
  const form = one("#line-composer form").cloneNode(true);
  const [side, number] = draft.line.split(" ");
  form.dataset.local = "";
  const place = `${side === "old" ? "removed " : ""}line ${number} of ${draft.path}`;
  part(form, "heading").textContent = `Comment on ${place}`;
  part(form, "code").textContent = draft.code;
  boxOf(form).value = draft.text ?? "";
  drafts.set(form, draft);
  return form;
}

/** Put each form under its line; or if that is folded away or has changed, above the diff. */
export function placeDrafts() {
  const [tray, focused] = [one("#unplaced-drafts"), document.activeElement];
  for (const [form, draft] of drafts) {
    const row = rowOf(draft);
    if (row ? form.previousElementSibling === row : form.parentNode === tray) continue;
    if (row) {
      row.after(form);
      row.closest("details").open = true;
    } else {
      tray.append(form);
      tray.hidden = false;
    }
    if (form.contains(focused)) focused.focus();
  }
  tray.hidden = !one("form", tray);
}

function close(form, hadFocus = form.contains(document.activeElement)) {
  const row = rowOf(drafts.get(form));
  if (row && hadFocus) one("button", row)?.focus({ preventScroll: true });
  drafts.delete(form);
  form.remove();
  placeDrafts();
}

function begin(button) {
  const row = button.closest(".code-line");
  const { path } = row.closest(".diff-file").dataset;
  const draft = { path, line: row.dataset.line, round: Number(build().round), code: one("code", row).textContent };
  for (const form of drafts.keys()) if (!boxOf(form).value) close(form);
  const form = [...drafts].find(([, each]) => rowOf(each) === row)?.[0] ?? show(draft);
  placeDrafts();
  boxOf(form).focus();
}

/** Show what is stored, which another tab may have written or posted. */
function restore() {
  const kept = stored(build().log);
  for (const [form, draft] of drafts) {
    const text = kept[idOf(draft)]?.text;
    delete kept[idOf(draft)];
    if (text === undefined && boxOf(form).value) close(form);
    else if (text && text !== boxOf(form).value) boxOf(form).value = text;
  }
  Object.values(kept).forEach(show);
  placeDrafts();
}

function post(form, { detail: { values } }) {
  const draft = drafts.get(form);
  const [side, number] = draft.line.split(" ");
  Object.assign(values, { Path: draft.path, Line: Number(number), Side: side, Round: draft.round });
  draft.sent = values.Text;
}

/** Forget what was posted, but not what was typed since. */
function posted(form) {
  const [draft, box] = [drafts.get(form), boxOf(form)];
  if (!draft) return;
  if (box.value.startsWith(draft.sent)) box.value = box.value.slice(draft.sent.length);
  save(draft, box.value);
  if (!box.value) close(form);
}

export function warnOfLineDrafts(dialog) {
  const form = one("#accept-build", dialog);
  if (form) part(form, "unposted").hidden = !Object.keys(stored(form.dataset.log)).length;
}

export function commentOnLines() {
  const FORM = "#build .composer";
  on("click", ".code-line > button", begin);
  on("input", FORM, (form) => save(drafts.get(form), boxOf(form).value));
  on("click", `${FORM} [data-part="discard"]`, ({ form }) => {
    save(drafts.get(form), "");
    close(form);
  });
  on("keydown", FORM, (form, { key, isComposing }) => {
    if (key === "Escape" && !isComposing && !boxOf(form).value) close(form, true);
  });
  on("sending", FORM, post);
  on("sent", FORM, posted);
  hear("acted", ({ card, answer }) => {
    const thread = card?.matches(".composer") && document.getElementById(answer.Thread.Id);
    if (thread && !all("textarea:focus").length) activate(thread, { reveal: true });
  });
  lasting.watch((isChanged) => isChanged(keyOf(build().log)) && restore());
  restore();
}
