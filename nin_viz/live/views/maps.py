"""Explore's feature maps: before, after, and the change in their pattern."""

from typing import Literal

import numpy as np
from markupsafe import Markup

from nin_viz.analysis.feature_maps import FEW_CHANNELS
from nin_viz.analysis.pairs import pair_at
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.tiles import tiles_canvas
from nin_viz.models.run import Run
from nin_viz.norms.kinds import KINDS
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number
from nin_viz.render.sheets import Sheet
from nin_viz.scene import Row

_ROWS: tuple[Row, ...] = ("before", "after", "change")
_PANORAMIC = 2.2


class FeatureMaps(View):
    kind: Literal["maps"] = "maps"
    stream = "maps"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        scene, run = stage.scene, stage.run(self.panel)
        pair = pair_at(run, scene.shown_layer)
        shape = pair.after.shape[2] / pair.after.shape[1]
        cramped = drawing.narrow or shape > _PANORAMIC
        sheet = Sheet.of(stage, pair.signed, FEW_CHANNELS // 2 if cramped else FEW_CHANNELS)
        rows = (scene.row,) if scene.all_channels else _ROWS
        bands = [(sheet.indices(pair, row), sheet.scale(row)) for row in rows]
        bars = [
            colour_bar(scale, scale.clipped_share(np.stack([i for i, s in bands if s == scale])))
            for scale in dict.fromkeys(scale for _, scale in bands)
        ]
        titles = row_titles(run, scene.shown_layer)
        numbers = tag("div.channels", (tag("span", f"channel {c}") for c in sheet.channels))
        pressed = scene.row if scene.all_channels else None
        return tag(
            "div.maps.all" if scene.all_channels else "div.maps.few",
            tag("div.rows", (_row_title(row, *titles[row], pressed) for row in _ROWS)),
            tiles_canvas(drawing, ", ".join(titles[row][0] for row in rows), sheet, bands, None),
            tag("div.bars", bars),
            None if scene.all_channels else numbers,
            style=f"--shape:{len(sheet.channels) * shape / len(rows):.3f}",
        )


def row_titles(run: Run, layer: str) -> dict[Row, tuple[str, str]]:
    gain = f"gain ×{number(pair_at(run, layer).gain)}"
    change = "Change", "after ÷ gain − before"
    card = run.network.card
    if layer in card.norm_layers:
        title = KINDS[run.norm_at(layer).kind].title
        name = title if title.isupper() else title[0].lower() + title[1:]
        name = f"inserted {name}" if card.norm_layers[layer].inserted else name
        return {
            "before": (f"Before {name}", ""),
            "after": (f"After {name}", gain),
            "change": change,
        }
    change = "Change", "now ÷ gain − as trained"
    if not any(name in card.norm_layers for name in card.names[: card.names.index(layer)]):
        change = "No change", "no LRN comes before this layer"
    elif not run.settings.changed:
        change = "No change", "these are the trained settings"
    return {"before": ("As trained", ""), "after": ("Now", gain), "change": change}


def _row_title(row: Row, title: str, detail: str, pressed: Row | None) -> Markup:
    text = tag("strong", title), tag("small", detail)
    if pressed is None:
        return tag("div", text)
    return tag("button", text, aria_pressed=str(row == pressed).lower(), data_set={"row": row})
