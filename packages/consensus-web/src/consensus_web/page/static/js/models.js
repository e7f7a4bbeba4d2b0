// Offers a provider's own list of models in a connection's form.

import { showFailure } from "./actions.js";
import { on, one } from "./dom.js";

function offer(form, { detail: { answer } }) {
  const choice = one("#offered select");
  const names = answer.Models ?? [];
  if (!names.length && !("Ok" in answer)) showFailure(form, "The provider lists no models. Type a model's name.");
  choice.replaceChildren(new Option("Choose one", ""), ...names.map((name) => new Option(name)));
  one("#offered").hidden = !names.length;
  if (names.length && !("Ok" in answer)) choice.focus();
}

function choose(choice) {
  const field = one("[name=Model]", choice.form);
  field.value = choice.value || field.value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function offerModels() {
  on("answered", "#connection:has(#offered)", offer);
  on("change", "#offered select", choose);
}
