"""The values under the pointer."""

from typing import Literal

from markupsafe import Markup
from pydantic import NonNegativeInt

from nin_viz.analysis.feature_maps import Pair
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.maps import window_reach
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number


class Hover(View):
    kind: Literal["hover"] = "hover"
    stream = "hover"
    cell: tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt] | None = None

    def draw(self, drawing: Drawing) -> Markup:
        if self.cell is None:
            return tag("p.readout.quiet", "Point at a map for its values.")
        run, layer = drawing.stage.run(self.panel), drawing.stage.scene.shown_layer
        pair = Pair.at(run, layer)
        if any(index >= size for index, size in zip(self.cell, pair.after.shape, strict=True)):
            return tag("p.readout")
        channel, row, column = self.cell
        before, after, change = (
            number(float(pair.row(name, [channel])[0, row, column]), 4)
            for name in ("before", "after", "change")
        )
        text = f", change {change}."
        if layer in run.network.card.norm_layers:
            reach = window_reach(run, layer)
            first, last = max(0, channel - reach), min(len(pair.after) - 1, channel + reach)
            text += f" Its window is channels {first}–{last}."
        place = f"Channel {channel}, row {row}, column {column}: "
        return tag("p.readout", place, tag("strong", f"{before} → {after}"), text)
