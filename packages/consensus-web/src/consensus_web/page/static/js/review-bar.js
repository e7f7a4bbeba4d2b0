// Previous and Next go through all that has `data-left`, in the order of the text. When nothing is
// left, they go through the threads.

import { activate, activeCard } from "./cards.js";
import { all, announce, hear, notify, on, one } from "./dom.js";

let current = null;

const left = () => all("#main [data-left]");
const stops = () => (left().length ? left() : all("#main .card[data-state]"));

/** What has no passage comes first, unless its work is done. */
const offsetOf = (stop) => Number(stop.dataset.start ?? (stop.matches("#margin .applied") ? Infinity : -1));
const follows = (a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_PRECEDING ? 1 : -1);
const inOrder = (some) => [...new Set(some)].sort((a, b) => offsetOf(a) - offsetOf(b) || follows(a, b));

/** Split some stops into those before the current one, and those after it. */
function around(some) {
  if (!current?.isConnected) return [[], inOrder(some)];
  const ordered = inOrder([...some, current]);
  const place = ordered.indexOf(current);
  return [ordered.slice(0, place), ordered.slice(place + 1)];
}

function goTo(stop) {
  for (const change of all(".change[open]")) change.open = false;
  for (let fold = stop; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  const isCard = stop.matches(".card");
  activate(isCard ? stop : null, { reveal: true });
  if (!stop.closest("#margin, #changes")) stop.scrollIntoView({ block: "center" });
  if (!isCard) (one(":scope > summary", stop) ?? stop).focus({ preventScroll: true });
  announce("reached", stop);
}

function step(by) {
  const [before, after] = around(stops());
  const nextFile = one("#next-file");
  if (by > 0 && nextFile && !(after.length && left().length)) return nextFile.click();
  const stop = [...after, ...before].at(by > 0 ? 0 : -1) ?? current;
  if (stop?.isConnected) goTo(stop);
}

/** After a thread is dealt with, go on; and at the end, to the verdict. */
function advance() {
  const [before, after] = around(left());
  const stop = after[0] ?? before.find((each) => each.matches("[data-my-turn]"));
  if (stop) return goTo(stop);
  notify(before.length || one("#next-file") ? "No other thread here waits on you." : "Nothing else here waits on you.");
  one("#verdict-buttons > :last-child")?.focus({ preventScroll: true });
}

function showPosition() {
  const ordered = inOrder(stops());
  const place = ordered.indexOf(current) + 1;
  one("#position").textContent = place ? `${place} of ${ordered.length}` : "";
}

/** Find a card that holds words which are not posted, and is not the one in hand. */
function draftCard() {
  const written = all("#margin .card:not([hidden]) textarea").filter((box) => box.value.trim());
  return written.map((box) => box.closest(".card")).find((card) => card !== activeCard());
}

function show() {
  showPosition();
  const button = one("#to-draft");
  if (button) button.hidden = !draftCard();
}

export function mount(root) {
  const arrive = (stop) => {
    current = stop;
    show();
  };
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-step]");
    if (button) step(Number(button.dataset.step));
  });
  on("click", "#to-draft", () => draftCard() && activate(draftCard(), { reveal: true }));
  hear("activated", ({ card }) => arrive(card ?? current));
  hear("reached", arrive);
  hear("advance", advance);
  hear("refreshed", show);
  arrive(activeCard());
  if (location.hash === "#next") step(1);
}
