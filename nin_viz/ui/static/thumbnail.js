// Paints one picture as large as fits, with sharp cells.

import { imageOf } from "./pictures.js";

export function paint(context, { spec: { picture }, pictures, width, height }) {
  const zoom = Math.min(width / picture.width, height / picture.height);
  const [across, down] = [picture.width * zoom, picture.height * zoom];
  context.imageSmoothingEnabled = false;
  context.drawImage(imageOf(picture, pictures), (width - across) / 2, (height - down) / 2, across, down);
}
