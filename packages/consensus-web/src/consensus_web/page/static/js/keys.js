// A key presses whatever has it as `data-key`: in the form being written, the active card, or the page.

import { all, announce, isShown, notify, on, one } from "./dom.js";

const ALWAYS_THERE = "#sidebar, #thread-bar, #tasks";
// The keys that are listened for, and press nothing.
const MOVES = "jkn]";
// Longer than the pause between two words.
const TYPING_MS = 1500;

let typingUntil = 0;

export const isComposing = (event) => event.isComposing || event.keyCode === 229;

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  if (!(ctrlKey || metaKey)) return key;
  return `Ctrl+${shiftKey ? "Shift+" : ""}${key.length === 1 ? key.toLowerCase() : key}`;
}

function targetOf(name, event) {
  const has = (element) => element.dataset.key === name && (isShown(element) || element.closest(ALWAYS_THERE));
  const near = event.target.closest("form") ?? one(".card[data-is-active]");
  const elsewhere = one("dialog[open]") ? [] : all("[data-key]").filter((each) => !each.closest(".card"));
  return [...(near ? all("[data-key]", near) : []), ...elsewhere].find(has);
}

/** Words that miss their box must press nothing: the second letter of "Wait" would approve. */
function isTyping(name) {
  if ([...name].length > 1) return false;
  const isShortcut = MOVES.includes(name) || all("[data-key]").some((each) => each.dataset.key === name);
  const goesOn = performance.now() < typingUntil;
  if (goesOn) notify("To write, click in a box first.");
  if (goesOn || !(isShortcut || name === " ")) typingUntil = performance.now() + TYPING_MS;
  return goesOn;
}

function press(event) {
  if (isComposing(event)) {
    // Safari would take the Enter that confirms a composition as a submit.
    if (event.key === "Enter" && !event.isComposing) event.preventDefault();
    return;
  }
  const name = nameOf(event);
  const writing = event.target.matches("input:not(.hidden-text > *), textarea, select");
  if (event.altKey || (writing && name !== "Escape" && !name.startsWith("Ctrl+"))) return;
  if (name === "Ctrl+Enter" && event.target.form) {
    event.preventDefault();
    return event.target.form.requestSubmit();
  }
  if (isTyping(name)) return;
  const target = targetOf(name, event);
  if (!target) return one("dialog[open]") || announce("key", { name, event });
  event.preventDefault();
  // A held key would settle one thread after another, unread.
  if (event.repeat) return;
  if (target.matches("textarea")) target.focus();
  else target.click();
}

export function listenToKeys() {
  document.addEventListener("keydown", press);
  document.addEventListener("pointerdown", () => (typingUntil = 0));
  // Whoever opens a fold to write in it starts typing at once.
  on("click", "details[data-writes]:not([open]) > summary", ({ parentElement: fold }, event) => {
    event.preventDefault();
    fold.open = true;
    one("input, textarea", fold).focus();
  });
}
