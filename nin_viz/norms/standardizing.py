"""The relatives of LRN that subtract a mean, and so give signed maps."""

from abc import abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from nin_viz.norms.base import Normalization, require_count, require_number


@dataclass(frozen=True, kw_only=True)
class Standardizing(Normalization):
    """b = scale · (a − mean) / spread. `eps` is a floor under the variance."""

    eps: float = 1e-5
    scale: float = 1.0

    def __post_init__(self) -> None:
        require_number("eps", self.eps, positive=True)
        require_number("scale", self.scale, positive=True)

    @abstractmethod
    def statistics(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and the spread, in shapes that broadcast to the batch."""

    def _apply(self, batch: Tensor) -> Tensor:
        # In fp32, the rounding error of a flat map's mean would be blown up into a pattern.
        mean, spread = self.statistics(batch.double())
        return ((batch - mean) * (self.scale / spread)).to(batch.dtype)


@dataclass(frozen=True, kw_only=True)
class Grouped(Standardizing):
    """Statistics over each `group` adjacent channels. The last group takes those left over."""

    group: int

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("group", self.group)

    @abstractmethod
    def _average(self, values: Tensor) -> Tensor:
        """The mean over the positions that each cell pools."""

    def statistics(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        member_of = torch.arange(batch.shape[1], device=batch.device) // self.group
        sizes = member_of.bincount().view(-1, 1, 1)
        blank = batch.new_zeros(len(batch), len(sizes), *batch.shape[2:])
        mean, mean_square = (
            self._average(blank.index_add(1, member_of, values) / sizes)
            for values in (batch, batch * batch)
        )
        spread = ((mean_square - mean * mean).clamp_min(0) + self.eps).sqrt()
        return mean[:, member_of], spread[:, member_of]

    def pooled_channels(self, channel: int, count: int) -> range:
        first = channel - channel % self.group
        return range(first, min(count, first + self.group))
