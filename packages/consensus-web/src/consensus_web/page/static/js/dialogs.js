// A button with `data-dialog` fetches that dialog and shows it. A menu opens beside its button.
// A choice with `data-reopens` fetches it again, with its value at the end of that address.

import { request } from "./api.js";
import { all, announce, notify, on, one, parse } from "./dom.js";

const EDGE = 8;

export async function openDialog(url, button) {
  let dialog;
  try {
    dialog = one("dialog", parse(await request(url)));
  } catch (refusal) {
    return notify(refusal.message);
  }
  for (const other of all("dialog")) other.close();
  document.body.append(dialog);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  if (dialog.classList.contains("menu")) placeBeside(dialog, button.getBoundingClientRect());
  announce("dialog", dialog);
  one("input[autofocus]:not([type=file])", dialog)?.select();
}

function placeBeside(dialog, { left, top, bottom }) {
  const fitsBelow = bottom + dialog.offsetHeight + EDGE <= innerHeight;
  dialog.style.left = `${Math.max(EDGE, Math.min(left, innerWidth - dialog.offsetWidth - EDGE))}px`;
  dialog.style.top = `${Math.max(EDGE, fitsBelow ? bottom : top - dialog.offsetHeight)}px`;
}

/** Up and Down go through the rows of a menu, or from the search box through its results. */
function step(dialog, event) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by || event.isComposing) return;
  event.preventDefault();
  const rows = all("input, .row", dialog);
  rows.at((rows.indexOf(document.activeElement) + by) % rows.length).focus();
}

/** A dialog's backdrop counts as the dialog, so only the pointer's place tells them apart. */
function isOnBackdrop({ target, clientX: x, clientY: y }) {
  if (!target.matches("dialog")) return false;
  const { left, right, top, bottom } = target.getBoundingClientRect();
  return x < left || x > right || y < top || y > bottom;
}

/** A click beside a dialog closes it. A selection that is dragged out of one does not. */
function closeOnBackdrop(root) {
  let beganThere = false;
  root.addEventListener("pointerdown", (event) => (beganThere = isOnBackdrop(event)));
  root.addEventListener("click", (event) => beganThere && isOnBackdrop(event) && event.target.close());
}

export function mount(root) {
  closeOnBackdrop(root);
  on("click", "[data-dialog]", (button) => openDialog(button.dataset.dialog, button));
  on("click", "dialog [data-close], dialog.palette a", (button) => button.closest("dialog").close());
  on("change", "[data-reopens]", async (choice) => {
    const place = all("[data-reopens]", choice.form).indexOf(choice);
    // Until then, the form would send what was chosen before.
    choice.form.setAttribute("data-is-busy", "");
    await openDialog(choice.dataset.reopens + encodeURIComponent(choice.value));
    choice.form.removeAttribute("data-is-busy");
    all("dialog[open] [data-reopens]")[place]?.focus();
  });
  on("keydown", "dialog.menu, dialog.palette", step);
  on("change", "[data-appearance]", ({ name, value }) => {
    document.documentElement.dataset[name] = value;
    // A cookie, so that the next screen comes in this theme and does not flash.
    document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=strict`;
  });
}
