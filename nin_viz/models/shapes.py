"""The shapes along a chain, worked out without running it."""

from collections.abc import Sequence

from nin_viz.errors import InputError
from nin_viz.models.layers import (
    Conv,
    Dense,
    GlobalAverage,
    Layer,
    MaxPool,
    Pool,
    Residual,
    Windowed,
)

_MOST_VALUES = 100_000_000  # that a run keeps: 400 MB


def channels_along(layers: Sequence[Layer]) -> list[int]:
    """Each layer's output channels. Raises InputError at the first that does not fit its input."""
    counts = [3]
    for layer in layers:
        if isinstance(layer, Conv | Residual) and layer.inputs != counts[-1]:
            raise InputError(f"{layer.name} takes {layer.inputs} channels, but gets {counts[-1]}.")
        if isinstance(layer, Pool) and layer.padding > layer.kernel // 2:
            raise InputError(f"{layer.name} pads by more than half of its window.")
        counts.append(layer.outputs if isinstance(layer, Conv | Residual | Dense) else counts[-1])
    return counts[1:]


def output_shapes(layers: Sequence[Layer], height: int, width: int) -> list[tuple[int, int, int]]:
    shapes = [(3, height, width)]
    for layer, channels in zip(layers, channels_along(layers), strict=True):
        count, rows, columns = shapes[-1]
        problem = (
            f"With a {width}×{height} input, {layer.name} gets {count} maps of {columns}×{rows}"
        )
        if isinstance(layer, Dense) and layer.inputs != count * rows * columns:
            raise InputError(f"{problem}, but takes {layer.inputs:,} values. Is the size right?")
        shapes.append((channels, side_after(layer, rows), side_after(layer, columns)))
        if min(shapes[-1]) < 1:
            raise InputError(f"{problem}, smaller than its window.")
    if sum(count * rows * columns for count, rows, columns in shapes) > _MOST_VALUES:
        raise InputError(
            f"Its maps would hold over {_MOST_VALUES // 10**6} million values, the limit."
        )
    return shapes[1:]


def side_after(layer: Layer, side: int) -> int:
    if isinstance(layer, Dense | GlobalAverage):
        return 1
    if isinstance(layer, Residual):
        return (side - 1) // layer.stride + 1
    if not isinstance(layer, Windowed):
        return side
    side += layer.end_padding if isinstance(layer, MaxPool) else 0
    room = side + 2 * layer.padding - layer.kernel
    if not (isinstance(layer, Pool) and layer.round_up):
        return room // layer.stride + 1
    steps = -(-room // layer.stride)
    # A last window that starts in the padding is dropped.
    return steps + (steps * layer.stride < side + layer.padding)
