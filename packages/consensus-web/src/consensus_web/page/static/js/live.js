// Keeps the page true: after an event, what it may have changed is fetched again and morphed.
// A screen with `data-follows` also keeps to its end.

import { request } from "./api.js";
import { COUNT, NOTHING, reachOf, SCREEN, SIDEBAR } from "./concerns.js";
import { all, announce, inTurn, notify, one } from "./dom.js";
import { treeHeaders } from "./folds.js";
import { headersFor, patch, regionsIn } from "./regions.js";

const RETRY_MS = 1000;
// A reader who is this many pixels from the end of a growing transcript is kept at its end.
const NEAR_END = 40;
// The server sends a heartbeat every 25 s.
const SILENCE_MS = 60_000;
// However busy other plans are, they cost a page one request in this time.
const ELSEWHERE_MS = 500;

let stale = NOTHING;

const update = inTurn(async () => {
  const reach = stale;
  stale = NOTHING;
  try {
    if (reach === SCREEN) await updateScreen();
    else if (reach === SIDEBAR || (reach === COUNT && (await hasNewCount()))) await updateSidebar();
  } catch (refusal) {
    if (refusal.status === undefined) throw refusal;
    // An action that leads elsewhere, such as signing out, may be why this screen is refused.
    if (one("[data-then][data-is-busy]")) return;
    // Loading it afresh leads to the sign-in screen, or says why not. Drafts are kept.
    if (refusal.status === 401 || refusal.status === 403) location.reload();
    else if (refusal.status === 404) notify("What this page shows was deleted. Look in the trash.");
    else if (refusal.status) notify(refusal.message);
  }
});

function updateNow(reach) {
  stale = Math.max(stale, reach);
  return update();
}

function updateSoon(reach) {
  if (stale === NOTHING) setTimeout(update, ELSEWHERE_MS);
  stale = Math.max(stale, reach);
}

export const refresh = () => updateNow(SCREEN);
export const refreshSidebar = () => updateNow(SIDEBAR);

/** Fetch the regions of an element that have changed. Give their document, and a function that shows them. */
async function fetchChanges(root, url, headers) {
  const regions = regionsIn(root);
  const html = await request(url, { headers: { ...headers, ...headersFor(regions), ...treeHeaders() } });
  const fresh = new DOMParser().parseFromString(html, "text/html");
  return [fresh, () => patch(root, fresh.getElementById(root.id), regions)];
}

async function updateScreen() {
  const revision = one("#plan")?.dataset.revision;
  const [fresh, show] = await fetchChanges(one("#app"), location.href, revision && { "X-Have-Revision": revision });
  document.title = fresh.title;
  const end = () => document.documentElement.scrollHeight - innerHeight;
  const following = one("[data-follows]") && scrollY >= end() - NEAR_END;
  holdingStill(() => {
    show();
    announce("refreshed");
  });
  if (following) scrollTo({ top: end(), behavior: "instant" });
}

async function updateSidebar() {
  const sidebar = one("#sidebar");
  const query = new URLSearchParams({ here: location.pathname, current: sidebar.dataset.current });
  const [, show] = await fetchChanges(sidebar, `/parts/sidebar?${query}`);
  const prefix = () => (sidebar.dataset.count ? `(${sidebar.dataset.count}) ` : "");
  const title = document.title.slice(prefix().length);
  show();
  document.title = prefix() + title;
  announce("sidebar-refreshed");
}

const hasNewCount = async () => (await request("/parts/count")) !== one("#sidebar").dataset.count;

/** Make a change, and scroll so that what was being read or written has not moved. */
export function holdingStill(change) {
  const top = one("#bar").getBoundingClientRect().bottom;
  const inView = (element) => {
    const box = element.getBoundingClientRect();
    return box.bottom > top && box.top < innerHeight;
  };
  const writing = all("#inbox textarea:focus");
  const read = scrollY > 0 ? all("#text > *, .sheet .card, .diff-file > summary, .code-line") : [];
  const marks = [...writing, ...read].filter(inView).map((each) => [each, each.getBoundingClientRect().top]);
  change();
  const [mark, was] = marks.find(([each]) => each.isConnected) ?? [];
  if (mark) scrollBy({ top: mark.getBoundingClientRect().top - was, behavior: "instant" });
}

function listen(app, cursor, catchingUp) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/socket?After=${cursor}`);
  let silence;
  const reconnect = () => {
    clearTimeout(silence);
    socket.onclose = socket.onmessage = null;
    socket.close();
    one("#offline").hidden = !catchingUp;
    refresh(); // a socket does not say why it was refused
    setTimeout(listen, RETRY_MS, app, cursor, true);
  };
  socket.onclose = reconnect;
  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    cursor = event.Cursor;
    one("#offline").hidden = true;
    document.documentElement.dataset.live = cursor;
    clearTimeout(silence);
    silence = setTimeout(reconnect, SILENCE_MS);
    // A refresh may have failed as the connection went, so coming back always asks again.
    const reach = catchingUp ? SCREEN : reachOf(event, app);
    if (reach === SCREEN) refresh();
    else if (reach !== NOTHING) updateSoon(reach);
    catchingUp = false;
    announce("event", { kind: event.Kind, plan: event.Plan, progress: event.Progress });
  };
}

export function mount(app) {
  listen(app, app.dataset.cursor, false);
}
