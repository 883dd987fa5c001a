"""Group normalization (Wu and He, 2018)."""

import math
from dataclasses import dataclass, field
from typing import Literal

from torch import Tensor

from nin_viz.norms.standardizing import Grouped


@dataclass(frozen=True, kw_only=True)
class GroupNorm(Grouped):
    """`group` counts the channels in a group, where PyTorch counts the groups."""

    group: int = 8
    kind: Literal["group"] = field(default="group", repr=False)

    def _average(self, values: Tensor) -> Tensor:
        return values.mean((2, 3), keepdim=True)

    @property
    def pooled_patch(self) -> tuple[float, float]:
        return math.inf, math.inf
