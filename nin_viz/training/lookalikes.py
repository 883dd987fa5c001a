"""Finds the training photos that are near-copies of evaluation photos."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nin_viz.training.cache import Cache

# Cosine of the teacher's coarse maps, pooled to 2 × 2. Of 40 photos, every resized (to 128 px)
# or re-compressed (to quality 30) copy scored above 0.87, but only 29 mirrored ones passed.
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
