"""Many classes' maps as small multiples, on one scale."""

import math
from typing import Literal

from markupsafe import Markup

from nin_viz.analysis.class_search import Found, search
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.photo import photo_canvas
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number, probability
from nin_viz.render.readings import class_overlay
from nin_viz.scene import MOST_PINS

_PER_PAGE = 6


class ClassGrid(View):
    kind: Literal["class-grid"] = "class-grid"
    stream = "classes"
    enlarged = True

    def draw(self, drawing: Drawing) -> Markup:
        scene, found = drawing.stage.scene, search(drawing.stage)
        others = [index for index in found.classes if index not in scene.pins]
        pages = max(1, math.ceil(len(others) / _PER_PAGE))
        page = min(scene.class_page, pages - 1)
        shown = [*scene.pins, *others[page * _PER_PAGE :][:_PER_PAGE]]
        return tag(
            "div.class-grid",
            tag(
                "div.pager",
                tag("p", _summary(drawing, found)),
                tag(
                    "button",
                    "‹ Likelier",
                    disabled=page == 0 and "",
                    data_set={"class_page": page - 1},
                ),
                tag("span", f"{page + 1} of {pages}"),
                tag(
                    "button",
                    "Less likely ›",
                    disabled=page == pages - 1 and "",
                    data_set={"class_page": page + 1},
                ),
            ),
            tag("div.multiples", (_multiple(drawing, index) for index in shown)),
        )


def _summary(drawing: Drawing, found: Found) -> Markup | str:
    if found.group:
        total = float(drawing.stage.run().probabilities[list(found.members)].sum())
        return tag(
            "strong", f"{found.group}: {len(found.members)} classes, together {probability(total)}"
        )
    if found.loose:
        return "No class has that name. These share a word with it."
    count = len(found.classes)
    return {0: "No class has that name.", 1: "1 class"}.get(
        count, f"{count:,} classes, on one scale"
    )


def _multiple(drawing: Drawing, index: int) -> Markup:
    stage = drawing.stage
    run, pins, label = stage.run(), stage.scene.pins, stage.scene.card.labels[index]
    overlay = class_overlay(stage, index)
    pinned = index in pins
    toggled = [each for each in pins if each != index] if pinned else [*pins, index][-MOST_PINS:]
    score = f"logit {number(float(run.logits[index]))}"
    if run.class_maps is not None:
        score = f"raw mean {number(float(run.class_maps[index].mean()))} · {score}"
    return tag(
        "div.multiple",
        tag(
            "button",
            photo_canvas(drawing, f"Class heatmap of {label}, small", overlay),
            tag(
                "span.chosen",
                tag("strong", label),
                tag("span", probability(float(run.probabilities[index]))),
            ),
            tag("small", score),
            aria_pressed=str(index == stage.target).lower(),
            data_set={"target": index},
        ),
        tag(
            "button.pin",
            "Unpin" if pinned else "Pin",
            aria_label=f"{'Unpin' if pinned else 'Pin'} {label}",
            data_set={"pins": toggled},
        ),
    )
