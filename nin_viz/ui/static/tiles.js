// Paints feature maps as tiles, and finds the cell under the pointer.

import { MARK, outline } from "./outline.js";
import { imageOf } from "./pictures.js";
import { commit, edit, hover, store } from "./store.js";

const TITLE_HEIGHT = 22; // left free above each of several bands, for the page to label it
const NUMBER_HEIGHT = 12;
const NUMBERED_FROM = 30; // the width of a tile that has room for its number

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
  for (const band of spec.bands) {
    const image = imageOf(band, pictures);
    for (const { index, box } of tiles.filter((tile) => tile.band === band)) {
      context.drawImage(image, 0, index * band.height, band.width, band.height, ...box);
    }
  }
  if (numbered) {
    // Readable on a light page and on a dark one.
    context.fillStyle = "#7d8590";
    context.font = "11px sans-serif";
    for (const { channel, box } of tiles) context.fillText(channel, box[0], box[1] - 2);
  }
  for (const cell of [spec.chosen, store.hover]) if (cell) markCell(context, tiles, cell, spec);
}

function markCell(context, tiles, [marked, row, column], { channels, windows, origin }) {
  const [first, last] = windows[channels.indexOf(marked)] ?? [marked, marked];
  const [x, y] = [column - origin[1], row - origin[0]];
  for (const { band, channel, box } of tiles) {
    if (channel < first || channel > last) continue;
    const own = channel === marked;
    outline(context, box, { colour: MARK, width: own ? 3 : 1.5, dash: own ? [] : [5, 3] });
    if (x < 0 || y < 0 || x >= band.width || y >= band.height) continue;
    const [across, down] = [box[2] / band.width, box[3] / band.height];
    outline(context, [box[0] + x * across - 2, box[1] + y * down - 2, across + 4, down + 4]);
  }
}

function cellAt({ offsetX, offsetY }, { layout, spec: { origin } }) {
  for (const { band, channel, box } of layout?.tiles ?? []) {
    const [x, y] = [(offsetX - box[0]) / box[2], (offsetY - box[1]) / box[3]];
    if (x >= 0 && x < 1 && y >= 0 && y < 1) {
      return [channel, origin[0] + Math.floor(y * band.height), origin[1] + Math.floor(x * band.width)];
    }
  }
  return null;
}

function choose(cell, { spec }) {
  if (!cell) return;
  edit({ ...spec.click, cell });
  commit();
}

const KEY_STEPS = {
  ArrowLeft: [0, 0, -1],
  ArrowRight: [0, 0, 1],
  ArrowUp: [0, -1, 0],
  ArrowDown: [0, 1, 0],
  PageUp: [-1, 0, 0],
  PageDown: [1, 0, 0],
};

function useKeys(event, state) {
  if (event.key === "Enter") return choose(store.hover, state);
  const step = KEY_STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const { bands, channels, origin } = state.spec;
  const starts = [0, ...origin];
  const sizes = [channels.length, bands[0].height, bands[0].width];
  const middle = [channels[0], starts[1] + (sizes[1] >> 1), starts[2] + (sizes[2] >> 1)];
  const [channel, ...position] = store.hover ?? middle;
  const [index, row, column] = [channels.indexOf(channel), ...position].map((value, axis) =>
    Math.max(starts[axis], Math.min(starts[axis] + sizes[axis] - 1, value + step[axis])),
  );
  hover([channels[index], row, column]);
}

export const handlers = {
  pointermove: (event, state) => hover(cellAt(event, state)),
  pointerleave: (_, state) => {
    state.pressed = false;
    hover(null);
  },
  // A click's own coordinates are rounded, and could name the cell beside the one pointed at.
  pointerup: (event, state) => state.pressed && choose(cellAt(event, state), state),
  pointerdown: (event, state) => (state.pressed = event.button === 0),
  keydown: useKeys,
  blur: () => hover(null),
};
