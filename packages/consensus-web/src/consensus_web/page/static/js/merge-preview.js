// What a merge would do, plan by plan, and what a folder's merge did.

import { notify, part } from "./dom.js";

const hasClash = ({ Conflicts: conflicts, Clashes: clashes }) => conflicts.length || clashes.length;

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function conflict({ Current: kept, Yours: dropped }) {
  const words = (label, text) => [make("dt", "", label), make("dd", "", text.trim() || "(nothing)")];
  return make("dl", "", ...words("Kept", kept), ...words("Not kept", dropped));
}

function outcome(each) {
  const { Title: title, Summary: summary, Conflicts: conflicts } = each;
  const tone = hasClash(each) ? "clashes" : "";
  return make("li", tone, make("strong", "", title), make("p", "", summary.join(" ")), ...conflicts.map(conflict));
}

/** Show a preview's `Merge`, or with none, take the last one away. */
export function showMerge(form, merge) {
  const place = part(form, "merge");
  place.hidden = !merge;
  if (!merge) return;
  const { Outcomes: outcomes, Problems: problems } = merge;
  const none = problems ? `It cannot be merged: ${problems.join("; ")}.` : "A merge would change nothing.";
  place.replaceChildren(outcomes.length ? make("ul", "", ...outcomes.map(outcome)) : make("p", "", none));
}

/** Opening a project's folder merges it with no preview, so name what clashed afterwards. */
export function tellOfClashes({ answer: { Outcomes: outcomes = [] } }) {
  const clashed = outcomes.filter(hasClash);
  if (clashed.length) notify(clashed.map((each) => `${each.Title}: ${each.Summary.join(" ")}`).join(" "));
}
