"""A layer's maps as they are shown: the chosen channels and part, on the scene's scales."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from nin_viz.analysis import feature_maps
from nin_viz.analysis.pairs import Pair, pair_at
from nin_viz.analysis.stage import Stage
from nin_viz.render.colours import DIFFERENCE, Scale, maps_scale
from nin_viz.scene import Row


@dataclass(frozen=True)
class Sheet:
    channels: Sequence[int]
    part: tuple[slice, slice]
    maps_scale: Scale
    change_scale: Scale

    @classmethod
    def of(cls, stage: Stage, signed: bool, count: int = feature_maps.FEW_CHANNELS) -> Sheet:
        maps_end, change_end = feature_maps.scale_ends(stage)
        return cls(
            feature_maps.shown_channels(stage, count),
            feature_maps.zoomed_part(stage),
            maps_scale(maps_end, signed),
            Scale(change_end, DIFFERENCE),
        )

    @classmethod
    def shared(cls, stage: Stage) -> Sheet:
        """For all panels. If one has negative values, all are drawn as signed."""
        layer = stage.scene.shown_layer
        return cls.of(stage, any(pair_at(run, layer).signed for run in stage.runs))

    def scale(self, row: Row) -> Scale:
        return self.change_scale if row == "change" else self.maps_scale

    def values(self, pair: Pair, row: Row) -> Tensor:
        return pair.row(row, self.channels)[:, self.part[0], self.part[1]]

    def indices(self, pair: Pair, row: Row) -> np.ndarray:
        return self.scale(row).indices(self.values(pair, row))
