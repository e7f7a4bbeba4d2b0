// The server writes times in UTC. This shows them in the reader's zone, with a date unless it is today.

const MINUTE_MS = 60_000;

function worded(moment, form) {
  const [now, isPhrase] = [new Date(), form === "phrase"];
  const time = moment.toLocaleTimeString([], { timeStyle: form === "exact" ? "medium" : "short" });
  if (moment.toDateString() === now.toDateString()) return isPhrase ? `at ${time}` : time;
  const year = moment.getFullYear() === now.getFullYear() ? undefined : "numeric";
  const date = moment.toLocaleDateString([], { day: "numeric", month: "short", year });
  return isPhrase ? `on ${date} at ${time}` : `${date}, ${time}`;
}

export function mount(root) {
  const update = () => {
    for (const element of root.querySelectorAll("time[data-local-time]")) {
      const text = worded(new Date(element.dateTime), element.dataset.localTime);
      if (element.textContent !== text) element.textContent = text;
    }
  };
  // Refreshes, dialogs and lazy parts all bring times, and an observer runs before they are painted.
  new MutationObserver(update).observe(root, { subtree: true, childList: true, characterData: true });
  // At midnight, today's times gain their date.
  setInterval(update, MINUTE_MS);
  update();
}
