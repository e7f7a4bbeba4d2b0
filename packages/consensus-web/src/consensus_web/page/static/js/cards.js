// One card is active. After acting on it, the next that waits on you is, unless the
// control has `data-stays`.

import { request } from "./api.js";
import { all, announce, hear, isShown, notify, on, one, parse } from "./dom.js";
import { holdingStill } from "./live.js";
import { holdNewcomers, notePlaces } from "./misclicks.js";

const CARDS = ".card[tabindex]";

export const activeCard = () => one(".card[data-is-active]");

/** With `reveal`, also bring it into view and give it the focus. With `still`, it stays where it is. */
export function activate(card, { reveal = false, still = false } = {}) {
  if (card !== activeCard()) {
    activeCard()?.removeAttribute("data-is-active");
    card?.setAttribute("data-is-active", "");
  }
  announce("activated", { card, reveal, still });
  if (!(card && reveal)) return;
  card.focus({ preventScroll: true });
  if (!card.closest("#margin")) card.scrollIntoView({ block: "nearest" });
}

/** List the shown cards, starting after one and coming round to it. */
function following(card, by = 1) {
  const cards = all(CARDS).filter((each) => each === card || isShown(each));
  if (by < 0) cards.reverse();
  const after = cards.indexOf(card) + 1;
  return [...cards.slice(after), ...cards.slice(0, after)];
}

const waitsOnMe = (card) => card.isConnected && card.hasAttribute("data-my-turn");

function goTo(card, otherwise) {
  if (card) activate(card, { reveal: true });
  else notify(otherwise);
}

function onKey({ name, event }) {
  const card = activeCard();
  if (name === "j" || name === "k") goTo(following(card, name === "j" ? 1 : -1)[0], "There are no threads.");
  if (name === "n") goTo(following(card).find(waitsOnMe), "Nothing here waits on you.");
  if (name !== "Escape") return;
  if (event.target.matches("textarea") && card?.matches(CARDS)) return card.focus({ preventScroll: true });
  event.target.blur();
  activate(null);
}

function fill(target, html) {
  notePlaces();
  holdingStill(() => target.replaceChildren(parse(html)));
  holdNewcomers();
}

/** A card's diff is fetched when it is first seen, since a plan may have hundreds. */
const seen = new IntersectionObserver(async (entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    seen.unobserve(target);
    request(target.dataset.load).then(
      (html) => fill(target, html),
      () => {}, // the next refresh watches it again
    );
  }
});
const watchDiffs = () => all("[data-load]:empty").forEach((each) => seen.observe(each));

/** Go to the next card that waits. Where there is a review bar, that knows what is next. */
function advance(queue) {
  if (one("#review-bar")) return announce("advance");
  goTo([...queue, ...all(CARDS)].find(waitsOnMe), "Nothing else here waits on you.");
}

/** The control that was pressed may be gone, and the focus with it. */
function recoverFocus() {
  if (document.activeElement !== document.body) return;
  (activeCard() ?? one("#verdict-buttons > :last-child") ?? one("#main")).focus({ preventScroll: true });
}

export function triage() {
  let queue = [];
  let isPressing = false;
  for (const type of ["pointerdown", "click", "keydown"]) {
    document.addEventListener(type, () => (isPressing = type === "pointerdown"), true);
  }
  on("click", ".card[tabindex], .composer", (card, { target }) => {
    if (target.closest("[data-deactivate]")) return activate(null);
    activate(card, { still: Boolean(target.closest("button, textarea, a, summary")) });
  });
  on("focusin", ".card[tabindex] :is(textarea, button, a), .composer textarea", (field) => {
    // A press waits for its click, or the card would unfold and move from under the pointer.
    if (!isPressing && field.matches(":focus-visible:not([data-deactivate])")) activate(field.closest(".card"));
  });
  hear("key", onKey);
  // Taken before the call, because the card may be gone after it.
  hear("sending", ({ card }, { target }) => {
    const subject = target.matches("#sign-off") && one("#inbox") ? activeCard() : card;
    queue = subject?.matches(CARDS) && !target.hasAttribute("data-stays") ? following(subject) : [];
  });
  hear("acted", () => {
    const movedOn = activeCard() && activeCard() !== queue.at(-1);
    if (queue.length && !movedOn && !document.activeElement.matches("textarea")) advance(queue);
    recoverFocus();
  });
  hear("refreshed", watchDiffs);
  watchDiffs();
}
