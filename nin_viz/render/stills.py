"""Pictures as image files: what the canvases show, for filmstrips and exports."""

import base64
import io

import numpy as np
from markupsafe import Markup
from PIL import Image
from torch import Tensor

from nin_viz.images.inputs import Box
from nin_viz.render.colours import Scale
from nin_viz.render.markup import tag
from nin_viz.render.overlays import Overlay

# A map has far fewer cells than this, so a larger overlay is only resized.
_LONGEST_OVERLAY_SIDE = 1600


def coloured(values: Tensor, scale: Scale) -> Image.Image:
    return Image.fromarray(scale.palette.rgba[scale.indices(values)])


def filter_picture(weights: Tensor) -> Image.Image:
    """Of (3, k, k) weights: grey is 0, and the largest reaches black or white."""
    levels = 127.5 + 127.5 * weights / weights.abs().amax().clamp_min(1e-30)
    return Image.fromarray(levels.round().byte().permute(1, 2, 0).numpy())


def overlaid(pixels: np.ndarray, overlay: Overlay, crop: Box = Box()) -> Image.Image:  # noqa: B008
    """`pixels` with the overlay on the part that the network saw."""
    image = Image.fromarray(pixels)
    if overlay.greys_photo:
        image = image.convert("L").convert("RGB")
    left, top, width, height = crop.in_pixels(*image.size)
    shrink = min(1, _LONGEST_OVERLAY_SIDE / max(width, height))
    indices = overlay.indices((max(1, round(height * shrink)), max(1, round(width * shrink))))
    colours = overlay.scale.palette.rgba * np.array([1, 1, 1, overlay.opacity])
    resampling = Image.Resampling.BILINEAR if overlay.smooth else Image.Resampling.NEAREST
    layer = Image.fromarray(np.rint(colours).astype(np.uint8)[indices])
    layer = layer.resize((width, height), resampling)
    image.paste(layer, (left, top), layer)
    return image


def file_bytes(image: Image.Image, format_: str = "PNG") -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, format_, quality=88, compress_level=1)
    return buffer.getvalue()


def image_tag(image: Image.Image, alt: str = "", *, cells: bool = True) -> Markup:
    """With `cells`, it is exact and is enlarged without smoothing."""
    format_ = "PNG" if cells else "JPEG"
    encoded = base64.b64encode(file_bytes(image, format_)).decode()
    address = f"data:image/{format_.lower()};base64,{encoded}"
    return tag("img.cells" if cells else "img", src=address, alt=alt)
