// The dialog of Approve and Send back. It offers to include drafts, and says what came of a verdict.

import { showFailure } from "./actions.js";
import { call, Refusal } from "./api.js";
import { openDialog } from "./dialogs.js";
import { hear, notify, on, one, part } from "./dom.js";
import { refresh } from "./live.js";
import { lasting } from "./memory.js";
import { commentKey, editKey, saveEdit, threadArguments } from "./unsent.js";

const LONGEST_QUOTE = 60;

function quoted(text) {
  const characters = [...text.trim()];
  return `“${characters.slice(0, LONGEST_QUOTE).join("")}${characters.length > LONGEST_QUOTE ? "…" : ""}”`;
}

/** List the drafts on a plan, and on each of its files if it is a set. */
function drafts(form) {
  const { plan, threads, files } = form.dataset;
  const plans = Object.entries({ [plan]: JSON.parse(threads), ...JSON.parse(files) });
  return plans.flatMap((each) => draftsOn(form, ...each));
}

/** List one plan's drafts. The edit comes last, because a comment's passage is in the text before it. */
function draftsOn(form, plan, threads) {
  const post = (path, values) => call(`POST /api/plans/${plan}/threads${path}`, values);
  const comment = {
    key: commentKey(plan),
    label: ({ kind, text, words }) => `Your ${kind === "suggest" ? "suggestion" : kind} ${quoted(text || words || "")}`,
    send: (draft) => post("", threadArguments(draft)),
  };
  const replies = threads.map((thread) => ({
    key: `draft reply ${plan} ${thread}`,
    label: (text) => `Your reply ${quoted(text)}`,
    send: (text) => post(`/${thread}/replies`, { Text: text }),
  }));
  const edit = {
    key: editKey(plan),
    label: () => "Your edit of the text",
    async send(draft) {
      const { Conflicts: conflicts, Revision: revision } = await saveEdit(plan, draft);
      if (conflicts.length) throw new Refusal("someone else changed the same words as your edit; choose in the editor");
      // An edit of a file revises its set, so the dialog is then for the set as it stands.
      form.dataset.revision = plan === form.dataset.plan ? revision : "";
    },
  };
  const found = [comment, ...replies, edit].map((each) => ({ ...each, draft: lasting.get(each.key) }));
  return found.filter(({ draft }) => (typeof draft === "string" ? draft.trim() : draft));
}

function listDrafts() {
  const form = one("dialog[open] #sign-off");
  if (!form) return;
  const box = part(form, "unsent");
  const rows = drafts(form).map(({ label, draft }) => Object.assign(document.createElement("li"), { textContent: label(draft) }));
  one("ul", box).replaceChildren(...rows);
  box.hidden = !rows.length;
  one("input", box).required = !box.hidden;
}

/** Send the drafts, and then ask for the verdict afresh, since what it covers has changed. */
async function include({ form }) {
  if (form.hasAttribute("data-is-busy")) return;
  form.setAttribute("data-is-busy", "");
  let failure = null;
  try {
    for (const { key, draft, send } of drafts(form)) {
      await send(draft);
      lasting.forget(key);
    }
  } catch (refusal) {
    failure = refusal.message;
  }
  const { plan, verdict, revision } = form.dataset;
  await refresh();
  await openDialog(`/dialogs/plans/${plan}/${verdict}?revision=${revision}`);
  form.removeAttribute("data-is-busy");
  showFailure(one("dialog[open] #sign-off") ?? form, failure);
}

function sayOutcome({ dataset: { verdict, names } }, { detail: { answer } }) {
  const awaited = answer.Awaited.map((login) => JSON.parse(names)[login] ?? login);
  if (verdict !== "approve") notify("Sent back.");
  else if (answer.Plan.Stage === "sent-back") notify("Your approval is recorded, but another reviewer's send-back stands.");
  else notify(awaited.length ? `Your approval is recorded. The plan still waits for ${awaited.join(", ")}.` : "Approved.");
}

export function takeVerdicts() {
  hear("dialog", listDrafts);
  lasting.watch(listDrafts);
  on("click", "[data-include]", include);
  on("sent", "#sign-off", sayOutcome);
}
