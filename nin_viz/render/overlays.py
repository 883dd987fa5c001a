"""A coarse map spread over the pixels that the network saw."""

from functools import lru_cache

import torch
from torch import Tensor

from nin_viz.images.inputs import Box


def spread(values: Tensor, extent: Box, size: tuple[int, ...], smooth: bool = True) -> Tensor:
    """(..., h, w) cells that cover `extent` of a picture, at each of its (H, W) pixels.

    Smoothing is linear between cell centres, so it never exceeds a real value.
    """
    down = _weights(values.shape[-2], extent.top, extent.bottom, size[0], smooth)
    across = _weights(values.shape[-1], extent.left, extent.right, size[1], smooth)
    return down @ values @ across.T


@lru_cache(64)
def _weights(cells: int, start: float, stop: float, pixels: int, smooth: bool) -> Tensor:
    centres = (torch.arange(pixels) + 0.5) / pixels
    position = ((centres - start) / (stop - start) * cells)[:, None]
    cell = torch.arange(cells)
    if smooth:
        return (1 - ((position - 0.5).clamp(0, cells - 1) - cell).abs()).relu()
    return (position.floor() == cell).float()
