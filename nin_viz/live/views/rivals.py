"""Classes against each other: who wins each position, and why one beats another."""

import math
from typing import Literal

import torch
from markupsafe import Markup

from nin_viz.analysis.heatmaps import box_of_cell, extent_of
from nin_viz.errors import InputError
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.photo import photo_canvas
from nin_viz.render.colours import CATEGORIES, CATEGORY_COLOURS, LEVELS, Scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number, probability
from nin_viz.render.overlays import Overlay
from nin_viz.render.readings import difference_overlay

_OTHERS = len(CATEGORY_COLOURS)
_LARGEST_POWER = 700  # that exp can take


class Winners(View):
    kind: Literal["winners"] = "winners"
    stream = "classes"
    enlarged = True

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        run, layer = stage.run(), stage.scene.card.class_map_layer
        if layer is None:
            raise InputError("A winner map needs class maps, and a dense head has none.")
        # Colours go to the classes that won most when the drag began, and stay with them.
        counts = stage.still.run().activations[layer].argmax(0).flatten().bincount()
        leaders = [i for i in counts.argsort(descending=True, stable=True).tolist() if counts[i]][
            : _OTHERS - 1
        ]
        numbers = {index: place for place, index in enumerate(leaders, 1)}
        winners = run.activations[layer].argmax(0).tolist()
        cells = torch.tensor([[numbers.get(index, _OTHERS) for index in row] for row in winners])
        scale = Scale(LEVELS - 1, CATEGORIES)
        overlay = Overlay(
            cells.float(), extent_of(run, layer), scale, stage.scene.opacity, smooth=False
        )
        marks = [
            (box_of_cell(run, layer, row, column), str(numbers[index]))
            for row, line in enumerate(winners)
            for column, index in enumerate(line)
            if index in numbers
        ]
        names = {
            place: f"{place} · {stage.scene.card.labels[index]}" for index, place in numbers.items()
        }
        legend = (
            tag(
                "p",
                tag("i", style=f"background:{CATEGORY_COLOURS[place - 1]}"),
                tag("span", name),
                tag("small", f"{int((cells == place).sum())} of {cells.numel()} cells"),
            )
            for place, name in (names | {_OTHERS: "other classes"}).items()
        )
        return tag(
            "div.large",
            photo_canvas(
                drawing, "Class heatmap of the winner in each cell", overlay, labels=marks
            ),
            tag(
                "div.stacked",
                tag("div.winners", legend),
                tag(
                    "p.quiet",
                    "Each cell has the colour and number of the class that scores highest there. "
                    "Some class wins even in empty background, however weakly.",
                ),
            ),
        )


class WhyNot(View):
    kind: Literal["why-not"] = "why-not"
    stream = "classes"
    enlarged = True

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        run, pair = stage.run(), (stage.target, stage.rival)
        one, other = (stage.scene.card.labels[index] for index in pair)
        overlay = difference_overlay(stage)
        lead = float(run.logits[pair[0]] - run.logits[pair[1]])
        odds = number(math.exp(min(abs(lead), _LARGEST_POWER)))
        likelier_first = sorted(run.probabilities[list(pair)].tolist(), reverse=True)
        chances = " against ".join(map(probability, likelier_first))
        basis = (
            f"Exact: this map's mean is the gap between their logits, {number(lead)}."
            if run.class_maps is not None
            else f"An estimate, from two Grad-CAM maps. Their logits differ by {number(lead)}."
        )
        verdict = f" So {one if lead >= 0 else other} is {odds} times as likely: {chances}."
        return tag(
            "div.large",
            photo_canvas(drawing, f"Class heatmap of {one} minus {other}", overlay),
            tag(
                "div.stacked",
                tag("p.chosen", tag("strong", f"{one} − {other}")),
                colour_bar(overlay.scale, overlay.clipped_share),
                tag("p", f"Red speaks for {one}, and blue for {other}."),
                tag("p", basis + verdict),
            ),
        )
