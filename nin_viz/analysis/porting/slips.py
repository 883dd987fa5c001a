"""Known porting mistakes. One is named only if it reproduces the port's numbers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import torch
from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.models.layers import Conv, Layer, Normalize, Pool
from nin_viz.models.run import Run
from nin_viz.norms.lrn import LRN, Divisive
from nin_viz.norms.within_channel import WithinChannelLRN

TOLERANCE = 1e-4  # of a layer's largest value


def relative_error(expected: Tensor, actual: Tensor) -> float:
    if expected.shape != actual.shape:
        return float("inf")
    error = (expected - actual).abs().amax() / expected.abs().amax().clamp_min(1e-30)
    return float(error.nan_to_num(float("inf"), float("inf")))


@torch.no_grad()
def explain(run: Run, index: int, outputs: Sequence[Tensor]) -> str:
    """Why the port parts at this layer, given its next few `outputs`. Empty if we cannot tell."""
    for cause, result in _candidates(run, index, outputs):
        if any(relative_error(result[0], output) < TOLERANCE for output in outputs):
            return cause
    return ""


def _candidates(run: Run, index: int, outputs: Sequence[Tensor]) -> Iterator[tuple[str, Tensor]]:
    layers: Sequence[Layer] = run.network.card.layers
    layer, following = layers[index], layers[min(index + 1, len(layers) - 1)]
    maps, module = run.output(index - 1), run.network.get_submodule(layer.name)
    if {type(layer), type(following)} > {Normalize} and (
        isinstance(layer, Pool) or isinstance(following, Pool)
    ):
        yield (
            "LRN and pooling are swapped.",
            module(run.network.get_submodule(following.name)(maps)),
        )
    if isinstance(layer, Normalize):
        for cause, norm in _wrong_norms(layer.trained, maps, outputs):
            yield cause, norm(maps)
        if isinstance(following, Pool | Conv):
            yield "The port leaves this LRN out.", run.network.get_submodule(following.name)(maps)
    if isinstance(layer, Pool):
        other = layer.model_copy(update={"round_up": not layer.round_up})
        wanted = "up (ceil_mode=True)" if layer.round_up else "down (ceil_mode=False)"
        yield (
            f"The pool rounds its output size the other way: it should round {wanted}.",
            other.build()(maps),
        )
    if index == 0:
        order = run.network.card.preprocessing.order.upper()
        cause = f"Red and blue are swapped: the reference takes {order}."
        yield cause, module(maps.flip(1))
        yield cause, module(run.network.prepare(run.seen.pixels[..., ::-1].copy()))


def _wrong_norms(
    right: Divisive, maps: Tensor, outputs: Sequence[Tensor]
) -> Iterator[tuple[str, Divisive]]:
    misread = list(_misread(right))
    yield from misread
    yield from _solved(right, maps, outputs)
    # Copying the paper's α into PyTorch and leaving its default k makes two slips at once.
    for first, norm in misread:
        for second, both in _solved(norm, maps, outputs):
            yield f"{first} {second}", both


def _misread(right: Divisive) -> Iterator[tuple[str, Divisive]]:
    """The right numbers, in another convention."""
    alpha, n = right.alpha, right.n
    cells = n if isinstance(right, LRN) else n * n
    yield (
        f"α was not divided by n: the port uses {alpha * cells:g} for each square, not {alpha:g}.",
        replace(right, alpha=alpha * cells),
    )
    yield (
        f"α was divided by n once too often. PyTorch divides it, so pass alpha={alpha * cells:g}.",
        replace(right, alpha=alpha / cells),
    )
    yield (
        f"n was taken for a radius: the window is {2 * n + 1}, not {n}.",
        replace(right, n=2 * n + 1),
    )
    if isinstance(right, WithinChannelLRN):
        yield "It sums across channels, not within each.", LRN(alpha * n, right.beta, right.k, n)


def _solved(
    right: Divisive, maps: Tensor, outputs: Sequence[Tensor]
) -> Iterator[tuple[str, Divisive]]:
    """The k, and the β, that would best give each of the outputs."""
    for output in outputs:
        if (
            output.shape == maps.shape[1:]
            and (active := maps[0].abs() > 1e-3 * maps.abs().amax()).any()
        ):
            gains, bases = (output / maps[0])[active].double(), right.base(maps)[0][active].double()
            solved = {
                "k": gains ** (-1 / (right.beta or 1)) - bases + right.k,
                "beta": -gains.log() / bases.log(),
            }
            for name, values in solved.items():
                value = float(f"{float(values.nanmedian()):.4g}")
                with suppress(InputError):  # no valid value fits
                    wrong = replace(right, **{name: value})  # type: ignore[arg-type]
                    yield (
                        f"The port has the wrong {name}: {value:g}, not {getattr(right, name):g}.",
                        wrong,
                    )
