"""Caffe's other LRN, whose neighbours are nearby cells of the same map."""

from dataclasses import dataclass, field
from typing import Literal

from torch import Tensor

from nin_viz.norms.lrn import Divisive
from nin_viz.norms.patches import patch_sums


@dataclass(frozen=True)
class WithinChannelLRN(Divisive):
    """The sum is over an n × n patch. `alpha` is not divided by n², as Caffe's is."""

    n: int = 3
    kind: Literal["within-channel"] = field(default="within-channel", repr=False, kw_only=True)

    def pool(self, values: Tensor) -> Tensor:
        return patch_sums(values, self.n, self.n)

    @property
    def pooled_patch(self) -> tuple[float, float]:
        return self.n, self.n
