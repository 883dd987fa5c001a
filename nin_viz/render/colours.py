"""Values to palette indices. Every palette is perceptually uniform and marks what it clips."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from plotly import colors
from torch import Tensor

# Index 0 is below the scale and LEVELS + 1 above it. An odd count has a level at the centre.
LEVELS = 253
ABOVE = LEVELS + 1
OUTLINE = LEVELS + 2


@dataclass(frozen=True, eq=False)
class Palette:
    rgba: np.ndarray  # uint8 (256, 4)
    signed: bool

    def css(self, index: int) -> str:
        return f"#{self.rgba[index].tobytes().hex()}"


def _palette(
    stops: Sequence[str],
    below: str | None,
    above: str,
    opacity: Sequence[float] = (1, 1),
) -> Palette:
    def spread(values: Sequence[float]) -> np.ndarray:
        return np.interp(np.linspace(0, 1, LEVELS), np.linspace(0, 1, len(values)), values)

    channels = np.array([_rgb(stop) for stop in stops]).T
    rgba = np.zeros((256, 4), np.uint8)
    rgba[1:ABOVE] = np.rint(np.stack([*map(spread, channels), 255 * spread(opacity)], 1))
    rgba[0] = (*_rgb(below), 255) if below else rgba[1]
    rgba[ABOVE] = (*_rgb(above), 255)
    rgba[OUTLINE] = (0, 255, 200, 255)
    return Palette(rgba, signed=below is not None)


def _rgb(colour: str) -> tuple[float, ...]:
    return tuple((colors.hex_to_rgb if colour[0] == "#" else colors.unlabel_rgb)(colour))


STRENGTH = _palette(colors.sequential.Viridis, None, "#ff5c8a")
DIFFERENCE = _palette(colors.diverging.balance, "#00e0ff", "#ffd000")
HEAT = _palette(colors.sequential.Plasma, None, "#ffffff", opacity=(0, 0.3, 0.75, 1, 1))
# The darkest ends of DIFFERENCE would vanish on a photo.
SIGNED_HEAT = _palette(
    colors.diverging.balance[2:-2], "#00e0ff", "#ffd000", opacity=(1, 1, 0.8, 0, 0.8, 1, 1)
)
# Okabe and Ito's colours, which readers with colour blindness can tell apart, then grey.
CATEGORY_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#f0e442",
    "#8c8c8c",
)
# On a scale that ends at LEVELS - 1, the value i has the i-th colour, and 0 has none.
CATEGORIES = Palette(np.zeros((256, 4), np.uint8), signed=False)
CATEGORIES.rgba[2 : 2 + len(CATEGORY_COLOURS)] = [(*_rgb(each), 255) for each in CATEGORY_COLOURS]


@dataclass(frozen=True)
class Scale:
    """From 0, or from -end for a signed palette, to `end`."""

    end: float
    palette: Palette

    @property
    def start(self) -> float:
        return -self.end if self.palette.signed else 0.0

    def indices(self, values: Tensor) -> np.ndarray:
        levels = (values - self.start).div_(self.end - self.start).mul_(LEVELS - 1).add_(1.5)
        return (
            levels.clamp_(0, ABOVE).to(torch.uint8, memory_format=torch.contiguous_format).numpy()
        )

    def clipped_share(self, indices: np.ndarray) -> float:
        clipped = np.count_nonzero(indices == ABOVE)
        if self.palette.signed:
            clipped += indices.size - np.count_nonzero(indices)
        return float(clipped / indices.size)


def maps_scale(end: float, signed: bool) -> Scale:
    return Scale(end, DIFFERENCE if signed else STRENGTH)
