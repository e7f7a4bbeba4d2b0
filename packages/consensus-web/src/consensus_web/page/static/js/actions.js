// A form, button or select with `data-call` makes that call, with `data-args` and its fields.
//
// Also: `data-confirm` asks first, `data-done` is said after, `data-then` is where to go,
// `data-reveal` names a text in the answer to show, and `data-leaves` goes home if the plan on
// screen was trashed. `data-each` repeats the call for a list of ids, and a submit button's
// `data-instead` makes another call with the same fields. A ticked box joins the list in its
// `data-entry`, which `data-all-is-null` makes null if all are ticked. A form announces "sending",
// when a listener may add arguments; then comes "acted", once the screen shows the result.
// A call that only looks at a model's provider announces "answered" instead.

import { call } from "./api.js";
import { all, announce, notify, on, one } from "./dom.js";
import { sending } from "./drafts.js";
import { withLabels } from "./labels.js";
import { refresh } from "./live.js";

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.valueAsNumber;
  if ("json" in field.dataset) return field.value.trim() ? JSON.parse(field.value) : null;
  if ("lines" in field.dataset) return field.value.split("\n").map((line) => line.trim()).filter(Boolean);
  return "optional" in field.dataset && !field.value.trim() ? null : field.value;
}

const entryOf = (box) => ("json" in box.dataset ? JSON.parse(box.value) : box.value);

function fieldsOf(element) {
  const values = {};
  for (const field of [element, ...all("[name], [data-object], [data-entry]", element)]) {
    if ("object" in field.dataset) Object.assign(values, JSON.parse(field.value));
    const { entry } = field.dataset;
    const name = entry ?? field.getAttribute("name");
    if (!name || ((entry || field.type === "radio") && !field.checked)) continue;
    const [outer, inner] = name.split(".");
    const [holder, key] = inner ? [(values[outer] ??= {}), inner] : [values, outer];
    holder[key] = entry ? [...(holder[key] ?? []), entryOf(field)] : valueOf(field);
  }
  for (const group of all("[data-all-is-null]", element)) {
    if (!one("input:not(:checked)", group)) values[group.dataset.allIsNull] = null;
  }
  return values;
}

/** Show a failure where it happened, or with none, take the last one away. */
export function showFailure(element, message) {
  const place = element.closest("form, dialog");
  if (!place) return message && notify(message);
  one(".failure", place)?.remove();
  if (!message) return;
  const failure = Object.assign(document.createElement("p"), { className: "failure", role: "alert" });
  failure.dataset.local = "";
  failure.textContent = withLabels(message, place);
  place.append(failure);
}

function showCheck(element, { Ok: works, Result: result, Error: error }) {
  showFailure(element, works ? null : `It does not work: ${error}`);
  if (works) notify(`It works: ${result}.`);
}

function showOnce(place, secret) {
  place.hidden = false;
  Object.assign(one("input, textarea", place), { value: secret }).select();
}

/** Go to another screen. This ends only on coming Back, so that its control stays busy till then. */
function leaveFor(url) {
  location.assign(url);
  return new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
}

async function act(element, submitter) {
  const { call: route, confirm: question, done, then, leaves, reveal, each } = element.dataset;
  const routes = each ? JSON.parse(each).map((id) => `${route}/${id}`) : [submitter?.dataset.instead ?? route];
  if (element.hasAttribute("data-is-busy") || (question && !confirm(question))) return;
  const given = [element, submitter].map((each) => JSON.parse(each?.dataset.args ?? "{}"));
  let values;
  try {
    values = Object.assign({}, ...given, fieldsOf(element));
  } catch (error) {
    return showFailure(element, `That is not valid JSON: ${error.message}`);
  }
  const card = element.closest(".card");
  announce("sending", { values, card }, element);
  const forgetDrafts = sending(element);
  element.setAttribute("data-is-busy", "");
  try {
    let answer;
    for (const next of routes) answer = await call(next, values);
    if ("Ok" in answer || "Models" in answer) {
      showFailure(element, null);
      announce("answered", { answer }, element);
      return "Ok" in answer && showCheck(element, answer);
    }
    forgetDrafts();
    showFailure(element, null);
    announce("sent", { answer }, element);
    if (then) return await leaveFor(then.replace(/{(\w+)}/, (_, key) => answer[key].Id ?? answer[key].id));
    if (answer[reveal]) showOnce(document.getElementById(`secret-${reveal}`), answer[reveal]);
    const trashed = leaves === undefined ? [] : [answer.Trashed, ...answer.Subplans];
    if (trashed.some((id) => location.pathname.includes(id))) return location.assign("/");
    element.closest("dialog")?.close();
    if (card?.contains(document.activeElement)) card.focus({ preventScroll: true });
    await refresh();
    if (done) notify(answer.Restart ? `${done} Start the server again to take it up.` : done);
    announce("acted", { card, answer });
  } catch (refusal) {
    showFailure(element, refusal.message);
    refresh();
  } finally {
    element.removeAttribute("data-is-busy");
  }
}

export function takeActions() {
  on("submit", "form[data-call]", (form, event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    act(form, event.submitter);
  });
  on("click", "button[data-call]", (button) => act(button));
  on("click", "[data-copy]", async (button) => {
    const field = one("input", button.parentElement);
    field.select();
    // A browser offers the clipboard only over TLS.
    await navigator.clipboard?.writeText(field.value);
    notify(navigator.clipboard ? "Copied." : "It is selected; press Ctrl+C.");
  });
  on("change", "select[data-call]", (select) => act(select));
}
