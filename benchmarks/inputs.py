"""Photo files of any size."""

import io

import numpy as np
from PIL import Image

from nin_viz import load_sample


def jpeg(megapixels, quality=92):
    """With grain, so that it is as large and as slow to decode as a camera's."""
    height = round((0.75e6 * megapixels) ** 0.5)
    smooth = Image.fromarray(load_sample("bison").pixels).resize((height * 4 // 3, height))
    grain = np.random.default_rng(0).integers(0, 12, (*smooth.size[::-1], 1), np.uint8)
    file = io.BytesIO()
    Image.fromarray(np.minimum(np.asarray(smooth), 243) + grain).save(file, "JPEG", quality=quality)
    return file.getvalue()
