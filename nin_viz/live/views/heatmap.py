"""The chosen class's heatmap over the photo."""

from typing import Literal

from markupsafe import Markup

from nin_viz.analysis.heatmaps import heat_end, heatmap
from nin_viz.analysis.stage import Stage
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.photo import photo_canvas
from nin_viz.render.colours import HEAT, Scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import probability
from nin_viz.render.overlays import Overlay
from nin_viz.render.readings import description

_FAINT_BELOW = 0.25


class ClassHeatmap(View):
    kind: Literal["heatmap"] = "heatmap"
    stream = "classes"
    points: Literal["", "patch"] = ""
    styled: bool = False  # for Class maps, which has the controls for that

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        run, target = stage.run(self.panel), stage.target
        found = heatmap(run, target)
        shared = self.panel is not None and not stage.scene.own_heat_scale
        scale = Scale(heat_end(stage, self.panel, shared), HEAT)
        overlay = Overlay(found.values, found.extent, scale, stage.scene.opacity)
        if self.styled:
            overlay = Overlay.styled(stage.scene, found.values, found.extent, scale)
        label = f"Class heatmap of {stage.scene.card.labels[target]}"
        return tag(
            "div.heatmap",
            photo_canvas(drawing, label, overlay, self.points),
            tag(
                "div.caption",
                class_heading(stage, target, self.panel),
                colour_bar(scale, overlay.clipped_share),
                tag("p.quiet", description(found, run)) if self.panel is None else None,
            ),
            None if self.panel is None else _scale_choice(stage, self.panel, scale),
        )


def class_heading(stage: Stage, target: int, panel: int | None = None) -> Markup:
    chance = probability(float(stage.run(panel).probabilities[target]))
    return tag("p.chosen", tag("strong", stage.scene.card.labels[target]), tag("span", chance))


def _scale_choice(stage: Stage, panel: int, scale: Scale) -> Markup | None:
    if stage.scene.own_heat_scale:
        return tag("button.link", "On its own scale. Share one", data_set={"own_heat_scale": False})
    if heat_end(stage, panel) > _FAINT_BELOW * scale.end:
        return None
    text = "Faint beside a louder panel. Use its own scale"
    return tag("button.link", text, data_set={"own_heat_scale": True})
