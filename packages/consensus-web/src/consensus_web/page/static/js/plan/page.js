// What the plan's modules share.

import { announce, hear, one } from "../dom.js";
import { VisibleText } from "./text.js";

const root = one("#plan");

export const planId = root.dataset.plan;
export const revision = () => Number(root.dataset.revision);

export let visible = new VisibleText(one("#text"));
let counted = revision();

// This module loads first, so the text is counted again before anything else hears of a refresh.
hear("refreshed", () => {
  if (counted === revision()) return;
  [visible, counted] = [new VisibleText(one("#text")), revision()];
  announce("revised");
});

/** Tell whether threads and changes open in a sheet, for want of room beside the text. */
export const isNarrow = () => getComputedStyle(root).getPropertyValue("--narrow") === "1";

/** Give the passage in an element's `data-start` and `data-end`, if it has one. */
export function spanOf({ dataset: { start, end } }) {
  return start ? { start: Number(start), end: Number(end) } : null;
}

export const rangeOf = ({ start, end }) => visible.range(start, end);

/** Measure a passage; or if it is folded away, the fold. */
export function boxOf(span) {
  const range = rangeOf(span);
  const fold = range.startContainer.parentElement?.closest("details:not([open])");
  return (fold ?? range).getBoundingClientRect();
}

// Later ones lie on top. None has a `priority`: WebKit crashes on a line where those are out of order.
const HIGHLIGHTS = ["added", "flagged", "applied", "resolved", "contested", "reopened", "overlap", "active"];
for (const name of HIGHLIGHTS) CSS.highlights.set(name, new Highlight());

/** Colour passages by `::highlight(name)`, which leaves the DOM, and so the selection, alone. */
export function paint(name, spans) {
  const highlight = CSS.highlights.get(name);
  highlight.clear();
  for (const span of spans) highlight.add(rangeOf(span));
}

/** Scroll a box to the upper part of the window, unless it is there already. */
export function bringIntoView({ top }) {
  const least = one("#bar").getBoundingClientRect().bottom + 48;
  const most = isNarrow() ? least + 48 : innerHeight * 0.45; // a sheet covers the rest
  if (top < least || top > most) scrollBy(0, top - (isNarrow() ? least : Math.max(least, innerHeight * 0.25)));
}
