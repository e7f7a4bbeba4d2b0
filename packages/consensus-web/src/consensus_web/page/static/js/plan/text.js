// The plan's visible text, counted as the server counts it: in UTF-16, with one space for all spacing.

// Python's whitespace, which is not quite JavaScript's.
const WORD = /[^\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;
const CONTEXT = 32;

export class VisibleText {
  /** Each text node that has words, with the offsets of its first character and past its last. */
  #nodes = [];

  constructor(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const parts = [];
    let [length, spaceDue] = [0, false];
    for (let node; (node = walker.nextNode()); ) {
      // A formula counts as its TeX, which stands unseen beside the drawing.
      if (node.parentNode instanceof MathMLElement) continue;
      const words = node.data.match(WORD);
      if (!words) {
        spaceDue ||= node.length > 0;
        continue;
      }
      const lead = length && (spaceDue || !node.data.startsWith(words[0])) ? " " : "";
      const text = words.join(" ");
      this.#nodes.push({ node, start: length + lead.length, end: length + lead.length + text.length });
      parts.push(lead, text);
      length += lead.length + text.length;
      spaceDue = !node.data.endsWith(words.at(-1));
    }
    this.text = parts.join("");
  }

  /** Give the DOM range of a passage. */
  range(start, end) {
    const range = new Range();
    if (!this.#nodes.length) return range;
    const last = this.#nodes.at(-1);
    const from = this.#nodes[this.#first((each) => each.end > start || (start === end && each.end === end))] ?? last;
    const to = this.#nodes[this.#first((each) => each.end >= end)] ?? last;
    range.setStart(from.node, indexIn(from, start));
    range.setEnd(to.node, indexIn(to, end));
    const [opening, closing] = [formulaOf(from.node), formulaOf(to.node)];
    if (opening) range.setStart(opening, 0);
    if (closing) range.setEnd(closing, closing.childNodes.length);
    return range;
  }

  /** Count the characters before a point of the DOM, which may lie outside the text. */
  offset(container, index) {
    const point = new Range();
    point.setStart(container, index);
    const entry = this.#nodes[this.#first(({ node }) => point.comparePoint(node, node.length) >= 0)];
    if (!entry) return this.text.length;
    if (entry.node !== container) return entry.start;
    // The mark keeps a space just before the point from being trimmed away.
    const before = `${container.data.slice(0, index)}|`.match(WORD).join(" ");
    return Math.min(entry.start + before.length - 1, entry.end);
  }

  /** Give the passage that a DOM range covers, without the spacing at its ends; or null. */
  span(selected) {
    const range = withWholeFormulas(selected);
    let start = this.offset(range.startContainer, range.startOffset);
    let end = this.offset(range.endContainer, range.endOffset);
    if (this.text[start] === " ") start++;
    if (this.text[end - 1] === " ") end--;
    return start < end ? { start, end } : null;
  }

  /** Describe a passage as the API takes it. */
  anchor({ start, end }) {
    const before = [...this.text.slice(0, start)];
    return {
      Text: this.text.slice(start, end),
      Prefix: before.slice(-CONTEXT).join(""),
      Suffix: [...this.text.slice(end, end + 2 * CONTEXT)].slice(0, CONTEXT).join(""),
      StartChar: before.length,
    };
  }

  /** Find an anchor's passage, to show it. Only the server decides where a thread goes. */
  find({ Text, Prefix, Suffix, StartChar }) {
    const from = [...this.text].slice(0, StartChar).join("").length - Prefix.length;
    const whole = Prefix + Text + Suffix;
    const at = this.text.startsWith(whole, from) ? from : this.text.indexOf(whole);
    const start = at >= 0 ? at + Prefix.length : this.text.indexOf(Text);
    return start < 0 ? null : { start, end: start + Text.length };
  }

  #first(holds) {
    let [low, high] = [0, this.#nodes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(this.#nodes[middle])) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

const formulaOf = (node) => (node.closest ? node : node.parentElement)?.closest(".formula");

/** Widen a range to all of each formula that it has any of, and to none that it only touches. */
function withWholeFormulas(selected) {
  const range = selected.cloneRange();
  const [opening, closing] = [formulaOf(range.startContainer), formulaOf(range.endContainer)];
  const isTaken = (formula) => {
    const part = new Range();
    part.selectNodeContents(formula.firstChild);
    if (formula === opening) part.setStart(selected.startContainer, selected.startOffset);
    if (formula === closing) part.setEnd(selected.endContainer, selected.endOffset);
    return String(part) !== "";
  };
  if (opening) range[isTaken(opening) ? "setStartBefore" : "setStartAfter"](opening);
  if (closing) range[isTaken(closing) ? "setEndAfter" : "setEndBefore"](closing);
  return range;
}

function indexIn({ node, start }, offset) {
  let left = Math.max(offset - start, 0);
  for (const { 0: word, index } of node.data.matchAll(WORD)) {
    if (left <= word.length) return index + left;
    left -= word.length + 1;
  }
  return node.length;
}
