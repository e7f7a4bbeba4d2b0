// The screen of a build, and the dialogs about builds on any screen.

import { activate } from "./cards.js";
import { openDialog } from "./dialogs.js";
import { all, hear, isShown, on, one } from "./dom.js";
import { commentOnLines, placeDrafts, warnOfLineDrafts } from "./line-comments.js";

/** Up and Down go through the lines, so that Tab need not. */
function step(button, event) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const buttons = all(".diff-file[open] .code-line > button");
  buttons[buttons.indexOf(button) + by]?.focus();
}

/** Unfold and go to the file, flag or thread that the address names. */
function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  const fold = target.closest("details");
  if (fold) fold.open = true;
  if (target.matches(".card")) activate(target, { reveal: true });
  target.scrollIntoView();
}

/** Posting on a round counts as reviewing it. The address keeps the comparison till it is marked so. */
function keepComparison() {
  const [url, { since }] = [new URL(location.href), one("#build").dataset];
  if (!since || url.searchParams.has("since")) return;
  url.searchParams.set("since", since);
  history.replaceState(null, "", url);
}

/** A thread that moved with its line is drawn afresh, draft and all, so its old card can go. */
function dropMovedCards() {
  const twinOf = (box) => one(`[data-draft="${CSS.escape(box.dataset.draft)}"]:not([data-is-gone] *)`);
  for (const gone of all("#build [data-is-gone]")) {
    const boxes = all("textarea[data-draft]", gone);
    if (!boxes.every(twinOf)) continue;
    const writing = boxes.find((box) => box === document.activeElement);
    gone.remove();
    if (!writing) continue;
    const twin = twinOf(writing);
    if (!isShown(twin)) twin.closest("details").open = true;
    twin.focus();
    twin.setSelectionRange(writing.selectionStart, writing.selectionEnd);
  }
}

export function reviewBuilds() {
  hear("dialog", warnOfLineDrafts);
  on("sent", "[data-next-dialog]", ({ dataset }) => openDialog(dataset.nextDialog));
  if (!one("#build")) return;
  commentOnLines();
  // What comes next, such as Commit, is at the top.
  on("sent", "#accept-build", () => scrollTo(0, 0));
  on("keydown", ".code-line > button", step);
  on("click", "#build a[href^='#']", ({ hash }) => reveal(hash.slice(1)));
  addEventListener("hashchange", () => reveal(location.hash.slice(1)));
  hear("refreshed", () => {
    placeDrafts();
    dropMovedCards();
    keepComparison();
  });
  keepComparison();
  reveal(location.hash.slice(1));
}
