// A text box grows with its text, as far as its `max-height`. One that has none keeps its size.

import { all, hear } from "./dom.js";
import { lasting } from "./memory.js";

function fit(box) {
  if (!box.value) return box.style.removeProperty("height");
  if (!box.offsetWidth || getComputedStyle(box).maxHeight === "none") return;
  // To be measured it must shrink, and what it is in must not scroll for that.
  const { style } = box.parentElement;
  const least = style.minHeight;
  style.minHeight = `${box.parentElement.offsetHeight}px`;
  box.style.removeProperty("height");
  if (box.scrollHeight > box.clientHeight) {
    box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  }
  style.minHeight = least;
}

export function mount(root) {
  // A box that was hidden, or has a new width, needs another height.
  const widths = new WeakMap();
  const watcher = new ResizeObserver((entries) => {
    for (const { target, contentRect: { width } } of entries) {
      if (!target.isConnected) watcher.unobserve(target);
      else if (widths.get(target) !== width) requestAnimationFrame(() => fit(target));
      widths.set(target, width);
    }
  });
  const follow = (box) => {
    fit(box);
    watcher.observe(box);
  };
  // No event says that a script has filled or emptied a box, so look after whatever may have.
  const followAll = () => all("textarea", root).filter((box) => box.value || box.style.height).forEach(follow);
  for (const type of ["refreshed", "dialog", "sent", "activated"]) hear(type, followAll);
  for (const type of ["input", "focusin"]) {
    root.addEventListener(type, ({ target }) => target.matches("textarea") && follow(target));
  }
  lasting.watch(() => requestAnimationFrame(followAll));
  followAll();
}
