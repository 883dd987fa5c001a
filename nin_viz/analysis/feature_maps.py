"""Which of a layer's maps to show, which part of them, and on what scale."""

from collections.abc import Sequence

import torch
from torch import Tensor

from nin_viz.analysis.pairs import pair_at
from nin_viz.analysis.runs import per_run
from nin_viz.analysis.stage import Stage
from nin_viz.models.run import Run
from nin_viz.scene import Cell

FEW_CHANNELS = 8
_SCALE_PERCENTILE = 0.985
_MOST_SAMPLES = 50_000
# Of the maps' scale. The paper's LRN about fills it.
_CHANGE_SHARE = 0.5


def shown_channels(stage: Stage, count: int = FEW_CHANNELS) -> Sequence[int]:
    order = _channel_order(stage)
    if stage.scene.all_channels:
        return order
    first = first_place(stage)
    return order[first : first + count]


def first_place(stage: Stage) -> int:
    """Where in the channels' order the shown ones start. The last page may be half full."""
    scene = stage.scene
    first = scene.channel
    if first is None:
        first = 0 if scene.by_change else _liveliest(stage.original, scene.shown_layer)
    return max(0, min(first, _shape(stage)[0] - FEW_CHANNELS // 2))


def chosen_cell(stage: Stage) -> Cell:
    """The clicked cell, or else the middle of the first map. It always lies within the maps."""
    _, height, width = _shape(stage)
    channel, row, column = stage.scene.cell or (shown_channels(stage)[0], height // 2, width // 2)
    return channel, min(row, height - 1), min(column, width - 1)


def zoomed_part(stage: Stage) -> tuple[slice, slice]:
    """The rows and columns in view."""

    def around(centre: int, length: int) -> slice:
        shown = max(1, round(length / stage.scene.zoom))
        start = min(max(0, centre - shown // 2), length - shown)
        return slice(start, start + shown)

    (_, row, column), (_, height, width) = chosen_cell(stage), _shape(stage)
    return around(row, height), around(column, width)


def scale_ends(stage: Stage) -> tuple[float, float]:
    """Where the maps' scale and the change's scale end. No slider moves either."""
    scene = stage.scene
    maps = _as_trained_end(stage.original, scene.shown_layer)
    return scene.maps_scale or maps, scene.change_scale or round_up(_CHANGE_SHARE * maps)


def high_value(values: Tensor) -> float:
    """A round number near the top of the magnitudes, for a scale to end at."""
    sizes = values.abs().flatten()
    # An odd stride samples every channel, whichever way they lie in memory.
    sizes = sizes[:: (len(sizes) // _MOST_SAMPLES) | 1]
    rank = max(1, round(_SCALE_PERCENTILE * len(sizes)))
    return round_up(float(sizes.kthvalue(rank).values) or float(values.abs().amax()))


def round_up(value: float) -> float:
    """To two significant figures, within what a scale can be. An empty map gets a scale of 1."""
    return min(max(float(f"{value * 1.05:.2g}"), 1e-30), 1e30) if value > 0 else 1.0


def _shape(stage: Stage) -> torch.Size:
    return stage.original.activations[stage.scene.shown_layer].shape


def _channel_order(stage: Stage) -> Sequence[int]:
    if not stage.scene.by_change:
        return range(_shape(stage)[0])
    pairs = [pair_at(run, stage.scene.shown_layer) for run in stage.still.runs]
    most = torch.stack([pair.change_by_channel for pair in pairs]).amax(0)
    order: list[int] = most.argsort(descending=True, stable=True).tolist()
    return order


@per_run
def _as_trained_end(run: Run, layer: str) -> float:
    return high_value(pair_at(run, layer).before)


@per_run
def _liveliest(run: Run, layer: str) -> int:
    """The first of the adjacent channels that vary most across the photo, none of them dead."""
    maps = run.activations[layer].flatten(1)
    spread = maps.std(1) if maps.shape[1] > 1 else maps[:, 0].abs()
    windows = torch.sqrt(spread).unfold(0, min(FEW_CHANNELS, len(spread)), 1)
    return int((windows.mean(1) + windows.amin(1)).argmax())
