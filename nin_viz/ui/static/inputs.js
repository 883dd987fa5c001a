// Ties `data-bind` inputs and `data-set` buttons to the scene.

import { commit, edit, hold, release, store, valueAt } from "./store.js";

const NUMBER = /^\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

for (const type of ["pointerup", "pointercancel", "keyup"]) addEventListener(type, release);
addEventListener("blur", release);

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
    const button = target.closest("[data-set]");
    if (!button) return;
    edit(...JSON.parse(button.dataset.set));
    commit();
  });
}

export function showValues(element) {
  for (const input of element.querySelectorAll("[data-bind]")) {
    const value = read(input);
    // Leaves half-typed text alone until the value behind it changes.
    if (value === undefined || input.dataset.shown === String(value)) continue;
    input.dataset.shown = value;
    if (input.type === "checkbox") {
      input.checked = value;
    } else if (input.type === "range") {
      const isZero = value === 0 && binding(input).logarithmic;
      input.value = isZero ? input.min : binding(input).logarithmic ? Math.log10(value) : value;
      input.ariaValueText = value;
    } else {
      input.value = value > 0 && value < 1e-3 ? value.toExponential() : value;
      report(input, "");
    }
  }
}

const binding = (input) => JSON.parse(input.dataset.bind);

// An unset normalization is shown, and edited, from the values that it was trained with.
const whole = (input) =>
  valueAt(binding(input).path) ?? JSON.parse(input.closest("[data-unset]")?.dataset.unset ?? "null");

function read(input) {
  const { part } = binding(input);
  return (part ? whole(input)?.[part] : whole(input)) ?? undefined;
}

function write(input, value) {
  const { path, part } = binding(input);
  edit(path, part ? { ...whole(input), [part]: value } : value);
}

function sliderValue(input) {
  if (!binding(input).logarithmic) return input.valueAsNumber;
  return input.value === input.min ? 0 : Number((10 ** input.valueAsNumber).toPrecision(3));
}

function writeTyped(input) {
  const { limits, odd, rule } = binding(input);
  const text = input.value.trim().replace(",", ".").replaceAll("−", "-");
  const value = NUMBER.test(text) ? Number(text) : NaN;
  const valid = value >= limits[0] && value <= limits[1] && (!odd || value % 2 === 1);
  report(input, valid ? "" : rule);
  if (valid) write(input, value);
  // Any later edit puts the value that is in force back in the box.
  else delete input.dataset.shown;
}

function report(input, problem) {
  input.ariaInvalid = problem ? "true" : null;
  input.parentElement.querySelector(".problem").textContent = problem;
}
