"""The chosen class's heatmap over the photo."""

from typing import Literal

from markupsafe import Markup

from nin_viz.analysis.feature_maps import round_up
from nin_viz.analysis.heatmaps import Heatmap, heatmap, top_class_peak
from nin_viz.images.inputs import Box
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.photo import overlay, photo_canvas
from nin_viz.render.colours import HEAT, Scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import probability


class ClassHeatmap(View):
    kind: Literal["heatmap"] = "heatmap"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        run, target = stage.run(self.panel), stage.target
        label = stage.scene.card.labels[target]
        found = heatmap(run, target)
        # Never below the as-trained scale, or a silenced network's noise would look bright.
        peak = max(top_class_peak(each) for each in (stage.as_trained, stage.held_run(self.panel)))
        scale = Scale(round_up(peak), HEAT)
        return tag(
            "div.heatmap",
            photo_canvas(
                drawing,
                f"Class heatmap of {label}",
                overlay=overlay(drawing, found.values, found.extent, scale),
            ),
            tag(
                "div.caption",
                tag(
                    "p.chosen",
                    tag("strong", label),
                    tag("span", probability(float(run.probabilities[target]))),
                ),
                colour_bar(scale, scale.clipped_share(scale.indices(found.values))),
                tag("p.quiet", _description(found, cropped=run.seen.crop != Box())),
            ),
        )


def _description(found: Heatmap, cropped: bool) -> str:
    rows, columns = found.values.shape
    cells = f"{columns}×{rows} cells"
    if found.exact:
        text = f"Exact: this class's final map, {cells}, minus the mean of all classes."
    else:
        text = f"An estimate: Grad-CAM on {found.layer}, {cells}. A dense head has no class maps."
    text += " On the top class's scale."
    return text + " The network sees only the framed square." if cropped else text
