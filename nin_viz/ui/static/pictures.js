// A frame's bytes to things that a canvas can draw. The format is in live/frames.py.

const MOST_SCRATCHES = 8;
const scratches = new Map();

export async function unpack(buffer, previous) {
  let offset = 4 + new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, offset - 4)));
  const pictures = new Map(header.kept.map((name) => [name, previous.get(name)]));
  for (const [name, length] of header.fresh) {
    const bytes = buffer.slice(offset, (offset += length));
    const isJpeg = name.startsWith("jpeg");
    pictures.set(name, isJpeg ? await createImageBitmap(new Blob([bytes])) : bytes);
  }
  return { views: header.views, pictures };
}

// A stack of indexed pictures comes out as one tall image, which holds until the next call.
export function imageOf({ jpeg, indices, palette, width }, pictures) {
  if (jpeg) return pictures.get(jpeg);
  const [cells, colours] = [new Uint8Array(pictures.get(indices)), new Uint32Array(pictures.get(palette))];
  const { context, pixels, words } = scratch(width, cells.length / width);
  for (let i = 0; i < cells.length; i++) words[i] = colours[cells[i]];
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}

// Making a canvas costs more than colouring it, so those of recent sizes are used again.
function scratch(width, height) {
  const size = `${width}×${height}`;
  if (!scratches.has(size)) {
    if (scratches.size === MOST_SCRATCHES) scratches.clear();
    // The hint keeps it in plain memory, where pixels are quickest to put.
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    const pixels = new ImageData(width, height);
    scratches.set(size, { context, pixels, words: new Uint32Array(pixels.data.buffer) });
  }
  return scratches.get(size);
}
