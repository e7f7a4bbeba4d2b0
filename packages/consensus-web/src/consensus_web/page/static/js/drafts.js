// Whatever is typed in a field with `data-draft` is kept until it is sent. A message is one draft
// in every tab, so that posting it in one takes it out of the others.

import { all, hear, on } from "./dom.js";
import { lasting } from "./memory.js";

const keyOf = (field) => `draft ${field.dataset.draft}`;
// A setting goes on showing its value once it is sent, and a message leaves its box.
const isMessage = (field) => !field.defaultValue && !field.form?.matches(".sheet > .fields");

function restore() {
  for (const field of all("[data-draft]:not([data-is-restored])")) {
    field.setAttribute("data-is-restored", "");
    const draft = lasting.get(keyOf(field));
    if (draft !== null) field.value = draft;
  }
}

/** Note a form's drafts as they are sent. The result forgets them, but not what was typed since. */
export function sending(form) {
  const sent = all("[data-draft]", form).map((field) => [field, field.value]);
  return () => {
    for (const [field, value] of sent) {
      const more = field.value.startsWith(value) ? field.value.slice(value.length) : field.value;
      if (isMessage(field)) field.value = more;
      lasting.set(keyOf(field), more ? field.value : null);
    }
  };
}

export function keepDrafts() {
  on("input", "[data-draft]", (field) => {
    lasting.set(keyOf(field), field.value === field.defaultValue ? null : field.value);
  });
  lasting.watch((isChanged) => {
    for (const field of all("[data-draft]").filter((each) => isMessage(each) && isChanged(keyOf(each)))) {
      field.value = lasting.get(keyOf(field)) ?? "";
    }
  });
  hear("refreshed", restore);
  hear("dialog", restore);
  restore();
}
