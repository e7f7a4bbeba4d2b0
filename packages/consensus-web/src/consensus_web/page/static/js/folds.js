// What the person has opened in the tree. The server draws it so, going by a cookie. See sidebar.py.

const COOKIE = `tree-${document.documentElement.dataset.me}`;
// A cookie goes with every request, and holds at most 4 KB.
const MOST_KEPT = 60;
const MOST_REVEALED = 20;

function stored() {
  const cookie = document.cookie.split("; ").find((each) => each.startsWith(`${COOKIE}=`));
  return new URLSearchParams(cookie?.slice(COOKIE.length + 1));
}

// This tab's own, so that a fold in another tab moves nothing here.
const folds = stored();
// The server goes on sending the path to the current plan, even once it is closed.
const closedHere = new Set();

/** Remember a fold as "open", "closed" or a number of rows; or with null, forget it. */
function remember(id, value) {
  const kept = stored();
  for (const each of [folds, kept]) {
    each.delete(id);
    if (value) each.append(id, value);
  }
  const latest = new URLSearchParams([...kept].slice(-MOST_KEPT));
  document.cookie = `${COOKIE}=${latest}; path=/; max-age=31536000; samesite=lax`;
}

export function open(id) {
  closedHere.delete(id);
  remember(id, "open");
}

/** Only what the server opens unasked has to be remembered as closed. */
export function close(id, opensUnasked) {
  closedHere.add(id);
  remember(id, opensUnasked ? "closed" : null);
}

export const showRows = (id, count) => remember(id, count);

/** Show an item for as long as this page is open, whatever it is in. */
export function reveal(id) {
  closedHere.clear();
  const earlier = folds.getAll("reveal").slice(1 - MOST_REVEALED);
  folds.delete("reveal");
  for (const each of [...earlier, id]) folds.append("reveal", each);
}

/** Tell whether a fold should be open, given whether the server has sent its rows. */
export const isOpen = (id, isFilled) => !closedHere.has(id) && (isFilled || (folds.get(id) ?? "closed") !== "closed");

export const treeHeaders = () => ({ "X-Tree": String(folds) });
