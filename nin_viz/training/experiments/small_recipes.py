"""One small CIFAR-10 NIN, and the networks that each differ from it in one thing."""

import hashlib
from dataclasses import asdict, replace

from nin_viz.models.architectures import cifar_nin
from nin_viz.models.geometry import parameter_count
from nin_viz.models.layers import Conv, Dense, Layer, Normalize, Pool, ReLU
from nin_viz.models.shapes import output_shapes
from nin_viz.norms.lrn import LRN
from nin_viz.training.recipes import RECIPES, Phase, Recipe
from nin_viz.training.smooth_basis import FOR_11_PX

CLASSES = 10
_CIFAR = RECIPES["nin-cifar10"]


def recipes(width: int) -> dict[str, Recipe]:
    base = cifar_nin(CLASSES, width)
    # No crops, as in the paper's comparison of heads: they would hide the overfitting.
    whole = Phase(until=1.0, side=32, smallest_crop=1.0, batch=64)
    # At a higher rate the loss falls with the rate to the last step, and never levels off.
    alike = replace(_CIFAR, phases=(whole,), muon_rate=0.0075, frequencies=FOR_11_PX)

    def recipe(layers: tuple[Layer, ...], dropout_after: str | None = None) -> Recipe:
        return replace(alike, layers=lambda _: layers, dropout_after=dropout_after)

    linear = min(
        (_linear(base, other) for other in range(1, 2 * width)),
        key=lambda layers: abs(parameters(layers) - parameters(base)),
    )
    return {
        "base": recipe(base),
        "lrn": recipe(_with_lrn(base)),
        "linear": recipe(linear),
        "dense": recipe(_with_dense_head(base)),
        "dense-dropout": recipe(_with_dense_head(base), dropout_after=base[-2].name),
    }


def parameters(layers: tuple[Layer, ...]) -> int:
    return sum(map(parameter_count, layers))


def digest(recipe: Recipe) -> str:
    """Of what decides the result, and so not of the card's wording."""
    wording = dict.fromkeys(("title", "origin", "licence"))
    fields = asdict(recipe) | wording | {"layers": recipe.layers(CLASSES)}
    return hashlib.sha256(repr(fields).encode()).hexdigest()


def _with_lrn(base: tuple[Layer, ...]) -> tuple[Layer, ...]:
    layers: list[Layer] = []
    for layer in base:
        if isinstance(layer, Pool):
            layers.append(Normalize(name=layer.name.replace("pool", "norm"), trained=LRN()))
        layers.append(layer)
    return tuple(layers)


def _linear(base: tuple[Layer, ...], width: int) -> tuple[Layer, ...]:
    """Without the hidden 1×1 layers. The last one stays, since it makes the class maps."""
    layers: list[Layer] = []
    inputs = 3
    for layer in base[:-3]:
        if isinstance(layer, Conv) and layer.kernel > 1:
            wide = layer.model_copy(update={"inputs": inputs, "outputs": width})
            layers += wide, ReLU(name=layer.name.replace("conv", "relu"))
            inputs = width
        elif isinstance(layer, Pool):
            layers.append(layer)
    return (*layers, base[-3].model_copy(update={"inputs": width}), *base[-2:])


def _with_dense_head(base: tuple[Layer, ...]) -> tuple[Layer, ...]:
    """As in the paper, one dense layer reads the ten last maps in place of their averages."""
    count, rows, columns = output_shapes(base, _CIFAR.side, _CIFAR.side)[-2]
    return (*base[:-1], Dense(name="fc", inputs=count * rows * columns, outputs=CLASSES))
