"""Changes made to a photo on its way into a network."""

import numpy as np
from pydantic import Field

from nin_viz.images.inputs import NetworkInput
from nin_viz.records import Record


class Edits(Record):
    contrast: float = Field(default=1.0, ge=0, le=3)  # about the photo's mean colour

    def applied(self, seen: NetworkInput) -> NetworkInput:
        if self == UNEDITED:
            return seen
        pixels = seen.pixels.astype(np.float32)
        mean = pixels.mean((0, 1), dtype=np.float64).astype(np.float32)
        pixels = (pixels - mean) * self.contrast + mean
        return NetworkInput(np.rint(pixels).clip(0, 255).astype(np.uint8), seen.crop)


UNEDITED = Edits()
