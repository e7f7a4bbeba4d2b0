// Dragging a row of the tree moves its item.

import { call } from "./api.js";
import { notify, on, one } from "./dom.js";
import { reveal } from "./folds.js";
import { refresh } from "./live.js";

// The share of a row, at its top and its bottom, that means beside it and not in it.
const EDGE = 0.28;

const idOf = (node) => node.id.slice("node-".length);
const asParent = (node) => (node.matches(".project") ? null : idOf(node));

function zoneOf(row, { clientY }) {
  const { top, height } = row.getBoundingClientRect();
  const { kind } = row.closest("li").dataset;
  const share = (clientY - top) / height;
  const edge = { project: 0, document: 0.5 }[kind] ?? EDGE;
  return share < edge ? "before" : share > 1 - edge ? "after" : "into";
}

function destination(row, zone) {
  const node = row.closest("li");
  const project = idOf(node.closest(".project"));
  if (zone === "into") return { Project: project, Parent: asParent(node) };
  const next = zone === "before" ? node : node.nextElementSibling;
  // Rows that are left out name the first of them.
  const before = next && (next.dataset.next ?? idOf(next));
  return { Project: project, Parent: asParent(node.parentElement.closest("li")), Before: before };
}

async function move(item, place) {
  if (place.Before === item) return;
  try {
    await call(`POST /api/items/${item}/move`, place);
  } catch (refusal) {
    return notify(refusal.message);
  }
  reveal(item);
  await refresh();
}

export function mount(tree) {
  let dragged = null;
  const unmark = () => one("[data-is-drop]", tree)?.removeAttribute("data-is-drop");
  on("dragstart", "#tree [data-drop]:not([draggable=false])", (row, event) => {
    dragged = row.draggable ? row.closest("li") : null;
    event.dataTransfer.setData("text/plain", row.textContent.trim());
  });
  on("dragover", "#tree [data-drop]", (row, event) => {
    unmark();
    if (!dragged || dragged.contains(row)) return;
    event.preventDefault();
    row.setAttribute("data-is-drop", zoneOf(row, event));
  });
  on("drop", "#tree [data-drop]", (row, event) => {
    event.preventDefault();
    move(idOf(dragged), destination(row, zoneOf(row, event)));
  });
  document.addEventListener("dragend", () => {
    unmark();
    dragged = null;
  });
}
