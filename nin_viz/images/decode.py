"""An image file, as cameras and editors save it, to upright 8-bit sRGB pixels."""

import io
import itertools
import os
import re
import struct
import threading
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from nin_viz.errors import InputError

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

_DAMAGED = "The image is cut short or damaged, or uses an encoding that cannot be read."
_TOO_MANY_PIXELS = f"The image is too large: the limit is {MAX_PIXELS // 10**6} megapixels."
_WEB_PAGE = re.compile(rb"<(!doctype\s+html|html|head|body)\b", re.IGNORECASE)

# What white usually is in files whose sample type leaves that open.
_USUAL_WHITES = (1, 2**8 - 1, 2**16 - 1, 2**31 - 1, 2**32 - 1)

_SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
_COLOUR_CUBE = np.array([list(itertools.product(range(0, 256, 51), repeat=3))], np.uint8)
_NCLX_DISPLAY_P3 = 12
_DISPLAY_P3_PRIMARIES = (  # XYZ under D50
    (0.51512, 0.24120, -0.00105),
    (0.29198, 0.69225, 0.04189),
    (0.15710, 0.06657, 0.78407),
)

# Overlapping catch_warnings blocks would restore each other's filters.
_WARNING_FILTERS = threading.Lock()

pi_heif.register_heif_opener()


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
    if isinstance(source, str | os.PathLike):
        data = _read_path(Path(source))
        name = name or Path(source).name
    else:
        data = source if isinstance(source, bytes) else _read_stream(source)

    image = _decode(data)
    profile = _colour_profile(image, data)
    with suppress(Exception):  # Broken EXIF fails in many ways, and the pixels are still good.
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):
        image = _deep_grey_to_8_bits(image)
    colour, alpha = _split_alpha(image)
    colour = _to_srgb(colour, profile)
    if alpha is not None:
        colour = Image.composite(colour, Image.new("RGB", colour.size, "white"), alpha)
    return Photo(np.asarray(colour), name)


def _read_path(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not an image file.")
        with path.open("rb") as stream:
            return _read_stream(stream)
    except FileNotFoundError:
        raise InputError(f"The file {path} does not exist.") from None
    except OSError as error:
        raise InputError(f"The file {path} cannot be read: {error.strerror}.") from error


def _read_stream(stream: BinaryIO) -> bytes:
    if stream.seekable():
        stream.seek(0)
    return stream.read(MAX_BYTES + 1)


def _decode(data: bytes) -> Image.Image:
    if len(data) > MAX_BYTES:
        raise InputError(f"The file is too large: the limit is {MAX_BYTES // 10**6} MB.")
    try:
        with _WARNING_FILTERS, warnings.catch_warnings():
            # Pillow warns from 89 megapixels, below the limit that is checked here.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(io.BytesIO(data), formats=tuple(_SUFFIXES_BY_FORMAT))
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image.load()
    except Image.DecompressionBombError:
        raise InputError(_TOO_MANY_PIXELS) from None
    except UnidentifiedImageError:
        raise InputError(_why_unidentified(data)) from None
    except Exception as error:  # Each decoder has its own exceptions for a bad file.
        raise InputError(_DAMAGED) from error
    return image


def _why_unidentified(data: bytes) -> str:
    if not data:
        return "The file is empty."
    signature_checks = (Image.OPEN[format_][1] for format_ in _SUFFIXES_BY_FORMAT)
    if any(matches and matches(data[:16]) for matches in signature_checks):
        return _DAMAGED
    if _WEB_PAGE.search(data[:1024]):
        return "The file is a web page, not an image. Save the picture itself and try again."
    return (
        "The file is not an image in a format that can be read: "
        "JPEG, PNG, WebP, AVIF, HEIC, TIFF, GIF or BMP."
    )


def _deep_grey_to_8_bits(image: Image.Image) -> Image.Image:
    """Rescale 12- to 32-bit grey, which Pillow's own conversion clips at 255."""
    tiff_tags = getattr(image, "tag_v2", {})
    values = np.asarray(image)
    if image.mode == "I" and tiff_tags.get(ExifTags.Base.SampleFormat, (1,))[0] == 1:
        values = values.view(np.uint32)  # Pillow holds unsigned samples as signed ones.
    levels = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)

    if image.mode.startswith("I;16"):
        white = 2 ** tiff_tags.get(ExifTags.Base.BitsPerSample, (16,))[0] - 1
    else:
        peak = max(levels.max(), 1)
        white = next((usual for usual in _USUAL_WHITES if usual / 4 <= peak <= usual), peak)
    grey = Image.fromarray(np.rint(levels.clip(0) * (255 / white)).clip(max=255).astype(np.uint8))

    if tiff_tags.get(ExifTags.Base.PhotometricInterpretation) == 0:  # white is zero
        grey = ImageOps.invert(grey)
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    return grey


def _split_alpha(image: Image.Image) -> tuple[Image.Image, Image.Image | None]:
    if not image.has_transparency_data:
        return image, None
    base = "L" if Image.getmodebase(image.mode) == "L" else "RGB"
    image = image.convert(base + "A")
    return image.convert(base), image.getchannel("A")


def _colour_profile(image: Image.Image, data: bytes) -> bytes | None:
    """The embedded ICC profile, or one that stands for an HEIC's or AVIF's Display P3 code."""
    embedded: bytes | None = image.info.get("icc_profile")
    primaries = image.info.get("nclx_profile", {}).get("color_primaries")
    # Pillow does not pass an AVIF's colour box on.
    if image.format == "AVIF" and (box := re.search(rb"colrnclx(..)", data, re.DOTALL)):
        primaries = int.from_bytes(box[1])
    return embedded or (_display_p3() if primaries == _NCLX_DISPLAY_P3 else None)


@cache
def _display_p3() -> bytes:
    """Display P3 is the sRGB profile with other primaries."""
    profile = bytearray(_SRGB.tobytes())
    for tag, xyz in zip((b"rXYZ", b"gXYZ", b"bXYZ"), _DISPLAY_P3_PRIMARIES, strict=True):
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 2**16) for value in xyz))
    return bytes(profile)


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("RGB")
    # Like a browser, ignore a profile that is broken or meant for another colour space.
    with suppress(ImageCms.PyCMSError):
        if profile:
            transform = ImageCms.buildTransform(io.BytesIO(profile), _SRGB, image.mode, "RGB")
            if image.mode != "RGB":
                return transform.apply(image)
            if _changes_colours(transform):
                return transform.apply_in_place(image)
    return image if image.mode == "RGB" else image.convert("RGB")


def _changes_colours(transform: ImageCms.ImageCmsTransform) -> bool:
    """Tell sRGB by its effect: it goes by many names, and "sRGB linear" is not it."""
    result = np.asarray(transform.apply(Image.fromarray(_COLOUR_CUBE)))
    return not np.allclose(result, _COLOUR_CUBE, rtol=0, atol=1)
