"""What an importer reads from a file: the chain and its weights, before any card."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from torch import Tensor

from nin_viz.models.layers import Layer


@dataclass(frozen=True)
class Link:
    """`layer.name` is the file's own. It need not be unique or a valid module name."""

    layer: Layer
    weights: Mapping[str, Tensor] = field(default_factory=dict)  # as its module's state dict


@dataclass(frozen=True)
class Draft:
    """Dropout, flattening and a final softmax are left out: the chain ends in logits."""

    links: tuple[Link, ...]
    size: int | None = None  # of the square input, if the file says
