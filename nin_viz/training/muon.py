"""Muon: momentum whose steps are made orthogonal, for filters that are kept at unit length."""

import math

import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.optimizer import ParamsT

# Orthogonalizing blocks of rows, not whole layers, keeps this a small share of a CPU's step.
_MOST_ROWS = 384
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


def orthogonalized(matrices: Tensor, steps: int = 5) -> Tensor:
    """Each matrix of a stack, with its singular values moved close to 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalized(matrices.mT, steps).mT
    # Iterating on the small Gram matrix touches the wide one only twice.
    gram = matrices @ matrices.mT
    bound = torch.linalg.matrix_norm(gram, keepdim=True).clamp_min(1e-30)
    gram = gram / bound
    a, b, c = _NEWTON_SCHULZ
    total: Tensor | None = None
    for remaining in reversed(range(steps)):
        step = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        step.diagonal(dim1=1, dim2=2).add_(a)
        total = step * bound.rsqrt() if total is None else step @ total
        if remaining:
            gram = step @ gram @ step
    assert total is not None
    return total @ matrices


class Muon(torch.optim.Optimizer):
    """For (filters, inputs) matrices that batch normalization follows. `lr` is an angle."""

    def __init__(self, filters: ParamsT, lr: float, momentum: float = 0.9) -> None:
        super().__init__(filters, {"lr": lr, "momentum": momentum})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is None:  # frozen
                    continue
                state = self.state[weight]
                if not state:
                    state["velocity"] = torch.zeros_like(weight)
                velocity = state["velocity"].lerp_(weight.grad, 1 - group["momentum"])
                ahead = weight.grad.lerp_(velocity, group["momentum"])
                rows, columns = weight.shape
                block = rows if rows <= _MOST_ROWS else math.gcd(rows, 256)
                update = orthogonalized(ahead.reshape(-1, block, columns), steps=4)
                length = max(1.0, block / columns) ** 0.5
                weight.sub_(update.reshape(rows, columns), alpha=group["lr"] * length)
                functional.normalize(weight, out=weight)
