"""Changes made to a photo on its way into a network."""

from typing import Annotated

import numpy as np
from pydantic import Field

from nin_viz.images.inputs import NetworkInput
from nin_viz.records import Record

Share = Annotated[float, Field(ge=0, le=1)]
Point = tuple[Share, Share]  # across and down the photo

LONGEST_SHIFT = 48
_PATCH_GREY = 118


class Edits(Record):
    contrast: float = Field(default=1.0, ge=0, le=3)  # about the photo's mean colour
    # In input pixels, to the right. A mirror image fills the gap, which adds no false edge.
    shift: int = Field(default=0, ge=-LONGEST_SHIFT, le=LONGEST_SHIFT)
    patch: Point | None = None  # the centre of a grey square
    patch_size: Share = 0.35  # of the input's shorter side

    def applied(self, seen: NetworkInput) -> NetworkInput:
        pixels = seen.pixels
        height, width = pixels.shape[:2]
        if self.contrast != 1:
            mean = pixels.mean((0, 1))
            pixels = np.rint((pixels - mean) * self.contrast + mean).clip(0, 255).astype(np.uint8)
        if self.shift:
            sources = np.pad(np.arange(width), LONGEST_SHIFT, "symmetric")
            pixels = pixels[:, sources[LONGEST_SHIFT - self.shift :][:width]]
        if self.patch:
            x, y = seen.crop.locate(*self.patch)
            half = self.patch_size * min(height, width) / 2
            rows, columns = (
                slice(max(0, round(centre - half)), max(0, round(centre + half)))
                for centre in (y * height, x * width)
            )
            pixels = pixels.copy()
            pixels[rows, columns] = _PATCH_GREY
        return NetworkInput(np.ascontiguousarray(pixels), seen.crop)


UNEDITED = Edits()
