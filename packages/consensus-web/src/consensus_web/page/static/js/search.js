// The search dialog. A long list ends with a row that fetches the next part.

import { request } from "./api.js";
import { hear, inTurn, one, parse } from "./dom.js";
import { isComposing } from "./keys.js";

async function rowsFor(text, start) {
  return parse(await request(`/parts/search?${new URLSearchParams({ text, start })}`));
}

async function search(root) {
  const [query, results] = [one("#query", root), one("#results", root)];
  if (!query) return;
  try {
    results.replaceChildren(await rowsFor(query.value, 0));
  } catch (refusal) {
    results.textContent = refusal.message;
  }
}

async function showMore(button) {
  if (button.hasAttribute("data-is-busy")) return;
  button.setAttribute("data-is-busy", "");
  try {
    const rows = await rowsFor(button.dataset.text, button.dataset.start);
    const first = one(".row", rows);
    // Typing has replaced the list meanwhile.
    if (!button.isConnected) return;
    button.closest("li").replaceWith(rows);
    first?.focus();
  } catch (refusal) {
    button.textContent = `${refusal.message} Try again`;
    button.removeAttribute("data-is-busy");
  }
}

export function mount(root) {
  const searchInTurn = inTurn(() => search(root));
  hear("dialog", searchInTurn);
  root.addEventListener("input", ({ target }) => target.id === "query" && searchInTurn());
  root.addEventListener("keydown", async (event) => {
    if (event.target.id !== "query" || event.key !== "Enter" || isComposing(event)) return;
    await searchInTurn();
    one("#results a", root)?.click();
  });
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("#results [data-start]");
    if (button) showMore(button);
  });
}
