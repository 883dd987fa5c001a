// Each component on the page: the connection, a live view, a set of controls, or a marker.

import "./history.js";
import { paintAll } from "./canvases.js";
import { listen, showValues } from "./inputs.js";
import { lead, unwatch, watch } from "./markers.js";
import { morph } from "./morph.js";
import { forgetChart, listenToChart } from "./points.js";
import { confirm, store, subscribe } from "./store.js";
import { narrow, Stream } from "./streams.js";

const widgets = new Map();
const streams = new Map();

class Widget {
  element = document.createElement("div");
  #markup = null;
  #isHeld = false;
  #marked = null;
  #pictures = new Map();

  constructor(parent) {
    this.element.className = "live";
    parent.append(this.element);
    listen(this.element);
  }

  get isIdle() {
    return this.view.kind === "hover" && !store.hover;
  }

  request() {
    return this.view.kind === "hover" ? { ...this.view, cell: store.hover } : this.view;
  }

  show(markup, pictures = this.#pictures) {
    if (markup !== this.#markup) morph(this.element, markup);
    this.#markup = markup;
    this.#pictures = pictures;
    paintAll(this.element, pictures);
  }

  // Only the marks can change here: anything else arrives as a frame.
  refresh() {
    this.#holdSize(Boolean(store.held));
    if (!this.view) return store.scene && showValues(this.element);
    if (this.#marked !== store.hover) paintAll(this.element, this.#pictures);
    this.#marked = store.hover;
  }

  // With its size fixed, a frame lays out this element alone and not the whole page.
  #holdSize(held) {
    if (held === this.#isHeld) return;
    this.#isHeld = held;
    const fixed = held && !this.element.querySelector(".effects, .inspector, [hidden]");
    const { height } = this.element.getBoundingClientRect();
    this.element.style.cssText = fixed ? `height: ${height}px; contain: size layout style` : "";
  }

  fail(message) {
    this.show('<p class="notice"></p>');
    this.element.firstChild.textContent = message;
  }

  setBusy(busy) {
    if (this.element.ariaBusy !== String(busy)) this.element.ariaBusy = busy;
  }
}

function refresh() {
  streams.forEach((stream) => stream.sync());
  widgets.forEach((widget) => widget.refresh());
}

subscribe(refresh);
narrow.addEventListener("change", refresh);

export function update({ parentElement, data, setStateValue, setTriggerValue }) {
  // The time makes each message differ, so that it always starts a run.
  const send = (edits) => setStateValue("report", { edits, at: Date.now() });
  if (data.scene) return confirm(data, send);
  if (data.watch) return watch(parentElement, () => setStateValue("near", true));
  if (data.chart) return listenToChart(parentElement, data.chart, (point) => setTriggerValue("point", point));
  if (data.lead) return lead(data.lead, data.occasion);
  if (!widgets.has(parentElement)) widgets.set(parentElement, new Widget(parentElement));
  const widget = widgets.get(parentElement);
  if (data.view) {
    if (!streams.has(data.stream)) streams.set(data.stream, new Stream());
    widget.view = data.view;
    streams.get(data.stream).add(widget);
  } else {
    widget.show(data.markup);
  }
  refresh();
}

export function remove(parentElement) {
  unwatch(parentElement);
  forgetChart(parentElement);
  const widget = widgets.get(parentElement);
  widget?.element.remove();
  streams.forEach((stream) => stream.widgets.delete(widget));
  widgets.delete(parentElement);
}
