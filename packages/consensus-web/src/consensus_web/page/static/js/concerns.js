// Says how much of the page an event may have changed: each answer includes those before it.

import { one } from "./dom.js";

export const [NOTHING, COUNT, SIDEBAR, SCREEN] = [0, 1, 2, 3];

// The screen that shows an agent's lease asks for itself. See presence.js.
const SILENT = ["connected", "heartbeat", "listening"];

/** A model's progress counts only on a screen with `data-grows` or `data-follows`. */
export function reachOf(event, app) {
  if (SILENT.includes(event.Kind)) return NOTHING;
  if (event.Progress) return one("[data-follows], [data-grows]", app) ? SCREEN : NOTHING;
  if (concernsScreen(event, app.dataset)) return SCREEN;
  const hasRow = event.Plan && document.getElementById(`node-${event.Plan}`);
  return hasRow || event.Kind === "project" || event.Kind === "run" ? SIDEBAR : COUNT;
}

/** A plan's screens list the plans and the project that they show. Others may show no threads. */
function concernsScreen(event, { subjects, threadless }) {
  if (threadless !== undefined) return !event.Thread;
  const subject = event.Plan ?? event.Project ?? event.Audience;
  return !subjects || !subject || subjects.split(" ").includes(subject);
}
