"""A coarse map spread over the pixels that the network saw."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from nin_viz.analysis.feature_maps import round_up
from nin_viz.analysis.heatmaps import top_class_peak
from nin_viz.images.inputs import Box
from nin_viz.models.run import Run
from nin_viz.render.colours import HEAT, OUTLINE, Scale
from nin_viz.scene import Scene

_PIXELS_PER_LINE_WIDTH = 200


@dataclass(frozen=True)
class Overlay:
    values: Tensor  # (h, w)
    extent: Box  # of the cells, on the network's input
    scale: Scale
    opacity: float = 0.75
    smooth: bool = True
    threshold: float = 0.0  # a share of the scale, below which nothing is drawn
    boxed: bool = False  # a box around what passes the threshold, in place of its outline

    @classmethod
    def styled(cls, scene: Scene, values: Tensor, extent: Box, scale: Scale) -> Overlay:
        """With all of the scene's choices, for the page that has their controls."""
        return cls(
            values, extent, scale, scene.opacity, not scene.cells, scene.threshold, scene.boxed
        )

    @property
    def greys_photo(self) -> bool:
        """Where hue is the message, the photo's own reds and blues would be misread."""
        return self.scale.palette is not HEAT and self.opacity > 0

    @property
    def clipped_share(self) -> float:
        return self.scale.clipped_share(self.scale.indices(self.values))

    def indices(self, size: tuple[int, ...]) -> np.ndarray:
        """Into the scale's palette, for each of (H, W) pixels."""
        pixels = spread(self.values, self.extent, size, self.smooth)
        if not self.threshold:
            return self.scale.indices(pixels)
        sizes = pixels.abs() if self.scale.palette.signed else pixels
        passing = sizes >= self.threshold * self.scale.end
        indices = self.scale.indices(pixels * passing)
        region = passing.numpy()
        if self.boxed:
            region = np.outer(_spanned(region.max(1)), _spanned(region.max(0)))
        indices[_edge(region, max(1, round(min(size[:2]) / _PIXELS_PER_LINE_WIDTH)))] = OUTLINE
        return indices


def top_class_scale(run: Run) -> Scale:
    """Never below the as-trained peak, or a silenced network's noise would look bright."""
    return Scale(round_up(max(map(top_class_peak, (run, run.as_trained)))), HEAT)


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


def _spanned(line: np.ndarray) -> np.ndarray:
    """True from the first True to the last."""
    spanned: np.ndarray = np.maximum.accumulate(line) & np.maximum.accumulate(line[::-1])[::-1]
    return spanned


def _edge(region: np.ndarray, width: int) -> np.ndarray:
    inner = region
    for _ in range(width):
        padded = np.pad(inner, 1)
        inner = inner & padded[2:, 1:-1] & padded[:-2, 1:-1] & padded[1:-1, 2:] & padded[1:-1, :-2]
    edge: np.ndarray = region & ~inner
    return edge
