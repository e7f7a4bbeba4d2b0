// What can be done with selected words: comment, ask, suggest, start a Subplan, or re-anchor.

import { showFailure } from "../actions.js";
import { call, request } from "../api.js";
import { activate, activeCard } from "../cards.js";
import { openDialog } from "../dialogs.js";
import { hear, notify, on, one, part } from "../dom.js";
import { refresh } from "../live.js";
import { lasting } from "../memory.js";
import { commentKey, threadArguments } from "../unsent.js";
import { planId, rangeOf, spanOf, visible } from "./page.js";

const KINDS = {
  comment: { heading: "Comment", hint: "What should change?" },
  question: { heading: "Question", hint: "It will be answered, and nothing rewritten." },
  suggest: { heading: "Suggestion", hint: "Why? (optional)" },
};
const DRAFT = commentKey(planId);
const LONGEST_QUOTE = 1000;

const [form, toolbar] = [one("#composer"), one("#selection")];
let draft = lasting.get(DRAFT);
// A passage that was selected while the draft was on another, and the kind of thread asked for.
let elsewhere = null;
// The call that moves a thread, while its new passage is being chosen.
let reanchoring = null;
// What was selected as the toolbar was touched. A phone drops the selection before the tap arrives.
let touched = null;

function selected() {
  if (touched) return touched;
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  return range?.intersectsNode(one("#text")) ? visible.span(range) : null;
}

function placeToolbar() {
  const span = selected();
  toolbar.hidden = !span;
  if (!span) return;
  part(toolbar, "reanchor").hidden = !reanchoring;
  // Beside the words it would cover a phone's handles and its own menu, so there it is docked.
  if (matchMedia("(hover: none)").matches) return;
  const last = [...rangeOf(span).getClientRects()].at(-1);
  const frame = one("#plan").getBoundingClientRect();
  const left = Math.min(last.right - frame.left - toolbar.offsetWidth / 2, frame.width - toolbar.offsetWidth - 8);
  toolbar.style.left = `${Math.max(left, 8)}px`;
  toolbar.style.top = `${last.bottom - frame.top + 8}px`;
}

/** Only words are stored, so that an empty composer in one tab erases nothing of another's. */
function keep(changes) {
  const hadWords = hasWords();
  draft = changes && { ...draft, ...changes };
  if (hadWords || hasWords()) lasting.set(DRAFT, hasWords() ? draft : null);
}

function locate() {
  const span = draft?.anchor && visible.find(draft.anchor);
  for (const edge of ["start", "end"]) form.dataset[edge] = span?.[edge] ?? "";
  part(form, "quote").classList.toggle("gone", !span);
}

function show() {
  form.hidden = !draft;
  showFailure(form, null);
  locate();
  part(form, "elsewhere").hidden = !elsewhere;
  if (!draft) return activeCard() === form && activate(null);
  const { kind, anchor, text = "", words = "" } = draft;
  part(form, "heading").textContent = `${KINDS[kind].heading}${anchor ? "" : " on the whole plan"}`;
  Object.assign(part(form, "quote"), { textContent: anchor?.Text ?? "", hidden: !anchor });
  Object.assign(form.elements.Text, { value: text, placeholder: KINDS[kind].hint });
  part(form, "words").value = words;
  part(form, "wording").hidden = kind !== "suggest";
  part(form, "settle").hidden = kind === "question";
}

/** Open the composer on the selection. What was typed in it already stays, and on its own passage. */
async function compose(kind) {
  const span = selected();
  const anchor = span && visible.anchor(span);
  const here = spanOf(form);
  const isElsewhere = span && hasWords() && (span.start !== here?.start || span.end !== here?.end);
  if (!isElsewhere && (span || !hasWords())) await moveTo({ kind, anchor });
  elsewhere = isElsewhere ? { kind, anchor } : null;
  openComposer();
}

async function moveTo({ kind, anchor }) {
  const source = kind === "suggest" ? await request(`/parts/plans/${planId}/source`, { body: { Anchor: anchor } }) : null;
  keep({ kind, anchor, source, words: isReworded() ? draft.words : source?.words });
  elsewhere = null;
}

function openComposer() {
  getSelection().removeAllRanges();
  show();
  activate(form, { reveal: true });
  (draft.kind === "suggest" ? part(form, "words") : form.elements.Text).focus({ preventScroll: true });
}

const isReworded = () => Boolean(draft?.words !== undefined && draft.words !== draft.source?.words);
const hasWords = () => Boolean(draft?.text) || isReworded();

function close() {
  elsewhere = null;
  keep(null);
  show();
}

async function reanchor() {
  await call(reanchoring, { Anchor: visible.anchor(selected()) });
  reanchoring = null;
  getSelection().removeAllRanges();
  await refresh();
}

export function mount() {
  const orSay = (work) => work.catch((refusal) => notify(refusal.message));
  document.addEventListener("selectionchange", placeToolbar);
  toolbar.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the selection
  toolbar.addEventListener("pointerdown", () => (touched = selected()));
  const release = () => {
    touched = null;
    placeToolbar();
  };
  toolbar.addEventListener("pointercancel", release);
  toolbar.addEventListener("click", () => setTimeout(release));
  document.addEventListener("pointerdown", ({ target }) => touched && !toolbar.contains(target) && release());
  on("click", "[data-compose]", (button) => orSay(compose(button.dataset.compose)));
  on("click", "[data-subplan]", (button) => {
    const quote = visible.anchor(selected()).Text.slice(0, LONGEST_QUOTE).toWellFormed();
    openDialog(`${button.dataset.subplan}&quote=${encodeURIComponent(quote)}`);
  });
  on("click", "[data-reanchor]", (button) => {
    reanchoring = button.dataset.reanchor;
    if (selected()) return orSay(reanchor());
    notify("Select the words that this thread is about.");
  });
  part(toolbar, "reanchor").addEventListener("click", () => orSay(reanchor()));
  hear("key", ({ name }) => {
    if (name === "Escape") reanchoring = null;
  });

  form.elements.Text.addEventListener("input", ({ target }) => keep({ text: target.value }));
  part(form, "words").addEventListener("input", ({ target }) => keep({ words: target.value }));
  part(form, "discard").addEventListener("click", (event) => {
    event.stopPropagation();
    if (!hasWords() || confirm("Discard what you wrote?")) close();
  });
  part(form, "move").addEventListener("click", () => orSay(moveTo(elsewhere).then(openComposer)));
  lasting.watch((isChanged) => {
    if (!isChanged(DRAFT) || !(hasWords() || lasting.get(DRAFT))) return;
    [draft, elsewhere] = [lasting.get(DRAFT), null];
    show();
  });
  let sentText = "";
  form.addEventListener("sending", ({ detail: { values } }) => {
    sentText = values.Text;
    Object.assign(values, threadArguments(draft));
  });
  form.addEventListener("sent", () => {
    const { value } = form.elements.Text;
    if (!draft || value === sentText) return close();
    keep({ text: value.replace(sentText, "") });
    show();
  });
  hear("acted", ({ card, answer }) => {
    if (card === form && !activeCard()) activate(document.getElementById(answer.Thread.Id), { reveal: true });
  });
  hear("activated", ({ card }) => {
    if (card === form || hasWords()) return;
    keep(null);
    form.hidden = true;
  });
  hear("revised", locate);
  if (hasWords()) show();
  else draft = null;
}
