// Thread cards beside their passages, and the passages coloured by their threads.

import { activate, activeCard } from "../cards.js";
import { all, hear, isShown, on, one } from "../dom.js";
import { lasting } from "../memory.js";
import { boxOf, bringIntoView, isNarrow, paint, rangeOf, spanOf } from "./page.js";

const GAP = 10;
const STATES = ["applied", "resolved", "contested", "reopened"];

const margin = one("#margin");
const shownCards = () => all(".card", margin).filter(isShown);
// Where the active card stood when one of its controls was pressed, which is where it stays.
let pressedAt = null;

function overlaps(spans) {
  const shared = [];
  let reach = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start < reach) shared.push({ start, end: Math.min(end, reach) });
    reach = Math.max(reach, end);
  }
  return shared;
}

function colour(cards) {
  const spansOf = (some) => some.map(spanOf).filter(Boolean);
  for (const state of STATES) paint(state, spansOf(cards.filter((card) => card.dataset.state === state)));
  paint("overlap", overlaps(spansOf(cards.filter((card) => card.dataset.state !== "applied"))));
  paint("active", spansOf(cards.filter((card) => card === activeCard())));
}

/** The active card stands level with its passage, and the others make room above and below it. */
function stack(cards) {
  const origin = margin.getBoundingClientRect().top;
  const end = one("#text").getBoundingClientRect().bottom - origin;
  const places = cards.map((card) => {
    const span = spanOf(card);
    const top = span ? Math.max(boxOf(span).top - origin - GAP, 0) : card.dataset.state === "applied" ? end : 0;
    return { card, span, top, height: card.offsetHeight + GAP };
  });
  places.sort((a, b) => a.top - b.top);
  const pinned = Math.max(places.findIndex(({ card, span }) => span && card === activeCard()), 0);
  if (pressedAt?.card === activeCard() && pinned) places[pinned].top = pressedAt.top;
  for (let i = pinned + 1; i < places.length; i++) {
    places[i].top = Math.max(places[i].top, places[i - 1].top + places[i - 1].height);
  }
  for (let i = 1; i < pinned; i++) places[i].top = Math.max(places[i].top, places[i - 1].top + places[i - 1].height);
  for (let i = pinned - 1; i >= 0; i--) places[i].top = Math.min(places[i].top, places[i + 1].top - places[i].height);
  for (const { card, top } of places) card.style.top = `${top}px`;
  margin.style.minHeight = `${places.length ? places.at(-1).top + places.at(-1).height : 0}px`;
}

const resized = new ResizeObserver(() => requestAnimationFrame(restack));

function restack() {
  if (!isNarrow()) return stack(shownCards());
  for (const each of [margin, ...all(".card", margin)]) each.removeAttribute("style");
}

function arrange() {
  for (const each of [one("#text"), ...all(".card", margin)]) resized.observe(each);
  colour(shownCards());
  restack();
  margin.setAttribute("data-is-arranged", "");
}

function reveal(card) {
  const span = spanOf(card);
  let fold = span && rangeOf(span).startContainer.parentElement;
  while ((fold = fold?.closest("details:not([open])"))) fold.open = true;
  arrange();
  if (span || !isNarrow()) bringIntoView(span ? boxOf(span) : card.getBoundingClientRect());
}

/** Activate the thread under a click. Where several overlap, each click takes the next. */
function pick(_, event) {
  if (!getSelection().isCollapsed || event.target.closest("a, summary")) return;
  const { clientX: x, clientY: y } = event;
  const isUnder = ({ left, right, top, bottom }) => left <= x && x <= right && top - 3 <= y && y <= bottom + 3;
  const under = shownCards()
    .filter((card) => spanOf(card) && [...rangeOf(spanOf(card)).getClientRects()].some(isUnder))
    .sort((a, b) => a.dataset.end - a.dataset.start - (b.dataset.end - b.dataset.start));
  const card = under[(under.indexOf(activeCard()) + 1) % under.length] ?? null;
  activate(card, { reveal: Boolean(card) && isNarrow() });
}

function setFilter(name) {
  one("#filter").value = name;
  margin.setAttribute("data-is-filtered", name);
  lasting.set("filter", name);
}

function followLink() {
  const card = document.getElementById(location.hash.slice(1));
  if (card?.parentElement === margin) activate(card, { reveal: true });
}

/** On a narrow screen the cards follow the text, where a draft would be out of sight. */
function openDraft() {
  const box = all(".card:not([hidden]) textarea", margin).find(({ value }) => value.trim());
  if (box && isNarrow() && !activeCard()) activate(box.closest(".card"), { reveal: true });
}

export function mount() {
  setFilter(lasting.get("filter") ?? "all");
  on("change", "#filter", ({ value }) => {
    setFilter(value);
    activate(null);
  });
  on("click", "#text", pick);
  hear("activated", ({ card, reveal: wanted, still }) => {
    pressedAt = still && card.parentElement === margin ? { card, top: parseFloat(card.style.top) } : null;
    if (card && (wanted || (isNarrow() && !still))) reveal(card);
    else arrange();
  });
  hear("refreshed", arrange);
  addEventListener("hashchange", followLink);
  addEventListener("resize", restack);
  arrange();
  followLink();
  openDraft();
}
