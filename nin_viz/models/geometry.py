"""The layers' sizes, and where their cells lie on the network's input."""

from dataclasses import dataclass

from nin_viz.images.inputs import Box
from nin_viz.models.card import Card
from nin_viz.models.layers import Conv, Dense, GlobalAverage, Layer, Residual, Windowed
from nin_viz.models.shapes import channels_along


@dataclass(frozen=True)
class Grid:
    """In input pixels, the same across and down. Pixel i spans i to i + 1."""

    first_centre: float = 0.5
    step: int = 1
    field: int = 1  # the side of one cell's receptive field

    def extent(self, cells: tuple[int, ...], pixels: tuple[int, ...]) -> Box:
        """What a map of (h, w) cells covers of an input of (H, W) pixels."""
        start = self.first_centre - self.step / 2
        bottom, right = (start + self.step * count for count in cells)
        return Box(start / pixels[1], start / pixels[0], right / pixels[1], bottom / pixels[0])

    def receptive_field(self, row: int, column: int, pixels: tuple[int, ...]) -> Box:
        """The part of an input of (H, W) pixels that can change one cell."""
        y, x = (self.first_centre + self.step * index for index in (row, column))
        half = self.field / 2
        return Box(
            max(0, x - half) / pixels[1],
            max(0, y - half) / pixels[0],
            min(1, (x + half) / pixels[1]),
            min(1, (y + half) / pixels[0]),
        )


def grids(card: Card) -> dict[str, Grid]:
    """The grid of each layer that still has positions. A normalization's reach is left out."""
    found = {}
    grid = Grid()
    for layer in card.layers:
        if isinstance(layer, Dense | GlobalAverage):
            break
        windows = layer.convolutions[:2] if isinstance(layer, Residual) else (layer,)
        for window in windows:
            if isinstance(window, Windowed):
                grid = Grid(
                    grid.first_centre + ((window.kernel - 1) / 2 - window.padding) * grid.step,
                    grid.step * window.stride,
                    grid.field + (window.kernel - 1) * grid.step,
                )
        found[layer.name] = grid
    return found


def channel_counts(card: Card) -> dict[str, int]:
    return dict(zip(card.names, channels_along(card.layers), strict=True))


def parameter_count(layer: Layer) -> int:
    if isinstance(layer, Residual):
        return sum(map(parameter_count, layer.convolutions))
    if isinstance(layer, Conv):
        return (layer.inputs // layer.groups * layer.kernel**2 + 1) * layer.outputs
    return (layer.inputs + 1) * layer.outputs if isinstance(layer, Dense) else 0
