"""The panels side by side as a 1920 × 1080 picture, with their settings and colour bars."""

import math
import textwrap

from matplotlib.figure import Figure

from nin_viz.analysis.heatmaps import heat_end, heatmap
from nin_viz.analysis.pairs import pair_at
from nin_viz.analysis.stage import Stage
from nin_viz.images.edits import UNEDITED
from nin_viz.norms.kinds import KINDS
from nin_viz.render import paper, stills
from nin_viz.render.colours import HEAT, Scale
from nin_viz.render.formulas import settings_text
from nin_viz.render.numbers import number, probability
from nin_viz.render.overlays import Overlay
from nin_viz.render.sheets import Sheet

_ROW_TITLES = {"before": "before", "after": "after", "change": "change, with the gain divided out"}


def slide_png(stage: Stage) -> bytes:
    scene = stage.scene
    # A slide has no room for every channel.
    stage = Stage(scene.model_copy(update={"all_channels": False}), stage.photo)
    sheet, heat = Sheet.shared(stage), Scale(heat_end(stage, None, shared=True), HEAT)
    figure = Figure((16, 9), dpi=120)
    label = scene.card.labels[stage.target]
    shown = f"{scene.shown_layer} ({_ROW_TITLES[scene.row]})"
    edited = ", on an edited photo" if scene.edits != UNEDITED else ""
    _text(
        figure, 0.02, 0.975, f"{scene.card.title}: {shown}, and the heatmap of {label}{edited}", 20
    )
    width = 0.9 / len(scene.panels)
    for index in range(len(scene.panels)):
        own = Scale(heat_end(stage, index), HEAT) if scene.own_heat_scale else heat
        _panel(figure, stage, index, sheet, own, 0.02 + index * width, width - 0.015)
    exact = scene.card.class_map_layer is not None
    _colour_bar(figure, sheet.scale(scene.row), 0.46, "activation")
    if scene.own_heat_scale:
        _colour_bar(figure, Scale(1, HEAT), 0.07, "share of each panel's own scale")
    else:
        _colour_bar(figure, heat, 0.07, paper.heat_units(exact))
    return paper.png_bytes(figure)


def _panel(
    figure: Figure, stage: Stage, index: int, sheet: Sheet, heat: Scale, left: float, width: float
) -> None:
    scene, run = stage.scene, stage.run(index)
    panel, pair = scene.panels[index], pair_at(run, scene.shown_layer)
    norm = panel.shown_norm(scene.card)
    scope = [KINDS[norm.kind].title, f"{panel.only} only" if panel.only else "all layers"]
    scope += ["strength kept"] * panel.keep_strength + [f"gain ×{number(pair.gain)}"]
    _text(
        figure,
        left,
        0.915,
        textwrap.shorten(scene.panel_title(index), int(125 * width), placeholder="…"),
        16,
    )
    lines = (
        textwrap.fill(line, int(185 * width)) for line in (settings_text(norm), ", ".join(scope))
    )
    _text(figure, left, 0.875, "\n".join(lines), 11)

    columns = 4 if width > 0.25 else 3
    rows = math.ceil(len(sheet.channels) / columns)
    for place, values in enumerate(sheet.values(pair, scene.row)):
        row, column = divmod(place, columns)
        corner = left + column * width / columns, 0.79 - (row + 1) * 0.37 / rows
        axes = figure.add_axes((*corner, width / columns - 0.003, 0.37 / rows - 0.024))
        axes.imshow(stills.coloured(values, sheet.scale(scene.row)), interpolation="nearest")
        axes.set_title(str(sheet.channels[place]), fontsize=10, pad=2)
        axes.set_axis_off()

    found = heatmap(run, stage.target)
    axes = figure.add_axes((left, 0.12, width, 0.28), anchor="W")
    axes.imshow(
        stills.overlaid(run.seen.pixels, Overlay(found.values, found.extent, heat, scene.opacity))
    )
    axes.set_axis_off()
    top = zip(*run.probabilities.topk(min(3, len(scene.card.labels))), strict=True)
    _text(
        figure,
        left,
        0.105,
        "\n".join(f"{probability(float(p))}  {scene.card.labels[i]}" for p, i in top),
        13,
    )


def _colour_bar(figure: Figure, scale: Scale, bottom: float, title: str) -> None:
    paper.draw_colour_bar(figure, figure.add_axes((0.925, bottom, 0.012, 0.32)), scale, title)


def _text(figure: Figure, x: float, y: float, text: str, size: int) -> None:
    figure.text(x, y, text, fontsize=size, va="top", parse_math=False)
