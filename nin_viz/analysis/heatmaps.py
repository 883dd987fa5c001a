"""Where in the photo a class's evidence lies."""

from dataclasses import dataclass

from torch import Tensor

from nin_viz.analysis import attribution
from nin_viz.analysis.feature_maps import round_up
from nin_viz.analysis.runs import per_run
from nin_viz.analysis.stage import Stage
from nin_viz.images.edits import Point
from nin_viz.images.inputs import Box
from nin_viz.models.geometry import grids
from nin_viz.models.run import Run
from nin_viz.scene import Reading


@dataclass(frozen=True)
class Heatmap:
    values: Tensor  # (h, w)
    extent: Box  # of the cells, on the network's input
    layer: str
    exact: bool


def heatmap(run: Run, target: int, reading: Reading = "centred") -> Heatmap:
    """The class's own map, or Grad-CAM's estimate behind a dense head.

    Raw maps share a large offset that makes an absent class look present. `centred` takes the
    mean over classes from each position, which changes no probability.
    """
    card = run.network.card
    layer = card.class_map_layer or attribution.last_feature_layer(card)
    if card.class_map_layer is None:
        values = attribution.grad_cam(run, target, layer)
    elif reading == "centred":
        values = run.activations[layer][target] - _class_mean(run, layer)
    elif reading == "softmax":
        values = (run.activations[layer][target] - _log_total(run, layer)).exp()
    else:
        values = run.activations[layer][target]
    return Heatmap(values, extent_of(run, layer), layer, exact=card.class_map_layer is not None)


def heat_end(
    stage: Stage, panel: int | None, shared: bool = False, reading: Reading = "centred"
) -> float:
    """The top class's peak: in the loudest panel if `shared`, and as it was when a drag began.

    Never below the as-trained peak, or a silenced network's noise would look bright.
    """
    if reading == "softmax" and stage.scene.card.class_map_layer:
        return 1.0
    runs = stage.still.runs if shared else [stage.still.run(panel)]
    return round_up(max(top_class_peak(run, reading) for run in (stage.original, *runs)))


@per_run
def top_class_peak(run: Run, reading: Reading = "centred") -> float:
    return float(heatmap(run, int(run.logits.argmax()), reading).values.amax())


@per_run
def extent_of(run: Run, layer: str) -> Box:
    cells = run.activations[layer].shape[1:]
    return grids(run.network.card)[layer].extent(cells, run.seen.pixels.shape)


def cell_under(run: Run, layer: str, point: Point) -> tuple[int, int]:
    """The row and column of the cell nearest to a point of the photo."""
    x, y = extent_of(run, layer).within(run.seen.crop).locate(*point)
    _, rows, columns = run.activations[layer].shape
    return min(max(0, int(y * rows)), rows - 1), min(max(0, int(x * columns)), columns - 1)


def box_of_cell(run: Run, layer: str, row: int, column: int) -> Box:
    """On the photo."""
    _, rows, columns = run.activations[layer].shape
    cell = Box(column / columns, row / rows, (column + 1) / columns, (row + 1) / rows)
    return cell.within(extent_of(run, layer)).within(run.seen.crop)


@per_run
def _class_mean(run: Run, layer: str) -> Tensor:
    return run.activations[layer].mean(0)


@per_run
def _log_total(run: Run, layer: str) -> Tensor:
    return run.activations[layer].logsumexp(0)
