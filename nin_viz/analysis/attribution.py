"""Captum's estimates of what a class score depends on."""

import torch
from torch import Tensor, nn

from nin_viz.analysis.runs import per_run
from nin_viz.models.card import Card
from nin_viz.models.geometry import grids
from nin_viz.models.layers import ReLU
from nin_viz.models.run import Run


def last_feature_layer(card: Card) -> str:
    """The last ReLU that still has positions: where Grad-CAM is usually taken."""
    placed = grids(card)
    relus = [
        layer.name for layer in card.layers if isinstance(layer, ReLU) and layer.name in placed
    ]
    return (relus or list(placed))[-1]


@per_run
def grad_cam(run: Run, target: int, layer: str) -> Tensor:
    from captum.attr import LayerGradCam  # takes a second to import, and a NIN rarely needs it

    rest = _Rest(run, run.network.card.names.index(layer) + 1)
    maps = run.activations[layer][None].detach().requires_grad_()
    with torch.enable_grad():
        found: Tensor = LayerGradCam(rest, rest.entry).attribute(
            maps, target, relu_attributions=True
        )
    return found.detach()[0, 0]


class _Rest(nn.Module):
    """The layers from `start` on, under a run's settings, for one call of Captum's.

    Captum hooks only `entry`, so other threads' passes through the shared layers are untouched.
    """

    def __init__(self, run: Run, start: int) -> None:
        super().__init__()
        self.entry = nn.Identity()
        self._run = run
        self._start = start

    def forward(self, maps: Tensor) -> Tensor:
        return self._run.replay(self.entry(maps), self._start)
