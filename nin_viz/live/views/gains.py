"""How much each normalization layer scales its maps overall."""

from typing import Literal

from markupsafe import Markup

from nin_viz.analysis.feature_maps import Pair
from nin_viz.live.views.base import Drawing, View
from nin_viz.models.run import Run
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number


class Gains(View):
    kind: Literal["gains"] = "gains"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        run = drawing.stage.run(self.panel)
        heads = (
            "Gain (RMS)",
            "now",
            "as trained",
            "put back" if run.settings.keep_strength else "",
        )
        return tag(
            "table.figures",
            tag("thead", tag("tr", (tag("th", head) for head in heads if head))),
            tag("tbody", (_row(run, layer) for layer in run.network.card.norm_layers)),
        )


def _row(run: Run, layer: str) -> Markup:
    overall = Pair.at(run, layer).gain
    put_back = run.rescaling.get(layer, 1.0)
    factors = [overall / (put_back or 1.0), Pair.at(run.as_trained, layer).gain]
    if run.settings.keep_strength:
        factors.append(put_back)
    return tag("tr", tag("th", layer), (tag("td", f"×{number(factor)}") for factor in factors))
