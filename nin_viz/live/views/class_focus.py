"""One class at full size: its map, the steps to its probability, and who else is at a spot."""

from typing import Literal

from markupsafe import Markup
from torch import Tensor

from nin_viz.analysis.heatmaps import box_of_cell, cell_under, heatmap
from nin_viz.analysis.stage import Stage
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.heatmap import class_heading
from nin_viz.live.views.photo import photo_canvas
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number, probability
from nin_viz.render.readings import class_overlay, description

_LONGEST_TABLE_SIDE = 10
_LISTED = 5


class ClassFocus(View):
    kind: Literal["class-focus"] = "class-focus"
    stream = "classes"
    enlarged = True

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        scene, run, target = stage.scene, stage.run(), stage.target
        overlay, found = class_overlay(stage, target), heatmap(run, target)
        maps = run.class_maps
        cell = cell_under(run, found.layer, scene.spot) if scene.spot and found.exact else None
        return tag(
            "div.focus",
            tag(
                "div.stacked",
                photo_canvas(
                    drawing,
                    f"Class heatmap of {scene.card.labels[target]}",
                    overlay,
                    "spot" if found.exact else "",
                    boxes=[box_of_cell(run, found.layer, *cell)] if cell else [],
                ),
                colour_bar(overlay.scale, overlay.clipped_share),
            ),
            tag(
                "div.stacked",
                class_heading(stage, target),
                tag("p.quiet", description(found, run, scene.reading), _size_note(stage)),
                None if maps is None else _classes_at(stage, maps, cell),
            ),
            _steps(stage, maps, cell),
        )


def _size_note(stage: Stage) -> str:
    if stage.size is None:
        return ""
    usual = Stage(stage.scene, stage.photo).run().probabilities
    best, labels = int(usual.argmax()), stage.scene.card.labels
    return (
        f" At the size that it was trained on, it gives this class "
        f"{probability(float(usual[stage.target]))}, and its top class is {labels[best]}."
    )


def _classes_at(stage: Stage, maps: Tensor, cell: tuple[int, int] | None) -> Markup:
    if cell is None:
        return tag("p.quiet", "Click the photo to list the classes at that spot.")
    scores = maps[:, cell[0], cell[1]]
    shares = scores.softmax(0)
    rows = (
        tag(
            "button.class",
            tag("span.label", stage.scene.card.labels[index]),
            tag("span.probability", number(float(scores[index]))),
            tag("span.moved", probability(float(shares[index]))),
            style=f"--now:{float(shares[index]):.1%}",
            aria_pressed=str(index == stage.target).lower(),
            data_set={"target": index},
        )
        for index in scores.topk(min(_LISTED, len(scores))).indices.tolist()
    )
    head = tag(
        "div.head", tag("strong", "At this spot"), tag("small", "raw value, and its softmax")
    )
    return tag("div.classes.at-spot", head, rows)


def _steps(stage: Stage, maps: Tensor | None, cell: tuple[int, int] | None) -> Markup:
    logits, target = stage.run().logits, stage.target
    logit, total = float(logits[target]), float(logits.logsumexp(0))
    chance = probability(float(stage.run().probabilities[target]))
    softmax = tag(
        "li",
        tag("strong", "Softmax"),
        f" over all {len(logits):,} logits gives the probability: e",
        tag("sup", number(logit, 4)),
        " / Σ e",
        tag("sup", "logit"),
        " = e",
        tag("sup", number(logit, 4)),
        " / e",
        tag("sup", number(total, 4)),
        " = ",
        tag("strong", chance),
    )
    if maps is None:
        dense = tag(
            "li",
            tag("strong", "Dense layers"),
            f" mix all positions into the logit, {number(logit, 4)}.",
        )
        return tag("ol.steps", dense, softmax)
    own = maps[target]
    mean = f" is the logit: {number(float(own.sum()), 5)} / {own.numel()} = "
    return tag(
        "ol.steps",
        tag(
            "li", tag("strong", "The raw map"), " scores the class in each cell.", _cells(own, cell)
        ),
        tag("li", tag("strong", "Its mean"), mean, tag("strong", number(logit, 4))),
        softmax,
    )


def _cells(values: Tensor, marked: tuple[int, int] | None) -> Markup:
    if max(values.shape) > _LONGEST_TABLE_SIDE:
        return tag(
            "span",
            f" They run from {number(float(values.amin()))} to {number(float(values.amax()))}.",
        )
    peak = float(values.abs().amax()) or 1.0
    cells = (
        tag(
            "span.marked" if (row, column) == marked else "span",
            f"{value:.1f}" if peak < 100 else number(value, 2),
            style=f"--share:{0.55 * max(0, value) / peak:.0%}",
        )
        for row, line in enumerate(values.tolist())
        for column, value in enumerate(line)
    )
    return tag("div.cell-values", cells, style=f"--columns:{values.shape[1]}")
