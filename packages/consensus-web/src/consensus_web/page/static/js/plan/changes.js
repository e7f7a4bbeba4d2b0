// The changes that are not reviewed yet: new words are underlined, and each has a bar beside it.

import { activate } from "../cards.js";
import { all, announce, hear, on, one } from "../dom.js";
import { boxOf, bringIntoView, isNarrow, paint, spanOf, visible } from "./page.js";

const LEAST_HEIGHT = 14;

/** Give a bar's offset in the text, and the box that it stands beside. A picture has no words. */
function placeOf(bar) {
  const picture = bar.dataset.picture && all("#text img").find(({ src }) => src.includes(bar.dataset.picture));
  if (picture) return { bar, start: visible.offset(picture, 0), box: picture.getBoundingClientRect(), isGap: false };
  const span = spanOf(bar);
  return { bar, start: span.start, box: boxOf(span), isGap: span.start === span.end };
}

function placeBars() {
  const origin = one("#paper").getBoundingClientRect().top;
  const places = all("#changes .change").map(placeOf);
  // Several changes may share a line, and one bar must not cover another.
  let free = -Infinity;
  for (const { bar, box: { top, bottom, height }, isGap } of places.sort((a, b) => a.start - b.start)) {
    const from = Math.max(isGap ? bottom : top, free);
    free = Math.max(isGap ? from : top + height, from + LEAST_HEIGHT);
    bar.style.top = `${from - origin}px`;
    bar.style.setProperty("--height", `${free - from}px`);
  }
}

const newWords = (bars) => all(bars).flatMap((bar) => JSON.parse(bar.dataset.added).map(([start, end]) => ({ start, end })));

function showChanges() {
  paint("added", newWords("#changes .change:not(.own)"));
  paint("flagged", newWords("#changes .change.flagged"));
  placeBars();
}

function open(bar) {
  bar.open = true;
  bringIntoView(bar.getBoundingClientRect());
}

function nextChange() {
  const bars = all("#changes .change");
  if (!bars.length) return;
  activate(null);
  announce("reached", bars[(bars.findIndex((each) => each.open) + 1) % bars.length]);
}

/** Close every change, but for one that holds `kept`. */
function fold(kept) {
  for (const each of all(".change[open]")) each.open = each.contains(kept);
}

export function mount(root) {
  hear("refreshed", showChanges);
  hear("reached", (stop) => stop.matches(".change") && open(stop));
  hear("activated", ({ card }) => card && fold(null));
  hear("key", ({ name }) => {
    if (name === "]") nextChange();
    if (name === "Escape") fold(null);
  });
  on("click", "body", (_, { target }) => {
    if (!target.closest("[data-step]")) fold(target.closest("[data-fold]") ? null : target);
  });
  on("click", ".change:not([open]) > summary", ({ parentElement: bar }, event) => {
    event.preventDefault();
    activate(null);
    bar.open = true;
    if (isNarrow()) bringIntoView(bar.getBoundingClientRect());
  });
  new ResizeObserver(placeBars).observe(one("#text", root));
  showChanges();
}
