"""The copy of a photo that the app keeps."""

import math

import numpy as np
from PIL import Image

from nin_viz.images.decode import Photo, upright_srgb

# More than any input or screen needs.
_WORKING_PIXELS = 1_200_000


def working_copy(photo: Photo) -> Photo:
    """A large photo made small. Inputs always come through here, so the app and the API agree."""
    height, width = photo.pixels.shape[:2]
    if height * width <= _WORKING_PIXELS:
        return photo
    return _shrunk(Image.fromarray(photo.pixels), photo.name)


def working_copy_of_file(file: bytes, name: str = "") -> Photo:
    """The same pixels, without the three full-size copies that a way through `Photo` makes."""
    return _shrunk(upright_srgb(file), name)


def _shrunk(image: Image.Image, name: str) -> Photo:
    shrink = min(1, math.sqrt(_WORKING_PIXELS / (image.height * image.width)))
    width, height = (min(max(1, int(side * shrink)), _WORKING_PIXELS) for side in image.size)
    return Photo(np.asarray(image.resize((width, height), Image.Resampling.BOX)), name)
