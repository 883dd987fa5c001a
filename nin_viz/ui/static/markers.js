// Components that draw nothing: they notice where the visitor is, or take them somewhere.

const watchers = new Map();
let lastOccasion = null;

// Until then, views will push a marker further down.
const viewsAreDrawn = () => document.querySelector(".live[aria-busy]") && !document.querySelector(".live:empty");

export function watch(element, report) {
  if (watchers.has(element)) return;
  const watcher = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      if (viewsAreDrawn()) report();
      else observeOnceDrawn();
    },
    { scrollMargin: "300px" },
  );
  // An entry tells of an earlier layout, so the views must be there before it is taken.
  function observeOnceDrawn() {
    if (watchers.get(element) !== watcher) return;
    if (viewsAreDrawn()) watcher.observe(element);
    else setTimeout(observeOnceDrawn, 100);
  }
  watchers.set(element, watcher);
  observeOnceDrawn();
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
