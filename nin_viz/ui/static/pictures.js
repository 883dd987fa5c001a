// A frame's bytes to things that a canvas can draw. The format is in live/frames.py.

export async function unpack(buffer, previous) {
  let offset = 4 + new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, offset - 4)));
  const pictures = new Map(header.kept.map((name) => [name, previous.get(name)]));
  for (const [name, length] of header.fresh) {
    const bytes = buffer.slice(offset, (offset += length));
    const isJpeg = name.startsWith("jpeg");
    pictures.set(name, isJpeg ? await createImageBitmap(new Blob([bytes])) : { bytes });
  }
  return { views: header.views, pictures };
}

// A stack of indexed pictures comes out as one tall image.
export function imageOf({ jpeg, indices, palette, width }, pictures) {
  if (jpeg) return pictures.get(jpeg);
  const entry = pictures.get(indices);
  return (entry[`${palette} ${width}`] ??= coloured(entry.bytes, pictures.get(palette).bytes, width));
}

function coloured(indexBytes, paletteBytes, width) {
  const indices = new Uint8Array(indexBytes);
  const palette = new Uint32Array(paletteBytes);
  const pixels = new ImageData(width, indices.length / width);
  const words = new Uint32Array(pixels.data.buffer);
  for (let i = 0; i < indices.length; i++) words[i] = palette[indices[i]];
  const image = new OffscreenCanvas(pixels.width, pixels.height);
  // The hint keeps it in plain memory, which is much quicker to set up for one use.
  image.getContext("2d", { willReadFrequently: true }).putImageData(pixels, 0, 0);
  return image;
}
