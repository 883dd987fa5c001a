"""Decoding an upload where a crash harms nobody. Run as a module, it reads standard input."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np

from nin_viz.errors import InputError
from nin_viz.images.decode import DAMAGED, Photo, is_heif
from nin_viz.images.working import working_copy_of_file

_REFUSED = 3
_MOST_SECONDS = 30


def open_upload(file: bytes, name: str) -> Photo:
    """Its working copy. A damaged HEIC can crash its decoder, so that gets a process of its own."""
    if not is_heif(file):
        return working_copy_of_file(file, name)
    try:
        child = subprocess.run(
            [sys.executable, "-m", __name__],
            input=file,
            capture_output=True,
            cwd=Path(__file__).parents[2],
            timeout=_MOST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"The image took over {_MOST_SECONDS} seconds to decode.") from None
    if child.returncode:
        raise InputError(child.stdout.decode() if child.returncode == _REFUSED else DAMAGED)
    return Photo(np.load(io.BytesIO(child.stdout)), name)


def _decode_standard_input() -> None:
    try:
        pixels = working_copy_of_file(sys.stdin.buffer.read()).pixels
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(_REFUSED)
    file = io.BytesIO()
    np.save(file, pixels)
    sys.stdout.buffer.write(file.getvalue())


if __name__ == "__main__":
    _decode_standard_input()
