"""Explore's feature maps: before, after, and the change in their pattern."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from markupsafe import Markup

from nin_viz.analysis.feature_maps import FEW_CHANNELS, Pair, scale_ends, shown_channels
from nin_viz.live.views.base import Drawing, View
from nin_viz.models.run import Run
from nin_viz.render.colours import DIFFERENCE, Scale, maps_scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number
from nin_viz.scene import Row

_ROWS: tuple[Row, ...] = ("before", "after", "change")
_PANORAMIC = 2.2


class FeatureMaps(View):
    kind: Literal["maps"] = "maps"
    stream = "maps"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        scene, run = stage.scene, stage.run(self.panel)
        layer = scene.shown_layer
        pair = Pair.at(run, layer)
        shape = pair.after.shape[2] / pair.after.shape[1]
        cramped = drawing.narrow or shape > _PANORAMIC
        channels = shown_channels(stage, FEW_CHANNELS // 2 if cramped else FEW_CHANNELS)
        maps_end, change_end = scale_ends(stage)
        shared = maps_scale(maps_end, pair.signed)
        scales = {"before": shared, "after": shared, "change": Scale(change_end, DIFFERENCE)}
        rows = (scene.grid,) if scene.grid else _ROWS
        indices = {row: scales[row].indices(pair.row(row, channels)) for row in rows}
        bars = []
        for group in (("before", "after"), ("change",)):
            if shown := [indices[row] for row in rows if row in group]:
                scale = scales[group[0]]
                bars.append(colour_bar(scale, float(np.mean([*map(scale.clipped_share, shown)]))))
        titles = _titles(run, layer, pair)
        return tag(
            "div.maps.all" if scene.grid else "div.maps.few",
            None
            if scene.grid
            else tag("div.channels", (tag("span", f"channel {c}") for c in channels)),
            tag("div.rows", (_row_title(row, *titles[row], scene.grid) for row in _ROWS)),
            tiles_canvas(
                f"Feature maps of {layer}, channels {channels[0]} to {channels[-1]}: "
                + ", ".join(titles[row][0] for row in rows),
                [drawing.pictures.indexed(indices[row], scales[row].palette) for row in rows],
                channels,
                reach=window_reach(run, layer),
            ),
            tag("div.bars", bars),
            style=f"--shape:{len(channels) * shape / len(rows):.3f}",
        )


def tiles_canvas(
    label: str, bands: Sequence[object], channels: Sequence[int], reach: int, **options: object
) -> Markup:
    """Several bands lie in rows, a channel a column. A single band wraps into a numbered grid."""
    paint = {"painter": "tiles", "bands": bands, "channels": list(channels), "reach": reach}
    return tag("canvas", role="img", tabindex=0, aria_label=label, data_paint=paint | options)


def window_reach(run: Run, layer: str) -> int:
    """How many channels on each side of one share its window."""
    return run.norm_at(layer).n // 2 if layer in run.network.card.norm_layers else 0


def _titles(run: Run, layer: str, pair: Pair) -> dict[Row, tuple[str, str]]:
    gain = f"gain ×{number(pair.gain)}"
    change = "Change", "after ÷ gain − before"
    card = run.network.card
    if layer in card.norm_layers:
        return {"before": ("Before LRN", ""), "after": ("After LRN", gain), "change": change}
    if not any(name in card.norm_layers for name in card.names[: card.names.index(layer)]):
        change = "No change", "no LRN comes before this layer"
    elif not run.settings.changed:
        change = "No change", "move a slider"
    return {"before": ("As trained", ""), "after": ("Now", gain), "change": change}


def _row_title(row: Row, title: str, detail: str, grid: Row | None) -> Markup:
    text = tag("strong", title), tag("small", detail)
    if grid is None:
        return tag("div", text)
    return tag("button", text, aria_pressed=str(row == grid).lower(), data_set=[["grid"], row])
