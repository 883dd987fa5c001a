"""Any depth, colour space and transparency to 8-bit sRGB over white."""

import io
import itertools
import re
import struct
from contextlib import suppress

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps

# What white usually is in files whose sample type leaves that open.
_USUAL_WHITES = (1, 2**8 - 1, 2**16 - 1)

_SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
_COLOUR_CUBE = np.array([list(itertools.product(range(0, 256, 51), repeat=3))], np.uint8)

# Red, green and blue as XYZ under D50.
_Primaries = tuple[tuple[float, float, float], ...]
_ADOBE_RGB = ((0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446))
_BT_2020 = ((0.6735, 0.2790, -0.0019), (0.1657, 0.6753, 0.0300), (0.1250, 0.0456, 0.7968))
_DISPLAY_P3 = ((0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841))
_PRIMARIES_BY_CODE = {9: _BT_2020, 12: _DISPLAY_P3}  # ITU-T H.273


def as_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        image = _deep_grey_to_8_bits(image)
    colour, alpha = _split_alpha(image)
    colour = _to_srgb(colour, profile)
    if alpha is not None:
        colour = Image.composite(colour, Image.new("RGB", colour.size, "white"), alpha)
    return colour


def _deep_grey_to_8_bits(image: Image.Image) -> Image.Image:
    """Rescale 12- to 32-bit grey, which Pillow's own conversion clips at 255."""
    tiff_tags = getattr(image, "tag_v2", {})
    bits = tiff_tags.get(ExifTags.Base.BitsPerSample, (16,))[0]
    signed = tiff_tags.get(ExifTags.Base.SampleFormat, (1,))[0] != 1
    values = np.asarray(image)
    if image.mode == "I" and not signed:
        values = values.view(np.uint32)  # Pillow holds unsigned samples as signed ones.
    levels = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)

    peak = max(float(levels.max()), 1)
    if image.mode != "F" and (bits <= 16 or peak >= 2**24):
        white = 2 ** (bits - signed) - 1
    else:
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


def colour_profile(image: Image.Image, data: bytes) -> bytes | None:
    """The embedded ICC profile, or one that stands for the colour space that the file names."""
    embedded = image.info.get("icc_profile")
    if embedded and isinstance(embedded, bytes):
        return embedded

    code = image.info.get("nclx_profile", {}).get("color_primaries")
    # Pillow passes neither an AVIF's nor a PNG's code on.
    pattern = {"AVIF": rb"colrnclx\0(.)", "PNG": rb"\0\0\0\x04cICP(.)"}.get(image.format or "")
    if pattern and (box := re.search(pattern, data, re.DOTALL)):
        code = ord(box[1])
    if code in _PRIMARIES_BY_CODE:
        return _srgb_except(_PRIMARIES_BY_CODE[code])

    with suppress(Exception):  # Cameras mark Adobe RGB only in the EXIF, which may be broken.
        if image.getexif().get_ifd(ExifTags.IFD.Interop)[ExifTags.Interop.InteropIndex] == "R03":
            return _srgb_except(_ADOBE_RGB, gamma=2.2)

    # A PNG stores 1 / gamma, and means sRGB by 1 / 2.2.
    exponent = image.info.get("gamma", 0)
    if "srgb" not in image.info and exponent > 0.1 and abs(exponent - 1 / 2.2) > 0.02:
        return _srgb_except(gamma=1 / exponent)
    return None


def _srgb_except(primaries: _Primaries = (), gamma: float | None = None) -> bytes:
    """The sRGB profile with other primaries or another curve: Pillow cannot create these."""
    profile = bytearray(_SRGB.tobytes())

    def overwrite(tag: bytes, header_size: int, values: tuple[float, ...]) -> None:
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        fixed_point = [round(value * 2**16) for value in values]
        struct.pack_into(f">{len(values)}i", profile, offset + header_size, *fixed_point)

    for tag, xyz in zip((b"rXYZ", b"gXYZ", b"bXYZ"), primaries, strict=False):
        overwrite(tag, 8, xyz)
    if gamma:
        overwrite(b"rTRC", 12, (gamma, 1, 0, 0, 0))  # The three channels share one curve.
    return bytes(profile)


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    grey_with_rgb_profile = image.mode == "L" and profile and profile[16:19] == b"RGB"
    if grey_with_rgb_profile or image.mode not in ("L", "RGB", "CMYK"):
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
