// The sidebar: its tree loads as it is opened, keeps its scroll, and is a drawer on a phone.

import { all, hear, on, one } from "./dom.js";
import * as dragging from "./dragging.js";
import * as folds from "./folds.js";
import { refreshSidebar } from "./live.js";
import { passing } from "./memory.js";

const MOVE = /^POST \/api\/items\/(.+)\/move$/;

/** Morphing leaves `open` alone, so follow what the server has opened. */
function showFolds(tree) {
  for (const fold of all("[data-fold]", tree)) fold.open = folds.isOpen(fold.dataset.fold, "filled" in fold.dataset);
}

function toggle({ parentElement: fold }) {
  // The click has yet to toggle it.
  if (fold.open) return folds.close(fold.dataset.fold, fold.parentElement.matches(".project, :has(> [aria-current])"));
  folds.open(fold.dataset.fold);
  refreshSidebar();
}

async function showMore(button) {
  const { next } = button.parentElement.dataset;
  const hadFocus = button === document.activeElement;
  folds.showRows(button.closest("[data-fold]").dataset.fold, button.dataset.rows);
  await refreshSidebar();
  if (hadFocus && !button.isConnected) document.getElementById(`node-${next}`)?.querySelector(".row").focus();
}

/** Show what the person has just made or moved. */
function showResult({ answer: { Node: node, Folder: folder, Project: project } }, { target }) {
  const item = (node ?? folder)?.Id ?? MOVE.exec(target.dataset.call)?.[1];
  if (item) folds.reveal(item);
  else if (target.dataset.call === "POST /api/projects") folds.open(project.Id);
}

export function mount(sidebar) {
  const tree = one("#tree", sidebar);
  for (const type of ["refreshed", "sidebar-refreshed"]) hear(type, () => showFolds(tree));
  hear("sent", showResult);
  on("click", "#tree summary", toggle);
  on("click", "#tree [data-rows]", showMore);
  tree.scrollTop = passing.get("tree") ?? 0;
  const current = one("[aria-current]", tree)?.getBoundingClientRect();
  const { top, bottom, height } = tree.getBoundingClientRect();
  if (current && (current.top < top || current.bottom > bottom)) tree.scrollTop += current.top - top - height / 2;
  addEventListener("pagehide", () => passing.set("tree", tree.scrollTop));
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#sidebar, dialog")) {
      sidebar.toggleAttribute("data-is-open", Boolean(target.closest("[data-drawer]")));
    }
  });
  dragging.mount(tree);
}
