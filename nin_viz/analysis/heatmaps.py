"""Where in the photo a class's evidence lies."""

from dataclasses import dataclass

from torch import Tensor

from nin_viz.analysis import attribution
from nin_viz.analysis.feature_maps import round_up
from nin_viz.analysis.runs import per_run
from nin_viz.analysis.stage import Stage
from nin_viz.images.inputs import Box
from nin_viz.models.geometry import grids
from nin_viz.models.run import Run


@dataclass(frozen=True)
class Heatmap:
    values: Tensor  # (h, w)
    extent: Box  # of the cells, on the network's input
    layer: str
    exact: bool


def heatmap(run: Run, target: int) -> Heatmap:
    """The class's map less the mean over classes, or Grad-CAM's estimate behind a dense head.

    Raw maps share a large offset that makes an absent class look present. Taking the same value
    from every class at a position changes no probability.
    """
    card = run.network.card
    if card.class_map_layer:
        layer = card.class_map_layer
        values = run.activations[layer][target] - _class_mean(run, layer)
    else:
        layer = attribution.last_feature_layer(card)
        values = attribution.grad_cam(run, target, layer)
    return Heatmap(values, extent_of(run, layer), layer, exact=card.class_map_layer is not None)


@per_run
def top_class_peak(run: Run) -> float:
    return float(heatmap(run, int(run.logits.argmax())).values.amax())


def extent_of(run: Run, layer: str) -> Box:
    cells = run.activations[layer].shape[1:]
    return grids(run.network.card)[layer].extent(cells, run.seen.pixels.shape)


@per_run
def _class_mean(run: Run, layer: str) -> Tensor:
    return run.activations[layer].mean(0)


def heat_end(stage: Stage, panel: int | None, shared: bool = False) -> float:
    """The top class's peak: in the loudest panel if `shared`, and as it was when a drag began.

    Never below the as-trained peak, or a silenced network's noise would look bright.
    """
    runs = stage.still.runs if shared else [stage.still.run(panel)]
    return round_up(max(top_class_peak(run) for run in (stage.original, *runs)))
