// What the browser remembers for us: `lasting` across visits and tabs, `passing` for this tab.

// Each account has its own, since people may share a browser.
const PREFIX = `consensus ${document.documentElement.dataset.me} `;

function memory(storage) {
  // Storage may be full or barred. What it refuses is held here, until the page is left.
  const refused = new Map();
  return {
    get(key) {
      if (refused.has(key)) return refused.get(key);
      try {
        return JSON.parse(storage().getItem(PREFIX + key));
      } catch {
        return null;
      }
    },
    /** Null forgets. Say whether it will outlast the page. */
    set(key, value) {
      try {
        if (value === null) storage().removeItem(PREFIX + key);
        else storage().setItem(PREFIX + key, JSON.stringify(value));
        refused.delete(key);
        return true;
      } catch {
        refused.set(key, value);
        return false;
      }
    },
  };
}

const watchers = [];
const tellWatchers = (isChanged) => watchers.forEach((watcher) => watcher(isChanged));

export const passing = memory(() => sessionStorage);
export const lasting = {
  ...memory(() => localStorage),
  /** Hear of what others change. The watcher is given a function that says if a key may have. */
  watch: (watcher) => watchers.push(watcher),
  /** Forget what another module shows, and tell it. */
  forget(key) {
    this.set(key, null);
    tellWatchers((each) => each === key);
  },
};

addEventListener("storage", ({ key }) => tellWatchers((each) => PREFIX + each === key));
// A page that Back brings out of the browser's cache has missed those events.
addEventListener("pageshow", ({ persisted }) => persisted && tellWatchers(() => true));
