"""Local context normalization (Ortiz et al., 2020)."""

from dataclasses import dataclass, field
from typing import Literal

from torch import Tensor

from nin_viz.norms.base import require_count
from nin_viz.norms.patches import patch_means
from nin_viz.norms.standardizing import Grouped


@dataclass(frozen=True, kw_only=True)
class LocalContextNorm(Grouped):
    """Group normalization within a window around each cell."""

    rows: int = 15
    columns: int = 15
    group: int = 2
    kind: Literal["local-context"] = field(default="local-context", repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("rows", self.rows, odd=True)
        require_count("columns", self.columns, odd=True)

    def _average(self, values: Tensor) -> Tensor:
        return patch_means(values, self.rows, self.columns)

    @property
    def pooled_patch(self) -> tuple[float, float]:
        return self.rows, self.columns
