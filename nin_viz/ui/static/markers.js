// Components that draw nothing: they notice where the visitor is, or take them somewhere.

const watchers = new Map();
let lastOccasion = null;

export function watch(element, report) {
  if (watchers.has(element)) return;
  const watcher = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      // Views that have yet to be drawn will push it further down.
      if (document.querySelector(".live:empty")) setTimeout(() => watcher.observe(element), 100);
      else report();
    },
    { scrollMargin: "300px" },
  );
  watchers.set(element, watcher);
  watcher.observe(element);
}

export function unwatch(element) {
  watchers.get(element)?.disconnect();
  watchers.delete(element);
}

export function lead(buttonKey, occasion) {
  if (occasion === lastOccasion) return;
  lastOccasion = occasion;
  document.querySelector("[data-testid=stMain]").scrollTo({ top: 0 });
  document.querySelector(`.st-key-${buttonKey} button`)?.focus({ preventScroll: true });
}
