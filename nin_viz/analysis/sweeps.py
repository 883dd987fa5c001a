"""One setting over its range, and the photo's contrast over its range."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor

from nin_viz.analysis.feature_maps import chosen_cell
from nin_viz.analysis.heatmaps import Heatmap, heatmap, top_class_peak
from nin_viz.analysis.runs import per_run
from nin_viz.analysis.stage import Stage
from nin_viz.images.edits import UNEDITED, Edits
from nin_viz.models.run import Run
from nin_viz.models.settings import Settings
from nin_viz.norms.kinds import Norm, Parameter
from nin_viz.norms.strength import distance, gain

CONTRASTS = (0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0)
_BATCH = 5


@dataclass(frozen=True)
class Point:
    value: float
    norm: Norm
    probabilities: Tensor
    feature_map: Tensor  # of the chosen channel
    heatmap: Heatmap
    top_peak: float  # of the top class's heatmap


def sweep_values(parameter: Parameter, count: int = 20) -> list[float]:
    lowest, highest, step = parameter.slider
    start = round(lowest) if parameter.form == "logarithmic" else lowest
    spread = np.linspace(start, highest - parameter.unswept, count)
    if parameter.form == "logarithmic":
        return [float(f"{10**power:.2g}") for power in spread]
    if parameter.form == "linear":
        return [round(float(value), 2) for value in spread]
    return sorted({int(lowest + step * round((value - lowest) / step)) for value in spread})


def sweep(stage: Stage, panel: int, name: str, values: list[float]) -> Iterator[Point]:
    """Points come a few at a time, and are remembered, so an interrupted sweep resumes."""
    scene = stage.scene
    start = scene.panels[panel]
    norms = [replace(start.shown_norm(scene.card), **{name: value}) for value in values]  # type: ignore[arg-type]
    settings = [start.model_copy(update={"norm": norm}).settings(scene.card) for norm in norms]
    shown = scene.shown_layer, chosen_cell(stage)[0], stage.target
    for first in range(0, len(values), _BATCH):
        outcomes = _outcomes(stage.as_trained, tuple(settings[first : first + _BATCH]), *shown)
        for index, outcome in enumerate(outcomes, first):
            yield Point(values[index], norms[index], *outcome)


@per_run
def _outcomes(
    root: Run, settings: tuple[Settings, ...], layer: str, channel: int, target: int
) -> list[tuple[Tensor, Tensor, Heatmap, float]]:
    runs = [root.branch(each) for each in settings]
    Run.finish_together(runs)
    return [
        (
            run.probabilities,
            run.activations[layer][channel].clone(),
            heatmap(run, target),
            top_class_peak(run),
        )
        for run in runs
    ]


def contrast_response(reference: Run, run: Run, layer: str) -> tuple[float, float]:
    """A layer's strength, and how far its maps have moved, as shares of those in `reference`."""
    plain, edited = reference.activations[layer], run.activations[layer]
    return gain(plain, edited), distance(edited, plain)


def at_contrast(edits: Edits, contrast: float) -> Edits:
    """The shift and the patch stay, or their effect would count as the contrast's."""
    return edits.model_copy(update={"contrast": contrast})


def contrast_curves(stage: Stage) -> list[list[tuple[float, float]]]:
    """For each panel, its response at each of CONTRASTS."""
    others = at_contrast(stage.scene.edits, 1.0)
    unedited = (stage.run_with(run.settings, UNEDITED) for run in stage.runs)
    return [_contrast_curve(run, others, stage.scene.shown_layer) for run in unedited]


@per_run
def _contrast_curve(unedited: Run, others: Edits, layer: str) -> list[tuple[float, float]]:
    def run_at(contrast: float) -> Run:
        seen = at_contrast(others, contrast).applied(unedited.seen)
        return Run(unedited.network, seen).branch(unedited.settings)

    reference = unedited if others == UNEDITED else run_at(1.0)
    return [contrast_response(reference, run_at(each), layer) for each in CONTRASTS]
