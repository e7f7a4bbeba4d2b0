// Drops a press that was meant for something else: the second half of a double click or of a
// doubled key, or a click on a control that has only just taken another's place.
//
// A control is known by what it would do. So a button that now stands for a newer reply is another.

import { all, hear, notify } from "./dom.js";

const ACTS = "button[data-call], form[data-call] button:not([type=button]), [data-include]";
// Longer than a slow double click, and shorter than it takes to read anything.
const SETTLE_MS = 700;
// How long after a click its consequences may still move the page.
const WATCH_MS = 1500;
const MODIFIERS = ["Shift", "Control", "Meta", "Alt"];

/** When each control that is being held can be clicked again. */
const held = new Map();
/** When each control last came to do something else. */
const repurposed = new WeakMap();
let places = [];
let lastClick = { at: -Infinity };
let lastKey = null;
// The key that last pressed a control, and when the page last answered that.
let lastPress = null;

const now = () => performance.now();

function purposeOf(control) {
  if (!control) return null;
  const { call, args, dialog } = control.dataset;
  const form = control.type === "submit" ? control.form?.dataset : null;
  return JSON.stringify([call, args, dialog, form?.call, form?.args, control.textContent.trim()]);
}

/** Assistive technology is told, but nothing is dimmed: a flicker at each update would be worse. */
function hold(control) {
  const until = now() + SETTLE_MS;
  held.set(control, until);
  control.setAttribute("aria-disabled", "true");
  setTimeout(() => {
    if (held.get(control) !== until) return;
    held.delete(control);
    control.removeAttribute("aria-disabled");
  }, SETTLE_MS);
}

function placesInView() {
  return all(`${ACTS}, [data-dialog]`)
    .map((control) => ({ control, box: control.getBoundingClientRect() }))
    .filter(({ box }) => box.width && box.bottom > 0 && box.top < innerHeight)
    .map((place) => ({ ...place, purpose: purposeOf(place.control) }));
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const isAt = (a, b) => Math.abs(a.left - b.left) < 4 && Math.abs(a.top - b.top) < 4;

export function notePlaces() {
  places = placesInView();
}

/** Hold each control that stands where another did when the places were noted. */
export function holdNewcomers() {
  const before = places;
  notePlaces();
  for (const control of held.keys()) control.setAttribute("aria-disabled", "true"); // a refresh takes it off
  for (const { control, box, purpose } of places.filter((each) => each.control.matches(ACTS))) {
    if (before.some((was) => was.purpose === purpose && isAt(was.box, box))) continue;
    if (before.some((was) => was.purpose !== purpose && overlap(was.box, box))) hold(control);
    if (before.some((was) => was.control === control && was.purpose !== purpose)) repurposed.set(control, now());
  }
}

/** Hold whatever comes under the last click: by a scroll, or as a dialog or a menu opens or closes. */
function checkUnderClick() {
  const control = document.elementFromPoint(lastClick.x, lastClick.y)?.closest(ACTS);
  const purpose = purposeOf(control);
  if (control && purpose !== lastClick.purpose) hold(control);
  lastClick.purpose = purpose;
}

const isWatching = () => now() < lastClick.watchUntil;

function watchUnderClick() {
  if (document.querySelector("[data-is-busy]")) lastClick.watchUntil = now() + WATCH_MS;
  checkUnderClick();
  if (isWatching()) requestAnimationFrame(watchUnderClick);
  else lastClick.watchUntil = undefined;
}

function isStrayClick(control, { detail, clientX: x, clientY: y, target }) {
  if (isWatching()) checkUnderClick();
  const isStray = Boolean(control) && (detail > 1 || held.has(control));
  const isRepeat = detail > 1 || now() - lastClick.at < SETTLE_MS;
  if (isStray && !isRepeat) sayWhy();
  if (lastClick.watchUntil === undefined) requestAnimationFrame(watchUnderClick);
  // Filling in a field moves nothing, so whatever comes under the pointer next was scrolled there.
  const watchMs = target.closest("label, input, textarea") ? 0 : WATCH_MS;
  lastClick = { x, y, at: now(), watchUntil: now() + watchMs, purpose: purposeOf(control) };
  return isStray;
}

function isStrayKey(control) {
  const isAnswering = now() - lastPress?.at < SETTLE_MS || document.querySelector("[data-is-busy]");
  const isDoubled = lastKey && lastKey === lastPress?.key && isAnswering;
  const isUnread = Boolean(control) && now() - (repurposed.get(control) ?? -Infinity) < SETTLE_MS;
  if (isUnread && !isDoubled) sayWhy();
  lastPress = { key: lastKey, at: now() };
  return Boolean(control && (isDoubled || isUnread));
}

const sayWhy = () => notify("The page changed just as you pressed, so nothing was done. Look, and press again.");

function screen(event) {
  const control = event.target.closest(ACTS);
  // A click that a key or a script makes has no count.
  if (!(event.detail ? isStrayClick(control, event) : isStrayKey(control))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function noteKey({ key }) {
  if (MODIFIERS.includes(key)) return;
  if (key !== lastKey) lastPress = null;
  lastKey = key;
}

export function mount(root) {
  root.addEventListener("click", screen, true);
  root.addEventListener("keydown", noteKey, true);
  // Words can come with no key, as when they are dictated. The next Enter is then no repeat.
  for (const type of ["pointerdown", "input"]) root.addEventListener(type, () => (lastKey = lastPress = null), true);
  for (const type of ["event", "sending"]) hear(type, notePlaces);
  // The page is scrolled back into place just after this is announced.
  hear("refreshed", () => queueMicrotask(holdNewcomers));
  // However slow the server, the time to read starts when its answer is on screen.
  for (const type of ["acted", "dialog"]) hear(type, () => lastPress && (lastPress.at = now()));
}
