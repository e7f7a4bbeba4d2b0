// A refusal names an argument. The person who filled in a form knows it by its field's label.

function labelOf(field) {
  const [label] = field.labels ?? [];
  const words = [...(label?.childNodes ?? [])].filter((node) => node.nodeType === Node.TEXT_NODE);
  const written = words.map((node) => node.data.trim()).find(Boolean);
  return written ?? field.getAttribute("aria-label");
}

/** Put the labels of a form's fields where a message has their names. */
export function withLabels(message, form) {
  const fields = [...form.querySelectorAll("[name]:not([type=radio])")];
  const labels = new Map(fields.map((field) => [field.name, labelOf(field)]));
  return message.replace(/[A-Za-z]\w*(\.[A-Za-z]\w*)*/g, (word, _, at) => {
    // In the middle of a sentence, a name such as "question" is more likely an ordinary word.
    if (at > 0 && /^[a-z]+$/.test(word)) return word;
    const label = labels.get(word) ?? (at === 0 && labels.get(word[0].toLowerCase() + word.slice(1)));
    return label && label.toLowerCase() !== word.toLowerCase() ? `“${label}”` : word;
  });
}
