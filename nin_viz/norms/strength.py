"""Overall strength, as root mean square: what tells a plain rescaling from a changed pattern."""

import torch
from torch import Tensor

# Within these lengths, fp32 squares neither vanish nor overflow.
_SAFE_LENGTHS = (1e-12, 1e18)


def rms(values: Tensor) -> float:
    # Memory order is quickest, and any order gives the same sum.
    flat = values.permute(sorted(range(values.ndim), key=values.stride, reverse=True)).flatten()
    length = float(flat.dot(flat)) ** 0.5
    if not _SAFE_LENGTHS[0] < length < _SAFE_LENGTHS[1]:
        length = float(torch.linalg.vector_norm(flat.double()))
    return float(length / flat.numel() ** 0.5)


def gain(before: Tensor, after: Tensor) -> float:
    """The factor that takes `before` to the strength of `after`. 1 if there is nothing to scale."""
    strength = rms(before)
    return rms(after) / strength if strength else 1.0


def distance(maps: Tensor, original: Tensor) -> float:
    """How far `maps` have moved, as a share of the original's strength."""
    return rms(maps - original) / (rms(original) or 1.0)
