// Keeps each canvas painted as its `data-paint` says, at its size on screen.

import * as photo from "./photo.js";
import * as thumbnail from "./thumbnail.js";
import * as tiles from "./tiles.js";

const PAINTERS = { photo, thumbnail, tiles };
const states = new WeakMap();
const resizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (!target.isConnected) resizes.unobserve(target);
    Object.assign(states.get(target), { width: contentRect.width, height: contentRect.height });
    paint(target);
  }
});

export function paintAll(element, pictures) {
  for (const canvas of element.querySelectorAll("canvas[data-paint]")) {
    if (!states.has(canvas)) {
      states.set(canvas, {});
      resizes.observe(canvas);
      listen(canvas);
    }
    const state = states.get(canvas);
    if (state.text !== canvas.dataset.paint) {
      state.text = canvas.dataset.paint;
      state.spec = JSON.parse(state.text);
    }
    state.pictures = pictures;
    paint(canvas);
  }
}

function paint(canvas) {
  const state = states.get(canvas);
  const { text, spec, width, height } = state;
  if (!width || !height) return;
  const painter = PAINTERS[spec.painter];
  const wanted = [text, width, height, devicePixelRatio, painter.marks?.()].join();
  if (wanted === state.painted) return;
  state.painted = wanted;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const context = canvas.getContext("2d");
  context.resetTransform();
  context.clearRect(0, 0, across, down);
  context.scale(across / width, down / height);
  painter.paint(context, state);
}

function listen(canvas) {
  for (const type of ["pointerdown", "pointermove", "pointerleave", "pointerup", "keydown", "blur"]) {
    canvas.addEventListener(type, (event) => {
      const state = states.get(canvas);
      PAINTERS[state.spec.painter].handlers?.[type]?.(event, state);
    });
  }
}
