"""What all normalizations share: checks, precision, and saying which cells they pool."""

import math
from abc import ABC, abstractmethod
from numbers import Integral, Real

import torch
from torch import Tensor

from nin_viz.errors import InputError


class Normalization(ABC):
    def __call__(self, batch: Tensor) -> Tensor:
        if batch.ndim != 4:
            raise InputError(f"Expected a batch shaped (N, C, H, W), not {tuple(batch.shape)}.")
        # Squares overflow fp16 above 256, and trained activations are larger.
        result = self._apply(batch.to(torch.promote_types(batch.dtype, torch.float32)))
        return result.to(batch.dtype) if batch.is_floating_point() else result

    @abstractmethod
    def _apply(self, batch: Tensor) -> Tensor:
        """A new tensor, which the caller may change in place."""

    def pooled_channels(self, channel: int, count: int) -> range:
        """The channels that have a say in `channel`'s result."""
        return range(channel, channel + 1)

    @property
    def pooled_patch(self) -> tuple[float, float]:
        """The rows and columns of the window around a cell. Infinite for the whole map."""
        return 1, 1


def require_number(name: str, value: object, *, positive: bool = False) -> None:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not math.isfinite(number) or number < 0 or (positive and number == 0):
        bound = "above 0" if positive else "of 0 or more"
        raise InputError(f"{name} must be a finite number {bound}, not {value!r}.")


def require_count(name: str, value: object, *, odd: bool = False) -> None:
    count = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else 0
    if count < 1 or (odd and count % 2 == 0):
        kind = "an odd whole number, so that the window has a centre" if odd else "a whole number"
        raise InputError(f"{name} must be {kind}, and at least 1, not {value!r}.")
