// Paints feature maps as tiles, and finds the cell under the pointer.

import { outline } from "./outline.js";
import { imageOf } from "./pictures.js";
import { hover, store } from "./store.js";

const TITLE_HEIGHT = 22; // left free above each of several bands, for the page to label it
const NUMBER_HEIGHT = 12;
const NUMBERED_FROM = 30; // the width of a tile that has room for its number
const MARK = "#ff9f1c";

// Each tile's rectangle. A single band wraps into the grid that gives the largest tiles.
function layout({ spec, width, height }) {
  const { bands, channels } = spec;
  const shape = bands[0].width / bands[0].height;
  const count = channels.length;
  const plan = (columns, rows, top) => {
    const gap = width / columns > 80 ? 4 : width / columns > 25 ? 3 : 1;
    const across = Math.min(width / columns - gap, (height / rows - gap - top) * shape);
    return { columns, rows, top, across, down: across / shape };
  };
  const widest = (top) =>
    channels
      .map((_, i) => plan(i + 1, Math.ceil(count / (i + 1)), top))
      .reduce((best, other) => (other.across > best.across ? other : best));
  let best = bands.length > 1 ? plan(count, bands.length, TITLE_HEIGHT) : widest(NUMBER_HEIGHT);
  if (bands.length === 1 && best.across < NUMBERED_FROM) best = widest(0);
  const { columns, rows, top, across, down } = best;
  const tiles = bands.flatMap((band, bandIndex) =>
    channels.map((channel, index) => {
      const slot = bandIndex * count + index;
      const x = (((slot % columns) + 0.5) * width) / columns - across / 2;
      const y = (Math.floor(slot / columns) * height) / rows + top;
      return { band, index, channel, box: [x, y, across, down].map(Math.round) };
    }),
  );
  return { tiles, numbered: top === NUMBER_HEIGHT };
}

export const marks = () => store.hover;

export function paint(context, state) {
  const { spec, pictures } = state;
  const { tiles, numbered } = (state.layout = layout(state));
  context.imageSmoothingEnabled = false;
  for (const { band, index, box } of tiles) {
    context.drawImage(imageOf(band, pictures), 0, index * band.height, band.width, band.height, ...box);
  }
  if (numbered) {
    // Readable on a light page and on a dark one.
    context.fillStyle = "#7d8590";
    context.font = "11px sans-serif";
    for (const { channel, box } of tiles) context.fillText(channel, box[0], box[1] - 2);
  }
  if (store.hover) markCell(context, tiles, store.hover, spec.reach);
}

function markCell(context, tiles, [marked, row, column], reach) {
  for (const { band, channel, box } of tiles) {
    if (Math.abs(channel - marked) > reach) continue;
    const own = channel === marked;
    outline(context, box, { colour: MARK, width: own ? 3 : 1.5, dash: own ? [] : [5, 3] });
    const [across, down] = [box[2] / band.width, box[3] / band.height];
    outline(context, [box[0] + column * across - 2, box[1] + row * down - 2, across + 4, down + 4]);
  }
}

function cellAt({ offsetX, offsetY }, state) {
  for (const { band, channel, box } of state.layout?.tiles ?? []) {
    const [x, y] = [(offsetX - box[0]) / box[2], (offsetY - box[1]) / box[3]];
    if (x >= 0 && x < 1 && y >= 0 && y < 1) {
      return [channel, Math.floor(y * band.height), Math.floor(x * band.width)];
    }
  }
  return null;
}

const KEY_STEPS = {
  ArrowLeft: [0, 0, -1],
  ArrowRight: [0, 0, 1],
  ArrowUp: [0, -1, 0],
  ArrowDown: [0, 1, 0],
  PageUp: [-1, 0, 0],
  PageDown: [1, 0, 0],
};

function stepWithKeys(event, { spec: { bands, channels } }) {
  const step = KEY_STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const sizes = [channels.length, bands[0].height, bands[0].width];
  const [channel, ...position] = store.hover ?? [channels[0], sizes[1] >> 1, sizes[2] >> 1];
  const [index, row, column] = [channels.indexOf(channel), ...position].map((value, axis) =>
    Math.max(0, Math.min(sizes[axis] - 1, value + step[axis])),
  );
  hover([channels[index], row, column]);
}

export const handlers = {
  pointerdown: (event, state) => hover(cellAt(event, state)),
  pointermove: (event, state) => hover(cellAt(event, state)),
  // A finger "leaves" as it lifts, and its reading should stay.
  pointerleave: (event) => event.pointerType === "touch" || hover(null),
  keydown: stepWithKeys,
  blur: () => hover(null),
};
