"""The copy of a photo that the app keeps. Run as a module, it makes one from standard input."""

import io
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from nin_viz.errors import InputError
from nin_viz.images.decode import DAMAGED, Photo, is_heif, load_image

# More than any input or screen needs.
_WORKING_PIXELS = 1_200_000
_REFUSED = 3


def working_copy(photo: Photo) -> Photo:
    """A large photo made small. Inputs always come through here, so the app and the API agree."""
    height, width = photo.pixels.shape[:2]
    if height * width <= _WORKING_PIXELS:
        return photo
    shrink = math.sqrt(_WORKING_PIXELS / (height * width))
    width, height = (min(max(1, int(side * shrink)), _WORKING_PIXELS) for side in (width, height))
    small = Image.fromarray(photo.pixels).resize((width, height), Image.Resampling.BOX)
    return Photo(np.asarray(small), photo.name)


def open_upload(file: bytes, name: str) -> Photo:
    """A damaged HEIC can crash its decoder, so that gets a process which no visitor shares."""
    if not is_heif(file):
        return working_copy(load_image(file, name))
    command, above_package = [sys.executable, "-m", __name__], Path(__file__).parents[2]
    child = subprocess.run(command, input=file, capture_output=True, cwd=above_package)
    if child.returncode:
        raise InputError(child.stdout.decode() if child.returncode == _REFUSED else DAMAGED)
    return Photo(np.load(io.BytesIO(child.stdout)), name)


def _decode_standard_input() -> None:
    try:
        pixels = working_copy(load_image(sys.stdin.buffer)).pixels
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(_REFUSED)
    file = io.BytesIO()
    np.save(file, pixels)
    sys.stdout.buffer.write(file.getvalue())


if __name__ == "__main__":
    _decode_standard_input()
