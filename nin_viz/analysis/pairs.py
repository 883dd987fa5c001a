"""Two versions of a layer's maps, and how they differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from nin_viz.analysis.runs import per_run
from nin_viz.models.run import Run
from nin_viz.norms.strength import gain, rms
from nin_viz.scene import Row

# A pattern change below this is fp32's rounding.
ROUNDING = 1e-5


@dataclass(frozen=True, eq=False)
class Pair:
    before: Tensor  # (C, H, W)
    after: Tensor

    @cached_property
    def gain(self) -> float:
        return gain(self.before, self.after)

    @cached_property
    def signed(self) -> bool:
        return bool(self.before.amin() < 0 or self.after.amin() < 0)

    def row(self, row: Row, channels: Sequence[int] | None = None) -> Tensor:
        """`change` is what remains of after − before once the overall gain is divided out."""
        if row == "change":
            after = self.row("after", channels) / (self.gain or 1.0)
            return after.sub_(self.row("before", channels))
        maps = self.before if row == "before" else self.after
        if channels is None:
            return maps
        if isinstance(channels, range):
            return maps[channels.start : channels.stop]
        return maps[list(channels)]

    @cached_property
    def pattern_change(self) -> float:
        """The share of `after` that no rescaling of `before` explains: the sine of their angle."""
        strength = rms(self.before)
        if not (strength and self.gain):
            return float(bool(strength or self.after.any()))
        # From the chord between them, which stays precise at small angles.
        chord = rms(self.row("change")) / strength
        return float(chord * max(0.0, 1 - chord**2 / 4) ** 0.5)

    @cached_property
    def change_by_channel(self) -> Tensor:
        if self.pattern_change < ROUNDING:
            return torch.zeros(len(self.after))
        return self.row("change").double().square().mean((1, 2)).sqrt().float()


@per_run
def pair_at(run: Run, layer: str) -> Pair:
    """A normalization's input and output. For other layers, as trained and as now."""
    is_norm = layer in run.network.card.norm_layers
    before = run.input_of(layer) if is_norm else run.as_trained.activations[layer]
    return Pair(before, run.activations[layer])


def pair_between(first: Run, second: Run, layer: str) -> Pair:
    return Pair(first.activations[layer], second.activations[layer])
