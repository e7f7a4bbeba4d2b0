// A `.dropdown` closes on Escape, on a click elsewhere, and once something in it is chosen.

import { all, hear, on, one } from "./dom.js";

function close(menu) {
  if (menu.contains(document.activeElement)) one("summary", menu).focus({ preventScroll: true });
  menu.open = false;
}

export function mount(root) {
  const open = () => all(".dropdown[open]", root);
  root.addEventListener("click", ({ target }) => {
    const isChoice = target.closest(".popup :is(a, button)");
    for (const menu of open()) if (isChoice || !menu.contains(target)) close(menu);
  });
  hear("key", ({ name }) => name === "Escape" && open().forEach(close));
  on("keydown", ".dropdown[open]", (menu, event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by || event.target.matches("select")) return;
    event.preventDefault();
    const rows = all("summary, a, button", menu);
    rows.at((rows.indexOf(event.target) + by) % rows.length).focus();
  });
}
