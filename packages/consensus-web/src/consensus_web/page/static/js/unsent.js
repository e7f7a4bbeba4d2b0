// What someone has written on a plan and not yet sent, and how each kind is sent.

import { call, request } from "./api.js";

// A new thread's draft is {kind, anchor, source, text, words}, and an edit's is {base, text}.
export const commentKey = (plan) => `new thread ${plan}`;
export const editKey = (plan) => `text ${plan}`;

/** Give the arguments that post a draft. Its `source` is the markdown that a suggestion replaces. */
export function threadArguments({ kind, anchor, source, text = "", words }) {
  const values = { Text: text, Anchor: anchor, Question: kind === "question" };
  if (kind !== "suggest") return values;
  const around = (middle) => source.before + middle + source.after;
  return { ...values, Edits: [{ Old: around(source.words), New: around(words) }] };
}

/** Merge an edit with what was saved since its base, and save it unless the answer has `Conflicts`. */
export async function saveEdit(plan, { base, text }) {
  const merged = await request(`/parts/plans/${plan}/merge`, { body: { Base: base, Text: text } });
  if (merged.Conflicts.length || merged.Text === merged.Current) return merged;
  const saved = await call(`PUT /api/plans/${plan}/text`, { Text: merged.Text, Revision: merged.Revision });
  return { ...merged, Revision: saved.Plan.Revision };
}
