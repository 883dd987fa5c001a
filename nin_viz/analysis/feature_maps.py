"""A layer's maps before and after a change, and which of them to show on what scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from nin_viz.analysis.runs import per_run
from nin_viz.analysis.stage import Stage
from nin_viz.models.run import Run
from nin_viz.norms.strength import gain, rms
from nin_viz.scene import Row

FEW_CHANNELS = 8
_SCALE_PERCENTILE = 0.985
_MOST_SAMPLES = 50_000
# Of the maps' scale. The paper's LRN about fills it.
_CHANGE_SHARE = 0.5


@dataclass(frozen=True)
class Pair:
    """Two versions of one layer's maps, (C, H, W)."""

    before: Tensor
    after: Tensor

    @classmethod
    def at(cls, run: Run, layer: str) -> "Pair":
        """A normalization's input and output. For other layers, as trained and as now."""
        is_norm = layer in run.network.card.norm_layers
        before = run.input_of(layer) if is_norm else run.as_trained.activations[layer]
        return cls(before, run.activations[layer])

    @cached_property
    def gain(self) -> float:
        return gain(self.before, self.after)

    @cached_property
    def signed(self) -> bool:
        return bool(self.before.amin() < 0 or self.after.amin() < 0)

    def row(self, row: Row, channels: Sequence[int]) -> Tensor:
        """`change` is what remains of after − before once the overall gain is divided out."""
        if row == "change":
            after = self.row("after", channels).double() / (self.gain or 1.0)
            return after.sub_(self.row("before", channels)).float()
        maps = self.before if row == "before" else self.after
        if isinstance(channels, range):
            return maps[channels.start : channels.stop]
        return maps[list(channels)]

    @property
    def pattern_change(self) -> float:
        """The share of `after` that no rescaling of `before` explains."""
        before, after = self.before.double().flatten(), self.after.double().flatten()
        if not (after.any() and before.any()):
            return float(after.any() or before.any())
        return rms(after - before * (before @ after) / (before @ before)) / rms(after)


def shown_channels(stage: Stage, count: int = FEW_CHANNELS) -> range:
    scene = stage.scene
    total = len(stage.as_trained.activations[scene.shown_layer])
    if scene.grid:
        return range(total)
    first = (
        _liveliest(stage.as_trained, scene.shown_layer) if scene.channel is None else scene.channel
    )
    first = max(0, min(first, total - count))
    return range(first, min(first + count, total))


def scale_ends(stage: Stage) -> tuple[float, float]:
    """Where the maps' scale and the change's scale end. No slider moves either."""
    scene = stage.scene
    maps = _as_trained_end(stage.as_trained, scene.shown_layer)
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


@per_run
def _as_trained_end(run: Run, layer: str) -> float:
    return high_value(Pair.at(run, layer).before)


@per_run
def _liveliest(run: Run, layer: str) -> int:
    """The first of the adjacent channels that vary most across the photo, none of them dead."""
    maps = run.activations[layer].flatten(1)
    spread = maps.std(1) if maps.shape[1] > 1 else maps[:, 0].abs()
    windows = torch.sqrt(spread).unfold(0, min(FEW_CHANNELS, len(spread)), 1)
    return int((windows.mean(1) + windows.amin(1)).argmax())
