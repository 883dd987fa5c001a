"""A shipped network back to a student that computes the same and can train on."""

from collections import defaultdict

import torch
from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.models.layers import Layer, Normalize
from nin_viz.models.network import Network
from nin_viz.training.batches import Photos
from nin_viz.training.moments import Moments
from nin_viz.training.student import Student

_BATCHES = 8
# Rounding to fp16 moves weights by 0.02%. Far more means that they are not a student's.
_TOLERANCE = 0.01
_SMALLEST_FP16 = 2.0**-24  # the rounding step of weights that are still near zero


def require_same_layers(student: Student, network: Network) -> None:
    """But for the number of classes."""
    hidden = student.layers.index(student.last)
    theirs = tuple(map(_without_statistics, network.card.layers))
    if theirs[:hidden] != student.layers[:hidden] or len(theirs) != len(student.layers):
        raise InputError(f"{network.card.title}'s layers are not the recipe's.")


@torch.no_grad()
def unfold(student: Student, network: Network, photos: Photos) -> None:
    """Give `student` the weights of `network`, with batch statistics measured on `photos`.

    The last layer is left as it is if the classes differ.
    """
    require_same_layers(student, network)
    parts = student.normalized_layers()
    moments: dict[str, Moments] = defaultdict(Moments)
    for maps in photos.whole_inputs(_BATCHES):
        for name, layer in network.named_children():
            maps = layer(maps)
            if name in parts:
                moments[name].add(maps)

    weights = network.state_dict()

    def pair(name: str) -> tuple[Tensor, Tensor]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    for name, part in parts.items():
        part.unfold(*pair(name), moments[name].mean, moments[name].variance)
    folded = set(parts)
    if network.card.labels == photos.classes.labels:
        student.unfold_last(*pair(student.last.name))
        folded.add(student.last.name)

    for key, weight in student.folded().items():
        allowed = _TOLERANCE * weight.norm() + _SMALLEST_FP16 * weight.numel() ** 0.5
        if key.removesuffix(".weight") in folded and (weight - weights[key]).norm() > allowed:
            raise InputError(f"{network.card.title}'s {key} was not made by this recipe.")


def _without_statistics(layer: Layer) -> Layer:
    if isinstance(layer, Normalize):
        return Normalize(name=layer.name, trained=layer.trained)
    return layer
