"""Does the true class's heatmap lie on the object? The pointing game (Zhang et al., 2016)."""

from collections.abc import Sequence

import numpy as np

from nin_viz.analysis.heatmaps import box_of_cell, heatmap
from nin_viz.images.edits import Point
from nin_viz.images.inputs import Box
from nin_viz.models.run import Run

CENTRE = (0.5, 0.5)
# A large object is under any point, so it tells nothing.
_LARGEST_SHARE = 0.25


def peak(run: Run, target: int) -> Point:
    """The centre of the default heatmap's highest cell, on the photo."""
    found = heatmap(run, target)
    row, column = divmod(int(found.values.argmax()), found.values.shape[1])
    cell = box_of_cell(run, found.layer, row, column)
    return (cell.left + cell.right) / 2, (cell.top + cell.bottom) / 2


def hits(point: Point, boxes: Sequence[Box]) -> bool:
    x, y = point
    return any(box.left <= x <= box.right and box.top <= y <= box.bottom for box in boxes)


def are_small(boxes: Sequence[Box]) -> bool:
    return bool(boxes) and covered_share(boxes) < _LARGEST_SHARE


def covered_share(boxes: Sequence[Box]) -> float:
    """Of the picture. Where boxes overlap, it counts once."""
    xs, ys = (np.unique([box[axis::2] for box in boxes]) for axis in (0, 1))
    covered = np.zeros((len(ys) - 1, len(xs) - 1), bool)
    for box in boxes:
        rows, columns = ys.searchsorted(box[1::2]), xs.searchsorted(box[0::2])
        covered[slice(*rows), slice(*columns)] = True
    return float(np.diff(ys) @ covered @ np.diff(xs))
