// The import dialog's choice of a place, which depends on what the file holds.

const choiceOf = (form) => form.elements.Into;

/** Give the argument `Into` for the chosen place, or null for a project of its own. */
export const chosenPlace = (form) => JSON.parse(choiceOf(form).value || "null");

/** Take the choice away, until the next file has been read. */
export function closePlaces(form) {
  Object.assign(choiceOf(form), { value: "", disabled: true });
}

/** Offer the places for a file's `item`. Say whether that chose one, as it does for one item. */
export function openPlaces(form, item) {
  const choice = choiceOf(form);
  if (!choice.disabled) return false;
  choice.disabled = false;
  const options = [...choice.options];
  for (const option of options) option.hidden = option.disabled = item === "document" && "folder" in option.dataset;
  if (item) options.find((option) => option.value).selected = true;
  return Boolean(item);
}

/** Say what a preview would make, and where. `contents` counts its plans and threads. */
export function placeSentence(form, { Item: item, Project: project, Modes: modes, CopyName: copy }, contents) {
  const { value, selectedOptions } = choiceOf(form);
  const what = item === "folder" ? `a folder with ${contents}` : contents;
  if (value) return `Into ${selectedOptions[0].text}${item === "document" ? " / Context" : ""}: ${what}.`;
  if (modes.length === 1) return `Some of this is here already, so it comes as a new project, “${copy}”: ${what}.`;
  return `${project.Name}: ${what}.`;
}
