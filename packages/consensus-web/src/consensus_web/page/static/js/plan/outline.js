// The outline, and links to the plan's headings.

import { all, on, one } from "../dom.js";
import { VisibleText } from "./text.js";

const headings = () => all("#text > :is(h1, h2, h3, h4, h5, h6)");
// As GitHub makes a heading's fragment, which is what plans link to.
const slug = (text) => text.trim().toLowerCase().replace(/[^\p{L}\p{N}\p{M}_ -]/gu, "").replaceAll(" ", "-");

/** Copy a heading's words. A formula is copied as it is drawn, without the TeX that stands beside it. */
function wordsOf(node) {
  if (node.nodeType === Node.TEXT_NODE || node instanceof MathMLElement) return [node.cloneNode(true)];
  return node.hidden ? [] : [...node.childNodes].flatMap(wordsOf);
}

/** Scroll to the heading that a fragment names. GitHub numbers those that repeat. */
function showHeading(fragment) {
  const seen = new Map();
  const found = all("#text :is(h1, h2, h3, h4, h5, h6)").find((heading) => {
    const name = slug(new VisibleText(heading).text);
    const count = seen.get(name) ?? 0;
    seen.set(name, count + 1);
    return (count ? `${name}-${count}` : name) === fragment?.toLowerCase();
  });
  found?.scrollIntoView();
}

const headingIn = (query) => new URLSearchParams(query).get("heading");

function followAddress() {
  if (location.hash) showHeading(headingIn(location.hash.slice(1)));
}

function list() {
  const rows = headings().map((heading) => {
    const row = Object.assign(document.createElement("button"), { type: "button" });
    const words = document.createElement("span");
    words.append(...wordsOf(heading));
    row.append(words);
    row.className = `row level-${heading.tagName[1]}`;
    row.addEventListener("click", () => heading.scrollIntoView());
    return row;
  });
  one("#outline nav").replaceChildren(...(rows.length ? rows : ["This text has no headings."]));
  rows[0]?.focus();
}

export function mount() {
  one("#outline").addEventListener("toggle", ({ target }) => target.open && list());
  on("click", '#text a[href^="#"]', (link, event) => {
    event.preventDefault();
    showHeading(headingIn(`heading=${link.hash.slice(1)}`));
  });
  // Pictures move the text as they arrive, so the heading is found again once they have.
  for (const name of ["load", "hashchange"]) addEventListener(name, followAddress);
  followAddress();
}
