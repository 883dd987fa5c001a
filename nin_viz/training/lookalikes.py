"""Finds the training photos that are near-copies of evaluation photos."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nin_viz.training.cache import Cache

# Cosine of the teacher's coarse maps, position by position. Resized copies score above 0.95.
_SAME_PHOTO = 0.8


def lookalikes(training: Sequence[Cache], evaluation: Cache) -> set[tuple[int, int]]:
    """(cache, row) of each training photo that matches one in `evaluation`."""
    reserved = _signatures(evaluation.coarse)
    found = set()
    for source, cache in enumerate(training):
        for start in range(0, len(cache.names), 1000):
            closest = (_signatures(cache.coarse[start : start + 1000]) @ reserved.T).amax(1)
            found |= {(source, start + int(row)) for row in (closest > _SAME_PHOTO).nonzero()}
    return found


def _signatures(maps: np.ndarray) -> Tensor:
    quarters = functional.adaptive_avg_pool2d(torch.from_numpy(maps).float(), 2)
    return functional.normalize(quarters.flatten(1))
