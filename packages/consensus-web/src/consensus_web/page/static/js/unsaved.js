// A form that differs from what is saved says so, marks the fields, and offers to discard them.
//
// This holds for every `form.fields` that makes a call. One whose fields are not kept, such as a
// vote, opts out with `data-transient`. A dialog's form counts only if it edits a stored text.

import { all, hear, one } from "./dom.js";

const FORMS = "form.fields[data-call]:not([data-transient], .card *)";
const FIELDS = "input:not([type=hidden], [type=file], [readonly]), select, textarea";

const isTick = (field) => field.type === "checkbox" || field.type === "radio";

// For each form whose call is under way: the fields changed since, and the answer once it is in.
const saves = new Map();

function isWatched(form) {
  if (!form?.matches(FORMS)) return false;
  return !form.closest("dialog") || all("[data-draft]", form).some((field) => field.defaultValue);
}

function isChanged(field) {
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  const options = [...field.options];
  if (field.multiple) return options.some((option) => option.selected !== option.defaultSelected);
  const saved = options.findLast((option) => option.defaultSelected) ?? options.find((option) => !option.disabled);
  return saved !== undefined && !saved.selected;
}

function unsavedIn(form) {
  const save = saves.get(form);
  const changed = all(FIELDS, form).filter(isChanged);
  return save?.answer ? changed.filter((field) => save.since.has(field)) : changed;
}

function newNote() {
  const note = Object.assign(document.createElement("span"), { className: "unsaved-note", role: "status" });
  const discard = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
  discard.textContent = "Discard the changes";
  note.dataset.local = "";
  note.append("Not saved yet.", discard);
  return note;
}

function mark(form) {
  const unsaved = unsavedIn(form);
  for (const field of all(FIELDS, form)) field.toggleAttribute("data-is-unsaved", unsaved.includes(field));
  const note = one(".unsaved-note", form);
  if (!unsaved.length) note?.remove();
  // After the buttons, so that none of them moves.
  else if (!note) (all(".buttons", form).at(-1) ?? form).append(newNote());
}

/** Show the saved values, except in the fields to `keep`, and in one that reveals a new secret. */
function reset(form, keep = []) {
  const stateOf = (field) => (isTick(field) ? { checked: field.checked } : { value: field.value });
  const kept = [...keep, ...all("[readonly]", form)].map((field) => [field, stateOf(field)]);
  // A field named "reset" would hide the form's own method.
  HTMLFormElement.prototype.reset.call(form);
  for (const [field, state] of kept) Object.assign(field, state);
}

function discard(form) {
  const changed = unsavedIn(form);
  reset(form);
  // Which also makes the browser forget their drafts.
  for (const field of changed) field.dispatchEvent(new Event("input", { bubbles: true }));
  changed[0]?.focus();
}

export function mount(root) {
  const forms = () => all(FORMS, root).filter(isWatched);
  const markAll = () => forms().forEach(mark);
  const listen = (type, handle) =>
    root.addEventListener(type, (event) => {
      const form = event.target.form ?? event.target;
      if (isWatched(form)) handle(form, event);
    });

  listen("input", (form, { target }) => {
    saves.get(form)?.since.add(target);
    mark(form);
  });
  listen("click", (form, { target }) => target.matches(".unsaved-note button") && discard(form));
  listen("sending", (form, { target }) => target === form && saves.set(form, { since: new Set() }));
  listen("sent", (form, { target, detail }) => {
    if (target !== form) return;
    saves.get(form).answer = detail.answer;
    mark(form);
  });
  hear("acted", ({ answer }) => {
    for (const [form, save] of saves) {
      if (save.answer !== answer) continue;
      saves.delete(form);
      // The server may have stored something else, such as a name without its spaces.
      reset(form, save.since);
      mark(form);
    }
  });
  hear("refreshed", markAll);
  hear("dialog", markAll);
  // Another tab may have changed a draft.
  addEventListener("storage", markAll);
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) saves.clear();
    markAll();
  });
  // Drafts outlast the page. Ticks, choices and secrets do not, so the browser asks first.
  addEventListener("beforeunload", (event) => {
    if (forms().flatMap(unsavedIn).some((field) => !("draft" in field.dataset))) event.preventDefault();
  });
  markAll();
}
