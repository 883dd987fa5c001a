"""Batch normalization (Ioffe and Szegedy, 2015) as it runs after training."""

from dataclasses import dataclass, field
from typing import Literal

from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.norms.standardizing import Standardizing


@dataclass(frozen=True, kw_only=True)
class BatchNorm(Standardizing):
    """Uses stored statistics, not the photo's. A run takes them from the card if they are empty."""

    mean: tuple[float, ...] = field(default=(), repr=False)
    variance: tuple[float, ...] = field(default=(), repr=False)
    kind: Literal["batch"] = field(default="batch", repr=False)

    def statistics(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        if not len(self.mean) == len(self.variance) == batch.shape[1]:
            raise InputError(
                "Batch normalization needs a stored mean and variance for each channel."
            )
        mean, variance = (
            batch.new_tensor(row).view(-1, 1, 1) for row in (self.mean, self.variance)
        )
        return mean, (variance.clamp_min(0) + self.eps).sqrt()
