// The import dialog, which shows what a file would do before it does it.

import { showFailure } from "./actions.js";
import { request } from "./api.js";
import { hear, inTurn, notify, one, part } from "./dom.js";
import { chosenPlace, closePlaces, openPlaces, placeSentence } from "./import-places.js";
import { showMerge, tellOfClashes } from "./merge-preview.js";

let chosen = null;

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const described = ({ Plans: plan, Documents: document, Threads: thread }) => {
  const counts = Object.entries({ plan, document, thread }).filter(([, count]) => count);
  return new Intl.ListFormat("en-GB").format(counts.map(([noun, count]) => counted(count, noun))) || "no plans";
};

const preview = inTurn(async () => {
  const form = one("#import");
  const { files: [file], dataset: { limit } } = one("[type=file]", form);
  const [button, summary, modes] = [one("button", form), part(form, "preview"), part(form, "modes")];
  button.disabled = modes.hidden = true;
  summary.textContent = "";
  showFailure(form, null);
  showMerge(form, null);
  if (!file) return;
  if (file.size > limit) return showFailure(form, `${file.name} is too large; the limit is ${limit / 2 ** 20} MB`);
  try {
    chosen = { Export: JSON.parse(await file.text()), Into: chosenPlace(form) };
    const { Preview } = await request("/api/projects/import", { body: { ...chosen, Preview: true } });
    if (openPlaces(form, Preview.Item)) return void preview();
    summary.textContent = placeSentence(form, Preview, described(Preview.Made));
    modes.hidden = Preview.Modes.length < 2;
    // With no choice to make, the radio buttons' value is not sent.
    if (modes.hidden) chosen.Mode = Preview.Modes[0] ?? null;
    button.disabled = false;
    showMerge(form, Preview.Merge);
  } catch (error) {
    showFailure(form, error instanceof SyntaxError ? `${file.name} is not an export file: ${error.message}` : error.message);
  }
});

export function mount(root) {
  root.addEventListener("change", ({ target }) => {
    if (target.matches("#import [type=file]")) closePlaces(target.form);
    if (target.matches("#import :is([type=file], select)")) preview();
  });
  root.addEventListener("sending", ({ target, detail }) => {
    if (target.matches("#import")) Object.assign(detail.values, chosen);
  });
  hear("acted", tellOfClashes);
  hear("acted", ({ answer: { Report } }) => {
    if (!Report) return;
    if (Report.Project.Mode !== "merge") return notify(`Imported into ${Report.Project.Name}.`);
    const clashes = Report.Diverged.filter((each) => each.Conflicts.length).map((each) => each.Title);
    const warning = clashes.length ? ` Both sides changed the same words in ${clashes.join(", ")}; see its history.` : "";
    notify(`Added ${described(Report.Made)}, and merged ${Report.Merged.length}.${warning}`);
  });
}
