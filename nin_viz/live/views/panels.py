"""Compare's maps: one panel's, and the difference between two panels'."""

from typing import Literal

from markupsafe import Markup
from torch import Tensor

from nin_viz.analysis.heatmaps import heat_end, heatmap
from nin_viz.analysis.pairs import pair_at, pair_between
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.maps import row_titles
from nin_viz.live.views.photo import photo_canvas
from nin_viz.live.views.tiles import tiles_canvas
from nin_viz.render.colours import DIFFERENCE, SIGNED_HEAT, Scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number
from nin_viz.render.overlays import Overlay
from nin_viz.render.sheets import Sheet
from nin_viz.scene import PANEL_LETTERS


class PanelMaps(View):
    kind: Literal["panel-maps"] = "panel-maps"
    stream = "maps"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        scene, run, sheet = stage.scene, stage.run(self.panel), Sheet.shared(stage)
        values = sheet.values(pair_at(run, scene.shown_layer), scene.row)
        title, detail = row_titles(run, scene.shown_layer)[scene.row]
        heading = tag("p", tag("strong", title), " ", tag("small", detail))
        return _grid(drawing, heading, title, sheet, values, sheet.scale(scene.row), self.panel)


class MapsDifference(View):
    kind: Literal["maps-difference"] = "maps-difference"
    stream = "maps"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        scene, sheet = stage.scene, Sheet.shared(stage)
        first, second = scene.difference
        pair = pair_between(stage.run(second), stage.run(first), scene.shown_layer)
        one, other = PANEL_LETTERS[first], PANEL_LETTERS[second]
        if scene.row == "change":
            title = f"{one} ÷ {number(pair.gain)} − {other}, with the gain divided out"
            scale, values = sheet.change_scale, sheet.values(pair, "change")
        else:
            title, scale = f"{one} − {other}", Scale(sheet.maps_scale.end, DIFFERENCE)
            values = sheet.values(pair, "after") - sheet.values(pair, "before")
        heading = tag("p", tag("strong", f"{scene.shown_layer}: {title}"))
        return _grid(drawing, heading, title, sheet, values, scale, first)


class HeatDifference(View):
    kind: Literal["heat-difference"] = "heat-difference"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        first, second = (heatmap(stage.run(i), stage.target) for i in stage.scene.difference)
        values = first.values - second.values
        # An overdriven panel's top class would set a scale on which no difference shows.
        scale = Scale(min(heat_end(stage, i) for i in stage.scene.difference), SIGNED_HEAT)
        overlay = Overlay(values, first.extent, scale, stage.scene.opacity)
        letters = " − ".join(PANEL_LETTERS[index] for index in stage.scene.difference)
        title = f"{stage.scene.card.labels[stage.target]}: {letters}"
        return tag(
            "div.stacked",
            tag("p", tag("strong", title)),
            photo_canvas(
                drawing,
                f"Class heatmap difference of {title}",
                overlay,
            ),
            colour_bar(scale, overlay.clipped_share),
        )


def _grid(
    drawing: Drawing,
    heading: Markup,
    title: str,
    sheet: Sheet,
    values: Tensor,
    scale: Scale,
    panel: int | None,
) -> Markup:
    indices = scale.indices(values)
    return tag(
        "div.panel-maps",
        heading,
        tiles_canvas(drawing, title, sheet, [(indices, scale)], panel),
        colour_bar(scale, scale.clipped_share(indices)),
    )
