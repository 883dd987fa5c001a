"""Sums over a window that slides across each map and is cut off at its edges."""

import math

import torch
from torch import Tensor


def patch_sums(values: Tensor, rows: int, columns: int, deviation: float = math.inf) -> Tensor:
    """With a finite `deviation`, cells are weighted by a Gaussian of their distance."""
    height, width = values.shape[-2:]
    down, across = _band(height, rows, deviation), _band(width, columns, deviation)
    return down.to(values) @ values @ across.to(values)


def patch_means(values: Tensor, rows: int, columns: int, deviation: float = math.inf) -> Tensor:
    weights = patch_sums(values.new_ones(values.shape[-2:]), rows, columns, deviation)
    return patch_sums(values, rows, columns, deviation) / weights


def _band(length: int, window: int, deviation: float) -> Tensor:
    index = torch.arange(length, dtype=torch.float64)
    distance = (index[:, None] - index).abs()
    return (distance <= window // 2) * torch.exp(-((distance / deviation) ** 2) / 2)
