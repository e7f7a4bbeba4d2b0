// The editor. `base` is the text that the box was started from; every save merges against it.
// Every tab that edits a plan shows the same draft.

import { request } from "./api.js";
import { all, hear, inTurn, one, parse, part } from "./dom.js";
import { lasting } from "./memory.js";
import { difference, morphChildren } from "./morph.js";
import { editKey, saveEdit } from "./unsent.js";

const { plan } = one("#editor").dataset;
const [source, conflicts] = [one("#source"), one("#conflicts")];
const DRAFT = editKey(plan);
let base = "";
let isKept = true;
// Whether the stored draft is what this box holds. If not, it is not this tab's to erase.
let hasDraft = false;
let isShowing = false;

// A text box has only LF. The server's merge puts the plan's own line endings back.
const withLf = (text) => text.replace(/\r\n?/g, "\n");
const isChanged = () => source.value !== base;
const tell = (text) => (one("#saved").textContent = text);

const preview = inTurn(async () => {
  const html = await request(`/parts/preview?plan=${one("#editor").dataset.plan}`, { body: { Text: source.value } }).catch(() => null);
  if (html !== null) morphChildren(one("#preview"), parse(html));
});

function showState() {
  hasDraft = isChanged();
  one("#discard").hidden = !isChanged();
  tell(isChanged() ? "Not saved yet" : "");
  preview();
}

function changed() {
  if (isShowing) return;
  if (isChanged() || hasDraft) isKept = lasting.set(DRAFT, isChanged() ? { base, text: source.value } : null);
  showState();
}

/** Replace the selection by an editing command, which is the only way that keeps the undo history. */
function typeOver(text) {
  if (!text) return document.execCommand("delete");
  // Chromium takes seconds to insert a few thousand lines as text, but is quick with them as HTML.
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return document.execCommand("insertHTML", false, escaped) || document.execCommand("insertText", false, text);
}

/** Change only the lines that differ, as one step that can be undone. The cursor and the scroll stay. */
function replace(text) {
  const { value: was, scrollTop, selectionStart, selectionEnd } = source;
  if (was === text) return;
  const [first, last] = difference(was, text);
  const growth = text.length - was.length;
  // A selection cannot begin or end inside an emoji, so it is widened to whole lines.
  const start = was.slice(0, first).lastIndexOf("\n") + 1;
  const end = `${was}\n`.indexOf("\n", last);
  const middle = text.slice(start, end + growth);
  const focused = document.activeElement;
  source.focus({ preventScroll: true });
  source.setSelectionRange(start, end);
  isShowing = true;
  // Behind an open dialog, the box cannot take the focus.
  if (document.activeElement === source) typeOver(middle);
  isShowing = false;
  if (source.value !== text) source.value = text;
  const moved = (at) => (at <= first ? at : Math.max(at, last) + growth);
  source.setSelectionRange(moved(selectionStart), moved(selectionEnd));
  source.scrollTop = scrollTop;
  focused.focus({ preventScroll: true });
}

function show(text) {
  replace(text);
  changed();
}

/** Take up what another tab typed, saved or discarded. */
function adopt() {
  const draft = lasting.get(DRAFT);
  if (!isKept || (draft ? draft.base === base && draft.text === source.value : !isChanged())) return;
  base = draft?.base ?? base;
  replace(draft?.text ?? base);
  conflicts.hidden = true;
  showState();
  if (!draft) follow();
}

const saved = async () => withLf((await request(`/api/plans/${plan}`)).Text);

const save = inTurn(async () => {
  const text = source.value;
  try {
    const merged = await saveEdit(plan, { base, text });
    if (merged.Conflicts.length) return askWhich(merged, text);
    conflicts.hidden = true;
    const typedSince = source.value !== text;
    base = typedSince ? text : withLf(merged.Text);
    show(typedSince ? source.value : base);
    if (!typedSince) tell(`Saved as revision ${merged.Revision}${base === text ? "" : ", with someone else's changes"}`);
  } catch (refusal) {
    tell(`Not saved. ${refusal.message}`);
  }
});

/** Give one side of a conflict: its own words, marked, among a few that both sides share. */
function sideOf(words, isYours) {
  const [own, other] = isYours ? ["added", "removed"] : ["removed", "added"];
  const mark = (text) => Object.assign(document.createElement("mark"), { textContent: text });
  return words.flatMap(({ Op: op, Text: text }, index) => {
    if (op !== other) return op === own ? mark(text) : text;
    return [words[index - 1]?.Op, words[index + 1]?.Op].includes(own) ? [] : mark("(nothing)");
  });
}

function askWhich(merged, text) {
  const choices = merged.Conflicts.map((conflict, index) => {
    const choice = one("#conflict").content.cloneNode(true);
    one("legend", choice).textContent = `Line ${conflict.Line}`;
    for (const input of all("input", choice)) {
      input.name = `conflict-${index}`;
      one("pre", input.parentElement).append(...sideOf(merged.Clashes[index], input.value === "Yours"));
    }
    return choice;
  });
  part(conflicts, "list").replaceChildren(...choices);
  conflicts.hidden = false;
  tell("Not saved yet");
  one("input", conflicts).focus();
  conflicts.onsubmit = (event) => {
    event.preventDefault();
    // If more was typed meanwhile, these lines are out of date, and saving asks again.
    if (source.value === text) {
      base = withLf(merged.Current);
      show(withChoices(merged));
    }
    source.focus();
    save();
  };
}

function withChoices(merged) {
  const linesOf = (text) => withLf(text).match(/[^\n]*\n|[^\n]+/g) ?? [];
  const lines = linesOf(merged.Text);
  for (const [index, conflict] of [...merged.Conflicts.entries()].reverse()) {
    const chosen = conflict[conflicts.elements[`conflict-${index}`].value];
    lines.splice(conflict.Line - 1, linesOf(conflict.Current).length, withLf(chosen));
  }
  // A conflict's lines always end, though the text's last line may not.
  const text = lines.join("");
  return /[^\r\n]$/.test(merged.Text) ? text.replace(/\n$/, "") : text;
}

async function follow() {
  const now = await saved().catch(() => base);
  if (now === base) return;
  if (isChanged()) return conflicts.hidden && tell("Not saved yet. Someone else has saved; yours will be merged");
  base = now;
  show(now);
}

const draft = lasting.get(DRAFT);
base = draft?.base ?? (await saved());
source.value = draft?.text ?? base;
source.disabled = false;
source.setSelectionRange(0, 0);
source.focus();
showState();

source.addEventListener("input", changed);
source.addEventListener("scroll", () => {
  const share = source.scrollTop / (source.scrollHeight - source.clientHeight || 1);
  one("#preview").scrollTop = share * (one("#preview").scrollHeight - one("#preview").clientHeight);
});
one("#save").addEventListener("click", save);
one("#discard").addEventListener("click", () => {
  if (!confirm("Discard what you have not saved?")) return;
  conflicts.hidden = true;
  show(base);
  follow();
});
hear("refreshed", follow);
lasting.watch((mayHaveChanged) => mayHaveChanged(DRAFT) && adopt());
addEventListener("beforeunload", (event) => isChanged() && !isKept && event.preventDefault());
