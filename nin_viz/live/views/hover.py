"""The values under the pointer."""

from typing import Literal

from markupsafe import Markup

from nin_viz.analysis.pairs import pair_at
from nin_viz.live.views.base import Drawing, View
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number
from nin_viz.scene import Cell


class Hover(View):
    kind: Literal["hover"] = "hover"
    stream = "hover"
    cell: Cell | None = None

    def draw(self, drawing: Drawing) -> Markup:
        if self.cell is None:
            scene = drawing.stage.scene
            view = (
                f"Zoomed {scene.zoom}×. " * (scene.zoom > 1)
                + "Sorted by change. " * scene.by_change
            )
            return tag(
                "p.readout.quiet",
                tag("strong", view),
                "Point at a map for its values, or click to see the arithmetic.",
            )
        run, layer = drawing.stage.run(self.panel), drawing.stage.scene.shown_layer
        pair = pair_at(run, layer)
        if any(index >= size for index, size in zip(self.cell, pair.after.shape, strict=True)):
            return tag("p.readout")
        channel, row, column = self.cell
        before, after, change = (
            number(float(pair.row(name, [channel])[0, row, column]), 4)
            for name in ("before", "after", "change")
        )
        text = f", change {change}."
        if layer in run.network.card.norm_layers:
            window = run.norm_at(layer).pooled_channels(channel, len(pair.after))
            text += f" Window: channels {window[0]}–{window[-1]}."
        place = f"Channel {channel}, row {row}, column {column}: "
        return tag("p.readout", place, tag("strong", f"{before} → {after}"), text)
