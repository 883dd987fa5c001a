"""One cell, opened: where it looks, what its neighbours say, and its arithmetic."""

from dataclasses import replace
from typing import Literal

import numpy as np
from markupsafe import Markup

from nin_viz.analysis.feature_maps import chosen_cell, round_up, scale_ends
from nin_viz.analysis.pairs import pair_at
from nin_viz.analysis.stage import Stage
from nin_viz.images.inputs import Box
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.maps import row_titles
from nin_viz.live.views.photo import photo_canvas
from nin_viz.models.geometry import grids
from nin_viz.norms.lrn import Divisive
from nin_viz.render import formulas
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number
from nin_viz.render.plots import Axes, key
from nin_viz.scene import Cell

_CURVE_POINTS = 60


class Inspector(View):
    kind: Literal["inspector"] = "inspector"
    stream = "maps"
    any_panel: bool = False  # follows the panel that was clicked

    def staged(self, stage: Stage) -> Stage:
        if not self.any_panel or stage.scene.inspected is None:
            return stage
        return replace(
            stage, scene=stage.scene.model_copy(update={"active": stage.scene.inspected})
        )

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        scene = stage.scene
        if not scene.inspect:
            return tag("div", hidden="")
        cell = channel, row, column = chosen_cell(stage)
        return tag(
            "section.inspector",
            tag(
                "header",
                tag(
                    "strong", f"{scene.shown_layer}, channel {channel}, row {row}, column {column}"
                ),
                tag("small", scene.panel_title(scene.active)),
                tag("button", "Close", data_set={"inspect": False}),
            ),
            _field(drawing, cell),
            _channels(stage, cell),
            _arithmetic(stage, cell),
            aria_label="Inspector",
        )


def _field(drawing: Drawing, cell: Cell) -> Markup:
    scene, run = drawing.stage.scene, drawing.stage.run()
    card, layer = scene.card, scene.shown_layer
    grid = grids(card).get(layer)
    box = grid.receptive_field(*cell[1:], run.seen.pixels.shape) if grid else Box()
    text = (
        f"It sees {grid.field}×{grid.field} input pixels." if grid else "It sees the whole input."
    )
    if grid and run.pools_positions_up_to(layer):
        text += " The normalization looks further."
    canvas = photo_canvas(drawing, "Receptive field", boxes=[box.within(run.seen.crop)])
    return tag("div.field", canvas, tag("small", text))


def _channels(stage: Stage, cell: Cell) -> Markup:
    run, layer = stage.run(), stage.scene.shown_layer
    channel, row, column = cell
    pair, titles = pair_at(run, layer), row_titles(run, layer)
    before, after = (maps[:, row, column].tolist() for maps in (pair.before, pair.after))
    still = pair_at(stage.still.run(), layer)
    top = round_up(
        max(float(maps[:, row, column].abs().amax()) for maps in (still.before, still.after))
    )
    axes = Axes((-0.5, len(before) - 0.5), (-top if pair.signed else 0, top))
    is_norm = layer in stage.scene.card.norm_layers
    window = run.norm_at(layer).pooled_channels(channel, len(before)) if is_norm else [channel]
    marked = f"window, {window[0]}–{window[-1]}" if is_norm else "this channel"
    return tag(
        "div.chart",
        key(("before", titles["before"][0]), ("after", titles["after"][0]), ("window", marked)),
        axes.chart(
            "Every channel's value at this position",
            (0, "channel", len(before) - 1),
            axes.band("window", window[0] - 0.5, window[-1] + 0.5),
            axes.bars("before", before, 0.9),
            axes.bars("after", after, 0.55),
            axes.dot(channel, after[channel]),
        ),
    )


def _arithmetic(stage: Stage, cell: Cell) -> list[Markup]:
    run, layer = stage.run(), stage.scene.shown_layer
    pair = pair_at(run, layer)
    before, after = float(pair.before[cell]), float(pair.after[cell])
    if layer not in stage.scene.card.norm_layers:
        values = f"As trained {number(before, 4)}, now {number(after, 4)}."
        hint = "This layer normalizes nothing. Click a cell of a norm layer for the formula."
        return [tag("div.worked", tag("p", values), tag("small", hint))]
    norm, rescaling = run.norm_at(layer), run.rescaling.get(layer, 1.0)
    lines = formulas.worked_formula(norm, pair.before, cell, after, rescaling)
    parts = [
        tag("div.worked", (tag("p", line) for line in (formulas.general_formula(norm), *lines)))
    ]
    if isinstance(norm, Divisive):
        parts.append(_response_curves(stage, norm, cell, rescaling))
    return parts


def _response_curves(stage: Stage, norm: Divisive, cell: Cell, rescaling: float) -> Markup:
    layer = stage.scene.shown_layer
    pair = pair_at(stage.run(), layer)
    before, end = float(pair.before[cell]), scale_ends(stage)[0]
    window = formulas.values_in_window(norm, pair.before, cell)
    loud = round_up(end / 2)
    others = {
        "quiet": 0.0,
        "actual": max(0.0, float(window.square().sum()) - before**2),
        "loud": (len(window) - 1) * loud**2,
    }
    still = pair_at(stage.still.run(), layer)
    inputs = np.linspace(0, max(end, round_up(float(still.before[cell]))), _CURVE_POINTS)

    def response(to: Divisive, factor: float, squares: float) -> np.ndarray:
        outputs: np.ndarray = factor * inputs / (to.k + to.alpha * (inputs**2 + squares)) ** to.beta
        return outputs

    # The axes fit the curve as it was when the drag began.
    held = stage.still.run()
    held_norm = held.norm_at(layer)
    start = held_norm if isinstance(held_norm, Divisive) else norm
    top = round_up(1.3 * float(response(start, held.rescaling.get(layer, 1.0), 0.0).max()))
    axes = Axes((0, float(inputs[-1])), (0, top))
    return tag(
        "div.chart",
        key(
            ("quiet", "neighbours at 0"), ("actual", "as here"), ("loud", f"all at {number(loud)}")
        ),
        axes.chart(
            "Response curve: after against before",
            (0, "before → after", inputs[-1]),
            (
                axes.line(name, inputs, response(norm, rescaling, each))
                for name, each in others.items()
            ),
            axes.dot(before, float(pair.after[cell])),
        ),
    )
