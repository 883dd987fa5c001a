"""An image file, as cameras and editors save it, to upright 8-bit sRGB pixels."""

import io
import itertools
import os
import re
import threading
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pi_heif
from PIL import Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from nin_viz.errors import InputError
from nin_viz.images.srgb import as_srgb, colour_profile

MAX_BYTES = 50_000_000
MAX_PIXELS = 120_000_000

# Pillow tries only these: some of its other readers start outside programs.
_SUFFIXES_BY_FORMAT = {
    "JPEG": ("jpg", "jpeg", "jpe", "jfif", "mpo"),
    "PNG": ("png", "apng"),
    "WEBP": ("webp",),
    "AVIF": ("avif",),
    "HEIF": ("heic", "heif", "hif"),
    "TIFF": ("tif", "tiff"),
    "GIF": ("gif",),
    "BMP": ("bmp",),
}
EXTENSIONS = tuple(itertools.chain.from_iterable(_SUFFIXES_BY_FORMAT.values()))

DAMAGED = "The image is cut short or damaged, or uses an encoding that cannot be read."
_TOO_MANY_PIXELS = f"The image is too large: the limit is {MAX_PIXELS // 10**6} megapixels."
_WEB_PAGE = re.compile(rb"<(!doctype\s+html|html|head|body)\b", re.IGNORECASE)

# Overlapping catch_warnings blocks would restore each other's filters.
_WARNING_FILTERS = threading.Lock()

pi_heif.register_heif_opener()
PngImagePlugin.MAX_TEXT_CHUNK = 2**24  # Editors' metadata and profiles outgrow Pillow's 1 MB.


@dataclass(frozen=True, eq=False)
class Photo:
    """Upright sRGB `pixels`, uint8 (H, W, 3), and the file's `name` as plain text."""

    pixels: np.ndarray
    name: str = ""

    def __post_init__(self) -> None:
        # Results are cached by a photo's identity, so its pixels must not change.
        pixels = np.ascontiguousarray(self.pixels).view()
        pixels.flags.writeable = False
        object.__setattr__(self, "pixels", pixels)


def load_image(source: str | os.PathLike[str] | bytes | BinaryIO, name: str = "") -> Photo:
    """Decode a file's first frame, laid over white, or raise InputError with the cause.

    The content decides the format. A path's last part is the default `name`.
    """
    data = _read(source)
    if isinstance(source, str | os.PathLike):
        name = name or Path(source).name
    return Photo(np.asarray(upright_srgb(data)), name)


def upright_srgb(data: bytes) -> Image.Image:
    image = _decode(data)
    profile = colour_profile(image, data)
    with suppress(Exception):  # Broken EXIF fails in many ways, and the pixels are still good.
        ImageOps.exif_transpose(image, in_place=True)
    return as_srgb(image, profile)


def is_heif(data: bytes) -> bool:
    """HEIC and AVIF share this container."""
    return data[4:8] == b"ftyp"


def _read(source: object) -> bytes:
    """The file's content, cut off just past the limit."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source[: MAX_BYTES + 1])
    try:
        if isinstance(source, str | os.PathLike):
            if Path(source).is_dir():
                raise IsADirectoryError
            with Path(source).open("rb") as stream:
                return stream.read(MAX_BYTES + 1)
        if hasattr(source, "read") and not isinstance(source, io.TextIOBase):
            if hasattr(source, "seek"):
                with suppress(OSError):  # A pipe cannot be rewound.
                    source.seek(0)
            return bytes(source.read(MAX_BYTES + 1))
    except FileNotFoundError:
        raise InputError(f"The file {source} does not exist.") from None
    except IsADirectoryError:
        raise InputError(f"{source} is a folder, not an image file.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"The file cannot be read: {error}") from error
    raise InputError(f"Expected a path, bytes or a binary file, not {type(source).__name__}.")


def _decode(data: bytes) -> Image.Image:
    if len(data) > MAX_BYTES:
        raise InputError(f"The file is too large: the limit is {MAX_BYTES // 10**6} MB.")
    try:
        _check_heif_boxes(data)
        with _WARNING_FILTERS, warnings.catch_warnings():
            # Pillow warns from 89 megapixels, below the limit that is checked here.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(io.BytesIO(data), formats=tuple(_SUFFIXES_BY_FORMAT))
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image.load()
        if image.mode == "P" and image.palette is None:
            raise ValueError("missing palette")
    except Image.DecompressionBombError:
        raise InputError(_TOO_MANY_PIXELS) from None
    except UnidentifiedImageError:
        raise InputError(_why_unidentified(data)) from None
    except Exception as error:  # Each decoder has its own exceptions for a bad file.
        raise InputError(DAMAGED) from error
    if image.format == "PNG" and image.mode == "RGB" and "transparency" in image.info:
        # Pillow cuts 16-bit pixels to 8 bits, but not the colour that stands for transparent.
        shift = 8 if data[24] == 16 else 0
        image.info["transparency"] = tuple(value >> shift for value in image.info["transparency"])
    return image


def _check_heif_boxes(data: bytes) -> None:
    """Raise on what must not reach the HEIC and AVIF readers."""
    if not is_heif(data):
        return
    # The readers report the size after cropping, but decode the whole picture.
    for box in re.finditer(rb"(?s)ispe\0\0\0\0(....)(....)", data):
        if int.from_bytes(box[1]) * int.from_bytes(box[2]) > MAX_PIXELS:
            raise Image.DecompressionBombError
    # An item label that is not UTF-8 makes pi-heif 1.4 crash the process.
    for box in re.finditer(rb"(?s)infe(?<=\0\0\0(.)infe)(?:[\0-\x02].{7}|\x03.{9})", data):
        data[box.end() : box.start() - 4 + ord(box[1])].decode()


def _why_unidentified(data: bytes) -> str:
    if not data:
        return "The file is empty."
    signature_checks = (Image.OPEN[format_][1] for format_ in _SUFFIXES_BY_FORMAT)
    if any(matches and matches(data[:16]) for matches in signature_checks):
        return DAMAGED
    if _WEB_PAGE.search(data[:1024]):
        return "The file is a web page, not an image. Save the picture itself and try again."
    return (
        "The file is not an image in a format that can be read: "
        "JPEG, PNG, WebP, AVIF, HEIC, TIFF, GIF or BMP."
    )
