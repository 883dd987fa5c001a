// The scene as the visitor sees it: Streamlit's, with the edits that it has not applied yet.

const ASK_EVERY_MS = 1500;
const listeners = new Set();
let confirmed = null;
let resets = {}; // for each field, what a change of it puts back to defaults
let edits = [];
let sendEdits = () => {};
let lastAsked = 0;
// From the clock, so that numbers keep rising if the page outlives its server session.
let lastNumber = Date.now();

export const store = {
  scene: null,
  token: null,
  held: null, // during a drag, the scene as it was at its start
  hover: null, // [channel, row, column]
};

export function subscribe(listener) {
  listeners.add(listener);
}

function publish() {
  store.scene = structuredClone(confirmed);
  for (const [, field, value] of edits) {
    const path = field.split(".");
    const parent = follow(path.slice(0, -1));
    if (valueAt(field) !== value) Object.assign(store.scene, resets[field]);
    if (parent) parent[path.at(-1)] = value;
  }
  listeners.forEach((listener) => listener());
}

const follow = (path) => path.reduce((value, key) => value?.[key], store.scene);

// A field of the scene, or of a panel, such as "panels.1.norm".
export const valueAt = (field) => follow(field.split("."));

export function confirm({ scene, token, applied, ...rules }, send) {
  const isNewSession = store.token !== token;
  confirmed = scene;
  resets = rules.resets;
  store.token = token;
  edits = edits.filter(([number]) => number > applied);
  sendEdits = send;
  publish();
  if (isNewSession) commit();
}

// Streamlit reconnects without running the script, and only a run renews the token.
export function askForRun() {
  if (Date.now() - lastAsked < ASK_EVERY_MS) return;
  lastAsked = Date.now();
  sendEdits(edits);
}

export function edit(changes) {
  edits = edits.filter(([, field]) => !(field in changes));
  for (const [field, value] of Object.entries(changes)) edits.push([++lastNumber, field, value]);
  publish();
}

export function commit() {
  if (edits.length) sendEdits(edits);
}

export function hold() {
  store.held = store.scene;
}

export function release() {
  if (!store.held) return;
  store.held = null;
  publish();
  commit();
}

export function hover(cell) {
  if (String(cell) === String(store.hover)) return;
  store.hover = cell;
  listeners.forEach((listener) => listener());
}
