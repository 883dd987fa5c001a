"""The copy of a photo that the app keeps."""

import math

import numpy as np
from PIL import Image

from nin_viz.images.decode import Photo

# More than any input or screen needs.
_WORKING_PIXELS = 1_200_000


def working_copy(photo: Photo) -> Photo:
    """A large photo made small. Inputs always come through here, so the app and the API agree."""
    height, width = photo.pixels.shape[:2]
    if height * width <= _WORKING_PIXELS:
        return photo
    shrink = math.sqrt(_WORKING_PIXELS / (height * width))
    width, height = (min(max(1, int(side * shrink)), _WORKING_PIXELS) for side in (width, height))
    small = Image.fromarray(photo.pixels).resize((width, height), Image.Resampling.BOX)
    return Photo(np.asarray(small), photo.name)
