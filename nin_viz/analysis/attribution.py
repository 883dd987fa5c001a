"""Captum's estimates of what a class's logit depends on."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from nin_viz.analysis.runs import per_run
from nin_viz.models.card import Card
from nin_viz.models.geometry import grids
from nin_viz.models.layers import ReLU, Residual
from nin_viz.models.run import Run

INPUT = "input"
PATH_STEPS = 32
_BATCH = 4
_OCCLUDERS_ACROSS = 4  # of the shorter side; they overlap by half

Progress = Callable[[float], object]


@dataclass(frozen=True)
class Estimate:
    values: Tensor  # (h, w), over the cells of the layer or the pixels of the input
    # Integrated Gradients should sum to the logit's rise from the baseline.
    rise: float | None = None


def last_feature_layer(card: Card) -> str:
    """The last ReLU that still has positions: where Grad-CAM is usually taken."""
    placed = grids(card)
    relus = [
        layer.name
        for layer in card.layers
        if isinstance(layer, ReLU | Residual) and layer.name in placed
    ]
    return (relus or list(placed))[-1]


@per_run
def grad_cam(run: Run, target: int, layer: str) -> Tensor:
    from captum.attr import LayerGradCam  # takes a second to import, and a NIN rarely needs it

    rest = _Rest(run, layer)
    found: Tensor = LayerGradCam(rest, rest.entry).attribute(
        rest.maps, target, relu_attributions=True
    )
    return found.detach()[0, 0]


def estimate(
    run: Run, method: str, target: int, layer: str, progress: Progress = float
) -> Estimate:
    """Remembered with the run. An exception from `progress` abandons the work."""
    finished = _finished(run)
    if (key := (method, target, layer)) not in finished:
        finished[key] = METHODS[method].compute(_Rest(run, layer, progress), target)
    return finished[key]


class _Rest(nn.Module):
    """The layers after `layer`, under a run's settings, for one call of Captum's.

    Captum hooks only `entry`, so other threads' passes through the shared layers are untouched.
    """

    def __init__(self, run: Run, layer: str, progress: Progress = float) -> None:
        super().__init__()
        self.entry = nn.Identity()
        self.run, self.layer = run, layer
        self._start = 0 if layer == INPUT else run.network.card.names.index(layer) + 1
        self.maps = run.output(self._start - 1).detach().requires_grad_()
        self.passes_needed = 1
        self._passes = 0
        self._progress = progress

    def forward(self, maps: Tensor) -> Tensor:
        self._progress(min(1.0, self._passes / self.passes_needed))
        self._passes += len(maps)
        batch = self.entry(maps).contiguous(memory_format=torch.channels_last)
        return self.run.replay(batch, self._start)


def _grad_cam(rest: _Rest, target: int) -> Estimate:
    return Estimate(grad_cam(rest.run, target, rest.layer))


def _saliency(rest: _Rest, target: int) -> Estimate:
    from captum.attr import Saliency

    return Estimate(Saliency(rest).attribute(rest.maps, target)[0].amax(0))


def _integrated_gradients(rest: _Rest, target: int) -> Estimate:
    from captum.attr import IntegratedGradients

    rest.passes_needed = PATH_STEPS
    found = IntegratedGradients(rest).attribute(
        rest.maps, target=target, n_steps=PATH_STEPS, internal_batch_size=_BATCH
    )
    with torch.no_grad():
        rise = float(rest.run.logits[target] - rest(torch.zeros_like(rest.maps))[0, target])
    return Estimate(found.detach()[0].sum(0).float(), rise)


def _occlusion(rest: _Rest, target: int) -> Estimate:
    from captum.attr import Occlusion

    _, channels, *sides = rest.maps.shape
    window = max(1, min(sides) // _OCCLUDERS_ACROSS)
    stride = max(1, window // 2)
    rest.passes_needed = math.prod(math.ceil((side - window) / stride) + 1 for side in sides)
    found = Occlusion(rest).attribute(
        rest.maps.detach(),
        sliding_window_shapes=(channels, window, window),
        strides=(channels, stride, stride),
        target=target,
        perturbations_per_eval=_BATCH,
    )
    return Estimate(found[0, 0])


@dataclass(frozen=True)
class Method:
    title: str
    meaning: str
    compute: Callable[[_Rest, int], Estimate]
    signed: bool = False
    slow: bool = False


METHODS = {
    "grad-cam": Method("Grad-CAM", "Maps weighted by their mean gradient.", _grad_cam),
    "saliency": Method("Saliency", "The size of the gradient.", _saliency),
    "integrated-gradients": Method(
        "Integrated Gradients",
        "Gradients summed along the path from a blank.",
        _integrated_gradients,
        signed=True,
        slow=True,
    ),
    "occlusion": Method(
        "Occlusion",
        "The logit's fall when a square is blanked.",
        _occlusion,
        signed=True,
        slow=True,
    ),
}


def agreement(values: Tensor, exact: Tensor) -> float | None:
    """The correlation with the exact map, over its cells. None if either is flat."""
    pooled = functional.adaptive_avg_pool2d(values[None].double(), (len(exact), exact.shape[1]))
    if pooled.amax() == pooled.amin() or exact.amax() == exact.amin():
        return None
    return float(torch.stack([pooled.flatten(), exact.flatten().double()]).corrcoef()[0, 1])


@per_run
def _finished(run: Run) -> dict[tuple[str, int, str], Estimate]:
    return {}
