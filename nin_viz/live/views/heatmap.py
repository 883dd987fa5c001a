"""The chosen class's heatmap over the photo."""

from typing import Literal

from markupsafe import Markup

from nin_viz.analysis.heatmaps import Heatmap, heat_end, heatmap
from nin_viz.analysis.stage import Stage
from nin_viz.images.inputs import Box
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.photo import overlay, photo_canvas
from nin_viz.models.run import Run
from nin_viz.render.colours import HEAT, Scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import probability

_FAINT_BELOW = 0.25


class ClassHeatmap(View):
    kind: Literal["heatmap"] = "heatmap"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        run, target = stage.run(self.panel), stage.target
        label = stage.scene.card.labels[target]
        found = heatmap(run, target)
        shared = self.panel is not None and not stage.scene.own_heat_scale
        scale = Scale(heat_end(stage, self.panel, shared), HEAT)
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
                tag("p.quiet", description(found, run))
                if self.panel is None
                else _scale_choice(stage, self.panel, scale),
            ),
        )


def _scale_choice(stage: Stage, panel: int, scale: Scale) -> Markup | None:
    if stage.scene.own_heat_scale:
        return tag("button.link", "On its own scale. Share one", data_set={"own_heat_scale": False})
    if heat_end(stage, panel) > _FAINT_BELOW * scale.end:
        return None
    text = "Faint beside a louder panel. Use its own scale"
    return tag("button.link", text, data_set={"own_heat_scale": True})


def description(found: Heatmap, run: Run) -> str:
    rows, columns = found.values.shape
    cells = f"{columns}×{rows} cells"
    if found.exact:
        text = f"Exact: this class's final map, {cells}, minus the mean of all classes."
    else:
        text = f"An estimate: Grad-CAM on {found.layer}, {cells}. A dense head has no class maps."
    text += " On the top class's scale."
    cropped = run.seen.crop != Box()
    return text + " The network sees only the framed square." if cropped else text
