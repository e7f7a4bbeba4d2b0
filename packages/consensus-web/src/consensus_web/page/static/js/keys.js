// A key presses whatever has it as `data-key`: in the form being written, the active card, or the page.

import { all, announce, isShown, one } from "./dom.js";

const ALWAYS_THERE = "#sidebar, #thread-bar, #tasks";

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
}
