// Ties `data-bind` inputs and `data-set` buttons to the scene.

import { commit, edit, hold, release, store, valueAt } from "./store.js";

const THOUSANDS = /^[1-9]\d{0,2},\d{3}$/;
const NUMBER = /^\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

for (const type of ["pointerup", "pointercancel", "keyup"]) addEventListener(type, release);
addEventListener("blur", release);
// The browser moves a held slider by itself, so Streamlit's many listeners can be spared.
for (const type of ["pointermove", "mousemove"]) {
  addEventListener(type, (event) => store.held && event.target.type === "range" && event.stopPropagation(), true);
}
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !store.scene?.inspect) return;
  edit({ inspect: false });
  commit();
});

export function listen(element) {
  for (const type of ["pointerdown", "keydown"]) {
    element.addEventListener(type, ({ target }) => target.type === "range" && !store.held && hold());
  }
  element.addEventListener("input", ({ target }) => {
    if (target.type === "range") write(target, sliderValue(target));
  });
  element.addEventListener("change", ({ target }) => {
    if (target.type === "checkbox") write(target, target.checked);
    if (target.type === "text") writeTyped(target);
    if (!store.held) commit();
  });
  element.addEventListener("click", ({ target }) => {
    if (target.matches(".listing button")) return copy(target.previousSibling);
    if (target.dataset.scrollTo) return document.querySelector(target.dataset.scrollTo).scrollIntoView();
    const button = target.closest("[data-set]");
    if (!button) return;
    edit(JSON.parse(button.dataset.set));
    commit();
  });
}

export function showValues(element) {
  for (const input of element.querySelectorAll("[data-bind]")) {
    const value = read(input);
    // Leaves half-typed text alone until the value behind it changes.
    const state = `${value} from ${input.min}`;
    if (value === undefined || input.dataset.shown === state) continue;
    if (input.ariaInvalid && input.dataset.refusedAt === JSON.stringify(store.scene)) continue;
    input.dataset.shown = state;
    if (input.type === "checkbox") {
      input.checked = value;
    } else if (input.type === "range") {
      input.value = isLogarithmic(input) ? Math.max(input.min, Math.log10(value)) : value;
      input.ariaValueText = value;
    } else if (input.type !== "text") {
      const { unit } = binding(input);
      input.textContent = Math.round(unit === "%" ? 100 * value : value) + unit;
    } else {
      // More digits would push the exponent out of the box.
      const short = Number(value.toPrecision(4));
      input.value = short > 0 && short < 1e-3 ? short.toExponential() : short;
      report(input, "");
    }
  }
}

// Not navigator.clipboard, which a page shared over plain HTTP lacks.
function copy(element) {
  getSelection().selectAllChildren(element);
  document.execCommand("copy");
}

const binding = (input) => JSON.parse(input.dataset.bind);
const isLogarithmic = (input) => binding(input).form === "logarithmic";

// An unset normalization is shown, and edited, from the values that it was trained with.
const whole = (input) =>
  valueAt(binding(input).field) ?? JSON.parse(input.closest("[data-unset]")?.dataset.unset ?? "null");

function read(input) {
  const { part } = binding(input);
  return (part ? whole(input)?.[part] : whole(input)) ?? undefined;
}

function write(input, value) {
  const { field, part } = binding(input);
  edit({ [field]: part ? { ...whole(input), [part]: value } : value });
}

function sliderValue(input) {
  if (!isLogarithmic(input)) return input.valueAsNumber;
  const endsAtZero = binding(input).limits[0] === 0;
  return endsAtZero && input.value === input.min ? 0 : Number((10 ** input.valueAsNumber).toPrecision(3));
}

function writeTyped(input) {
  const { limits, form, rule } = binding(input);
  if (THOUSANDS.test(input.value.trim())) return refuse(input, "That comma is ambiguous. Use a point.");
  const text = input.value.trim().replace(",", ".").replaceAll("−", "-");
  const value = NUMBER.test(text) ? Number(text) : NaN;
  const hasForm = { odd: value % 2 === 1, whole: Number.isInteger(value) }[form] ?? true;
  const valid = value >= limits[0] && value <= limits[1] && hasForm;
  if (!valid) return refuse(input, rule);
  report(input, "");
  write(input, value);
}

function refuse(input, problem) {
  report(input, problem);
  // The next change to the scene puts the value that is in force back in the box.
  input.dataset.refusedAt = JSON.stringify(store.scene);
  delete input.dataset.shown;
}

function report(input, problem) {
  input.ariaInvalid = problem ? "true" : null;
  input.parentElement.querySelector(".problem").textContent = problem;
}
