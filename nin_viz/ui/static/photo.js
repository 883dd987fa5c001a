// Paints the photo, the part that the network saw, and a map over that part.

import { MARK, outline } from "./outline.js";
import { imageOf } from "./pictures.js";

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
}
