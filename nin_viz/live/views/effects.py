"""What a panel's normalization does, in figures, in words and as a diagram."""

from collections.abc import Sequence
from typing import Literal

from markupsafe import Markup

from nin_viz.analysis.effects import effect, own_gain, remarks
from nin_viz.analysis.sweeps import at_contrast, contrast_response
from nin_viz.live.views.base import Drawing, View
from nin_viz.models.run import Run
from nin_viz.render.markup import table, tag
from nin_viz.render.numbers import number, percent
from nin_viz.render.pooling import pooling_diagram


class Gains(View):
    kind: Literal["gains"] = "gains"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        run = drawing.stage.run(self.panel)
        if not (layers := list(run.network.card.norm_layers)):
            return tag("div")
        rows = [
            ("now", *_factors([own_gain(run, layer) for layer in layers])),
            ("as trained", *_factors([own_gain(run.as_trained, layer) for layer in layers])),
            *_put_back(run),
        ]
        return tag("div.effects", table(("Gain (RMS)", *layers), rows), _remarks(run))


class Effects(View):
    kind: Literal["effects"] = "effects"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        run = drawing.stage.run(self.panel)
        if not (layers := list(run.network.card.norm_layers)):
            return tag("div")
        found = [effect(run, layer) for layer in layers]
        shares = (each.neighbour_share for each in found)
        rows = [
            ("Overall gain (RMS)", *_factors([each.rms_gain for each in found])),
            *_put_back(run),
            ("Mean gain of a cell", *_factors([each.mean_gain for each in found])),
            ("α·Σa² in the denominator", *("–" if s is None else percent(s) for s in shares)),
            ("Pattern changed", *(percent(round(each.pattern_change, 5)) for each in found)),
            ("Top channel's share, before", *(percent(each.peak_before) for each in found)),
            ("Top channel's share, after", *(percent(each.peak_after) for each in found)),
        ]
        return tag("div.effects", _remarks(run), table(("Figures", *layers), rows))


class Pooling(View):
    kind: Literal["pooling"] = "pooling"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        card, run = stage.scene.card, stage.run(self.panel)
        layers = [name for name, _ in run.settings.changed] or list(card.norm_layers)
        if not layers:
            return tag("div")
        layer = stage.scene.shown_layer if stage.scene.shown_layer in layers else layers[0]
        return pooling_diagram(run.norm_at(layer), stage.original.activations[layer].shape)


class ContrastResponse(View):
    kind: Literal["contrast"] = "contrast"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        scene = stage.scene
        rows = []
        for index, run in enumerate(stage.runs):
            reference = stage.run_with(run.settings, at_contrast(scene.edits, 1.0))
            strength, moved = contrast_response(reference, run, scene.shown_layer)
            rows.append((scene.panel_title(index), f"×{number(strength)}", percent(moved)))
        return table((f"{scene.shown_layer} at {scene.contrast:.0%}", "strength", "moved by"), rows)


def _factors(values: Sequence[float | None]) -> list[str]:
    return ["–" if value is None else f"×{number(value)}" for value in values]


def _put_back(run: Run) -> list[tuple[str, ...]]:
    factors = [run.rescaling.get(layer, 1.0) for layer in run.network.card.norm_layers]
    return [("then, to keep strength", *_factors(factors))] if run.settings.keep_strength else []


def _remarks(run: Run) -> Markup:
    return tag("p.remarks", " ".join(remarks(run)))
