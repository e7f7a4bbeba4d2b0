// Asks the server only for the regions that have changed. See regions.py.

import { all } from "./dom.js";
import { morph } from "./morph.js";

// Six characters each. Servers and proxies refuse a header of more than 8 KB.
const MOST = 1200;

/** List the regions that need not be sent again. Siblings follow each other, to be named as a range. */
export function regionsIn(root) {
  // What was kept only for its draft must be looked at again, to go once that is empty.
  const holdsGone = all("[data-is-gone]", root);
  const regions = all("[data-digest]", root).filter((each) => !holdsGone.some((gone) => each.contains(gone)));
  return [...Map.groupBy(regions, (each) => each.parentNode).values()].flat().slice(0, MOST);
}

export const headersFor = (regions) => ({ "X-Have-Regions": regions.map((each) => each.dataset.digest).join("") });

/** Make `root` like its fresh copy, which has placeholders for some of `regions`. */
export function patch(root, fresh, regions) {
  const standIns = new Map();
  for (const placeholder of all("template[data-had]", fresh)) {
    const [first, last] = placeholder.dataset.had.split(" ").map(Number);
    for (const [index, region] of regions.slice(first, last + 1).entries()) {
      const standIn = Object.assign(fresh.ownerDocument.createElement(region.localName), { id: region.id });
      standIn.setAttribute("data-same", "");
      standIns.set(standIn, region);
      if (index && placeholder.content.textContent) placeholder.before(placeholder.content.textContent);
      placeholder.before(standIn);
    }
    placeholder.remove();
  }
  const focused = document.activeElement;
  morph(root, fresh);
  // A region whose parent has no id may have got another, and so was not paired with its stand-in.
  for (const [standIn, region] of standIns) {
    if (!root.contains(standIn)) continue;
    region.removeAttribute("data-is-gone");
    standIn.replaceWith(region);
    if (region.contains(focused)) focused.focus({ preventScroll: true });
  }
}
