// Shows a browser notification when something starts to wait. The server decides what is new.

import { request } from "./api.js";
import { all, hear, inTurn, notify, on } from "./dom.js";
import { lasting } from "./memory.js";

const CHOICE = "notifications";
const SHOWN = "notifications shown";
const SHOWN_KEPT = 200;
// Long enough for every tab to see the write to storage.
const CLAIM_MS = 10_000;
const MOST_AT_ONCE = 3;

// Browsers offer both only over TLS or on localhost.
const isOffered = () => "Notification" in window && "locks" in navigator;
const isOn = () => isOffered() && Notification.permission === "granted" && lasting.get(CHOICE) !== "off";

let last = null;

const look = inTurn(async () => {
  if (!isOn()) return (last = null);
  const answer = await request("/api/notices", { body: last ?? {} }).catch(() => null);
  if (!answer) return; // the socket comes back with an event, and nothing is missed
  last = { After: answer.Cursor, Known: answer.Known };
  document.documentElement.dataset.notified = answer.Cursor;
  const claims = await Promise.all(answer.New.map(claim));
  const ours = answer.New.filter((_, index) => claims[index]);
  if (ours.length <= MOST_AT_ONCE) return ours.forEach(show);
  const titles = [...new Set(ours.map((each) => each.Title))].join(", ");
  show({ Id: ours[0].Id, Title: `${ours.length} things wait on you`, Why: titles, Path: "/" });
});

/** Every tab hears of a notice. Tell whether this one is the first. */
function claim({ Id: id }) {
  return new Promise((resolve) => {
    navigator.locks.request(`${document.documentElement.dataset.me} ${id}`, { ifAvailable: true }, (lock) => {
      const shown = lasting.get(SHOWN) ?? [];
      if (!lock || shown.includes(id)) return resolve(false);
      lasting.set(SHOWN, [...shown, id].slice(-SHOWN_KEPT));
      resolve(true);
      return new Promise((release) => setTimeout(release, CLAIM_MS));
    });
  });
}

function show({ Id: tag, Title: title, Why: body, Path: path }) {
  const notification = new Notification(title, { body, tag });
  notification.onclick = () => {
    focus();
    location.assign(path);
    notification.close();
  };
}

function showChoice() {
  const canAsk = isOffered() && Notification.permission === "default" && !lasting.get(CHOICE);
  for (const offer of all("#notifications-offer")) offer.hidden = !canAsk;
  for (const box of all("#notifications-box")) {
    box.checked = isOn();
    box.disabled = !isOffered();
  }
}

async function choose(wanted) {
  if (wanted && (await Notification.requestPermission()) !== "granted") {
    notify("The browser has not allowed notifications from this site.");
  }
  // Only after the answer, since this is what makes the other tabs begin.
  lasting.set(CHOICE, wanted ? "on" : "off");
  showChoice();
  look();
}

export function offerNotifications() {
  showChoice();
  look();
  hear("dialog", showChoice);
  hear("event", ({ kind, progress }) => !progress && kind !== "heartbeat" && look());
  lasting.watch((isChanged) => isChanged(CHOICE) && (showChoice(), look()));
  on("click", "[data-notifications]", (button) => choose(button.dataset.notifications === "on"));
  on("change", "#notifications-box", (box) => choose(box.checked));
}
