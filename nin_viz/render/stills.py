"""Pictures as image files: what the canvases show, for filmstrips and exports."""

import base64
import io

import numpy as np
from PIL import Image
from torch import Tensor

from nin_viz.images.inputs import Box
from nin_viz.render.colours import Scale
from nin_viz.render.overlays import spread


def coloured(values: Tensor, scale: Scale) -> Image.Image:
    return Image.fromarray(scale.palette.rgba[scale.indices(values)])


def overlaid(
    pixels: np.ndarray,
    values: Tensor,
    extent: Box,
    scale: Scale,
    opacity: float,
    smooth: bool = True,
) -> Image.Image:
    """`pixels` under a map whose cells cover `extent` of them."""
    image = Image.fromarray(pixels)
    layer = coloured(spread(values, extent, pixels.shape, smooth), scale)
    image.paste(layer, mask=layer.getchannel("A").point(lambda alpha: round(alpha * opacity)))
    return image


def file_bytes(image: Image.Image, format_: str = "PNG") -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, format_, quality=88, compress_level=2)
    return buffer.getvalue()


def data_address(image: Image.Image, format_: str = "PNG") -> str:
    encoded = base64.b64encode(file_bytes(image, format_)).decode()
    return f"data:image/{format_.lower()};base64,{encoded}"
