"""Each channel's mean and variance, gathered over batches."""

import torch
from torch import Tensor


class Moments:
    """The batches must be of one size."""

    def __init__(self) -> None:
        self._means: list[Tensor] = []
        self._variances: list[Tensor] = []

    def add(self, maps: Tensor) -> None:
        mean = maps.mean((0, 2, 3), keepdim=True)
        self._means.append(mean.flatten())
        self._variances.append((maps - mean).square_().mean((0, 2, 3)))

    @property
    def mean(self) -> Tensor:
        return torch.stack(self._means).mean(0)

    @property
    def variance(self) -> Tensor:
        between = torch.stack(self._means).var(0, correction=0)
        return torch.stack(self._variances).mean(0) + between
