// Keeps "is listening" true, and says when a verdict was not heard.
//
// No event says that a killed agent's lease has run out, so a screen that shows a lease asks again
// when that is due.

import { all, hear, on, one } from "./dom.js";
import { refresh } from "./live.js";

const MARGIN_MS = 500;
let timer;

function refreshAtLapse() {
  clearTimeout(timer);
  const seconds = all("[data-lapses-in]").map((each) => Number(each.dataset.lapsesIn));
  if (seconds.length) timer = setTimeout(refresh, Math.min(...seconds) * 1000 + MARGIN_MS);
}

function showHandOver(_, { detail: { answer } }) {
  one("#hand-over span").textContent = answer.HandOver ?? "";
  one("#hand-over").hidden = !answer.HandOver;
}

export function showPresence() {
  refreshAtLapse();
  hear("refreshed", refreshAtLapse);
  hear("event", ({ kind, plan }) => {
    const isShown = () => one("#plan")?.dataset.plan === plan || document.getElementById(`review-${plan}`);
    if (kind === "listening" && isShown()) refresh();
  });
  on("sent", "#sign-off", showHandOver);
  on("click", "#hand-over button", () => (one("#hand-over").hidden = true));
}
