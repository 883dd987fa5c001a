"""Local Response Normalization, as Krizhevsky, Sutskever and Hinton (2012) define it."""

from abc import abstractmethod
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Literal

import torch
from torch import Tensor
from torch.nn import functional

from nin_viz.norms.base import Normalization, require_count, require_number


@dataclass(frozen=True)
class Divisive(Normalization):
    """b = a / (k + alpha · Σ a²) ^ beta. Subclasses say which cells the sum covers."""

    alpha: float = 1e-4
    beta: float = 0.75
    k: float = 2.0
    n: int = 5

    def __post_init__(self) -> None:
        require_number("alpha", self.alpha)
        require_number("beta", self.beta)
        require_number("k", self.k, positive=True)
        require_count("n", self.n, odd=True)

    @abstractmethod
    def pool(self, values: Tensor) -> Tensor:
        """Each cell's sum over its window, which must be symmetric."""

    def base(self, batch: Tensor) -> Tensor:
        """k + alpha · Σ a²: the denominator before its power."""
        if self.alpha == 0:
            return torch.full_like(batch, self.k)
        sums = self.pool(batch * batch)
        return torch.add(sums.new_tensor(self.k), sums, alpha=self.alpha, out=sums)

    def _apply(self, batch: Tensor) -> Tensor:
        if torch.compiler.is_compiling():  # it fuses plain steps, and trips over those in place
            return batch * (self.k + self.alpha * self.pool(batch * batch)) ** -self.beta
        if torch.is_grad_enabled() and batch.requires_grad:
            result: Tensor = _Differentiable.apply(batch, self)
            return result
        return inverse_power_(self.base(batch), self.beta).mul_(batch)


@dataclass(frozen=True)
class LRN(Divisive):
    """The sum is over the n channels centred on each one, at the same position.

    `alpha` is the paper's: it is not divided by n, as PyTorch's and Caffe's are.
    """

    kind: Literal["lrn"] = field(default="lrn", repr=False, kw_only=True)

    def pool(self, values: Tensor) -> Tensor:
        return window_sums(values, self.n)

    def pooled_channels(self, channel: int, count: int) -> range:
        return range(max(0, channel - self.n // 2), min(count, channel + self.n // 2 + 1))


def window_sums(values: Tensor, n: int) -> Tensor:
    """Each channel's sum over its n-window.

    Terms are only ever added: with differences of running sums, one loud channel spoils the rest.
    """
    if torch.compiler.is_compiling():
        padded = functional.pad(values, (0, 0, 0, 0, n // 2, n // 2))
        return reduce(torch.add, (padded.narrow(1, at, values.shape[1]) for at in range(n)))
    sums = values.clone()
    for offset in range(1, min(n // 2, values.shape[1] - 1) + 1):
        sums[:, offset:].add_(values[:, :-offset])
        sums[:, :-offset].add_(values[:, offset:])
    return sums


def inverse_power_(base: Tensor, exponent: float) -> Tensor:
    """base ^ -exponent, in place. Several times quicker than `pow` on a CPU."""
    return base.log2_().mul_(-exponent).exp2_()


class _Differentiable(torch.autograd.Function):
    """Autograd would copy the whole batch for each in-place step of the window sums."""

    @staticmethod
    def forward(ctx: Any, batch: Tensor, lrn: Divisive) -> Tensor:
        base = lrn.base(batch)
        gain = inverse_power_(base.clone(), lrn.beta)
        ctx.lrn = lrn
        ctx.save_for_backward(batch, base, gain)
        return batch * gain

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        batch, base, gain = ctx.saved_tensors
        direct = gradient * gain
        # The window is symmetric, so the same sums carry the gradient back to the neighbours.
        indirect = ctx.lrn.pool((direct * batch).div_(base))
        return direct.addcmul_(batch, indirect, value=-2 * ctx.lrn.alpha * ctx.lrn.beta), None


OFF = LRN(alpha=0.0, k=1.0)
