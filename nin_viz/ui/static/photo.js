// Paints the photo, the part that the network saw, and a map over that part.

import { MARK, outline } from "./outline.js";
import { imageOf } from "./pictures.js";
import { edit, hold, store, valueAt } from "./store.js";

export function paint(context, { spec, pictures, width, height }) {
  const place = ([left, top, right, bottom]) => [
    left * width,
    top * height,
    (right - left) * width,
    (bottom - top) * height,
  ];
  const seen = place(spec.crop);
  context.imageSmoothingEnabled = true;
  context.drawImage(imageOf(spec.photo, pictures), 0, 0, width, height);
  if (spec.edited) context.drawImage(imageOf(spec.edited, pictures), ...seen);
  if (spec.overlay) {
    context.globalAlpha = spec.overlay.opacity;
    context.imageSmoothingEnabled = spec.overlay.smooth;
    context.drawImage(imageOf(spec.overlay.picture, pictures), ...seen);
    context.globalAlpha = 1;
  }
  if (String(spec.crop) !== "0,0,1,1") {
    const unseen = new Path2D();
    unseen.rect(0, 0, width, height);
    unseen.rect(...seen);
    context.fillStyle = "#777c";
    context.fill(unseen, "evenodd");
    outline(context, seen, { width: 1 });
  }
  for (const box of spec.boxes ?? []) outline(context, place(box), { width: 2, colour: MARK });
  Object.assign(context, { font: "600 14px sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { fillStyle: "#fff", strokeStyle: "#000", lineWidth: 3 });
  for (const [box, text] of spec.labels ?? []) {
    const [x, y, across, down] = place(box);
    context.strokeText(text, x + across / 2, y + down / 2);
    context.fillText(text, x + across / 2, y + down / 2);
  }
}

const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.05;

function point(field, place) {
  if (!store.held) hold();
  edit({ [field]: place.map((share) => Number(Math.max(0, Math.min(1, share)).toFixed(3))) });
}

function follow(event, { spec, width, height }) {
  if (!event.target.hasPointerCapture(event.pointerId)) return;
  point(spec.points, [event.offsetX / width, event.offsetY / height]);
}

export const handlers = {
  pointerdown(event, state) {
    if (!state.spec.points || event.button !== 0) return;
    event.target.setPointerCapture(event.pointerId);
    follow(event, state);
  },
  pointermove: follow,
  keydown(event, { spec }) {
    const step = KEY_STEPS[event.key];
    if (!spec.points || !step) return;
    event.preventDefault();
    const from = valueAt(spec.points) ?? [0.5, 0.5];
    point(spec.points, from.map((share, axis) => share + KEY_STEP * step[axis]));
  },
};
