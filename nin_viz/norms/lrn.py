"""Local Response Normalization, as Krizhevsky, Sutskever and Hinton (2012) define it."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Literal

import torch
from torch import Tensor

from nin_viz.errors import InputError


@dataclass(frozen=True)
class LRN:
    """b[c] = a[c] / (k + alpha · Σ a[j]²) ^ beta, over the n channels centred on c.

    `alpha` is the paper's: it is not divided by n, as PyTorch's and Caffe's are.
    """

    alpha: float = 1e-4
    beta: float = 0.75
    k: float = 2.0
    n: int = 5
    kind: Literal["lrn"] = field(default="lrn", repr=False, kw_only=True)

    def __post_init__(self) -> None:
        require_number("alpha", self.alpha)
        require_number("beta", self.beta)
        require_number("k", self.k, positive=True)
        require_odd("n", self.n)

    def __call__(self, batch: Tensor) -> Tensor:
        # Squares overflow fp16 above 256, and trained activations are larger.
        precise = widened(batch)
        if torch.is_grad_enabled() and batch.requires_grad:
            result: Tensor = _Differentiable.apply(precise, self)
        else:
            result = inverse_power_(self.base(precise), self.beta).mul_(precise)
        return result.to(batch.dtype) if batch.is_floating_point() else result

    def base(self, batch: Tensor) -> Tensor:
        """k + alpha · Σ a[j]²: the denominator before its power."""
        floor = torch.tensor(float(self.k), dtype=batch.dtype, device=batch.device)
        if self.alpha == 0:
            return floor.expand_as(batch).clone()
        sums = window_sums(batch * batch, self.n)
        return torch.add(floor, sums, alpha=self.alpha, out=sums)


def window_sums(values: Tensor, n: int) -> Tensor:
    """Each channel's sum over its n-window.

    Terms are only ever added: with differences of running sums, one loud channel spoils the rest.
    """
    sums = values.clone()
    for offset in range(1, min(n // 2, values.shape[1] - 1) + 1):
        sums[:, offset:].add_(values[:, :-offset])
        sums[:, :-offset].add_(values[:, offset:])
    return sums


def inverse_power_(base: Tensor, exponent: float) -> Tensor:
    """base ^ -exponent, in place. Several times quicker than `pow` on a CPU."""
    return base.log_().mul_(-exponent).exp_()


def widened(batch: Tensor) -> Tensor:
    """The batch in at least fp32."""
    if batch.ndim != 4:
        raise InputError(f"Expected a batch shaped (N, C, H, W), not {tuple(batch.shape)}.")
    return batch.to(torch.promote_types(batch.dtype, torch.float32))


def require_number(name: str, value: object, *, positive: bool = False) -> None:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not math.isfinite(number) or number < 0 or (positive and number == 0):
        bound = "above 0" if positive else "of 0 or more"
        raise InputError(f"{name} must be a finite number {bound}, not {value!r}.")


def require_odd(name: str, value: object) -> None:
    count = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else 0
    if count < 1 or count % 2 == 0:
        raise InputError(
            f"{name} must be an odd whole number, so that the window has a centre, not {value!r}."
        )


class _Differentiable(torch.autograd.Function):
    """Autograd would copy the whole batch for each in-place step of the window sums."""

    @staticmethod
    def forward(ctx: Any, batch: Tensor, lrn: LRN) -> Tensor:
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
        indirect = window_sums((direct * batch).div_(base), ctx.lrn.n)
        return direct.addcmul_(batch, indirect, value=-2 * ctx.lrn.alpha * ctx.lrn.beta), None


OFF = LRN(alpha=0.0, k=1.0)
