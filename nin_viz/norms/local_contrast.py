"""Local contrast normalization (Jarrett et al., 2009)."""

from dataclasses import dataclass, field
from typing import Literal

from torch import Tensor

from nin_viz.norms.base import require_count
from nin_viz.norms.patches import patch_means
from nin_viz.norms.standardizing import Standardizing


@dataclass(frozen=True, kw_only=True)
class LocalContrastNorm(Standardizing):
    """Subtracts a Gaussian-weighted mean, then divides by max(σ, the map's mean σ).

    The Gaussian's deviation is a quarter of `size`. The paper's window spans all channels.
    """

    size: int = 9
    across_channels: bool = True
    kind: Literal["local-contrast"] = field(default="local-contrast", repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("size", self.size, odd=True)

    def statistics(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        mean = self._average(batch)
        sigma = self._average((batch - mean).square()).clamp_min(self.eps).sqrt()
        return mean, sigma.maximum(sigma.mean((2, 3), keepdim=True))

    def _average(self, values: Tensor) -> Tensor:
        pooled = values.mean(1, keepdim=True) if self.across_channels else values
        return patch_means(pooled, self.size, self.size, self.size / 4)

    def pooled_channels(self, channel: int, count: int) -> range:
        return range(count) if self.across_channels else super().pooled_channels(channel, count)

    @property
    def pooled_patch(self) -> tuple[float, float]:
        return self.size, self.size
