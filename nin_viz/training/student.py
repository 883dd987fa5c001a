"""A chain of layers with training aids, all of which fold away into plain weights."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nin_viz.models import winograd
from nin_viz.models.architectures import ALEXNET_HEAD_SIDE
from nin_viz.models.layers import Conv, Dense, GlobalAverage, Layer, ReLU
from nin_viz.training.recipes import Recipe
from nin_viz.training.smooth_basis import Frequencies, smooth_basis

# Gives an RMS of about 55 after a ReLU, where the paper's LRN bites.
ACTIVATION_SCALE = 80.0
# Lifts the class maps, so that the last ReLU cuts off only strong evidence against a class.
_CLASS_LIFT = 6.0
_EPSILON = 1e-5


class Normalized(nn.Module):
    """A convolution or dense layer, followed by batch normalization with a fixed gain."""

    gain: Tensor
    mean: Tensor
    variance: Tensor
    basis: Tensor | None

    def __init__(self, layer: Conv | Dense, frequencies: Frequencies) -> None:
        super().__init__()
        self.layer = layer
        sees_pixels = isinstance(layer, Conv) and layer.inputs == 3
        side = layer.kernel if isinstance(layer, Conv) else 1
        self.register_buffer("basis", smooth_basis(side, frequencies) if sees_pixels else None)
        start = _first_filters(layer, None if self.basis is None else len(self.basis))
        self.filters = nn.Parameter(functional.normalize(start))
        self.shift = nn.Parameter(torch.zeros(layer.outputs))
        self.register_buffer("gain", torch.full((layer.outputs,), ACTIVATION_SCALE))
        self.register_buffer("mean", torch.zeros(layer.outputs))
        self.register_buffer("variance", torch.ones(layer.outputs))
        self.momentum = 0.1

    def weight(self) -> Tensor:
        flat = self.filters if self.basis is None else self.filters @ self.basis
        if isinstance(self.layer, Dense):
            return flat
        side = self.layer.kernel
        return flat.view(len(flat), side, side, -1).permute(0, 3, 1, 2)

    def forward(self, maps: Tensor) -> Tensor:
        layer = self.layer
        if isinstance(layer, Conv) and maps.is_cpu and winograd.suits(layer):
            maps = winograd.convolve(maps, self.weight(), layer.groups)
        elif isinstance(layer, Conv):
            maps = functional.conv2d(
                maps, self.weight(), None, layer.stride, layer.padding, groups=layer.groups
            )
        else:
            if maps.shape[1] != layer.inputs:  # stretches the maps of small photos to fit
                maps = functional.adaptive_avg_pool2d(maps, ALEXNET_HEAD_SIDE)
            maps = functional.linear(maps.flatten(1), self.weight())[:, :, None, None]
        shift = self.shift * ACTIVATION_SCALE
        return functional.batch_norm(
            maps, self.mean, self.variance, self.gain, shift, self.training, self.momentum, _EPSILON
        )

    def folded(self) -> tuple[Tensor, Tensor]:
        factor = self.gain * (self.variance + _EPSILON).rsqrt()
        weight = (self.weight().movedim(0, -1) * factor).movedim(-1, 0)
        return weight, self.shift * ACTIVATION_SCALE - self.mean * factor

    @torch.no_grad()
    def unfold(self, weight: Tensor, bias: Tensor, mean: Tensor, variance: Tensor) -> None:
        """The reverse of `folded`, given the mean and variance of the plain layer's output."""
        filters = weight.movedim(1, -1).flatten(1)
        if self.basis is not None:
            filters = _least_squares(self.basis.T, filters.T).T
        length = filters.norm(dim=1).clamp_min(1e-12)
        self.filters.copy_(filters / length[:, None])
        self.mean.copy_((mean - bias) / length)
        self.variance.copy_(variance / length**2)
        self.gain.copy_(length * (self.variance + _EPSILON).sqrt())
        self.shift.copy_(mean / ACTIVATION_SCALE)


class Projection(nn.Linear):
    """A linear map of each position's channels, giving (N, H, W, outputs)."""

    def forward(self, input: Tensor) -> Tensor:
        return functional.linear(
            input.permute(0, 2, 3, 1), self.weight / ACTIVATION_SCALE, self.bias
        )


class Student(nn.Module):
    """Given a teacher's classifier, its last layer is a projection to the features of that."""

    class_weight: Tensor
    class_bias: Tensor

    def __init__(
        self,
        recipe: Recipe,
        classes: int,
        classifier: tuple[Tensor, Tensor] | None = None,
    ) -> None:
        super().__init__()
        self._dropout_after = recipe.dropout_after
        self.layers = layers = recipe.layers(classes)
        self.last = next(item for item in reversed(layers) if isinstance(item, Conv | Dense))
        body = self.layers[: self.layers.index(self.last)]
        self.body = nn.ModuleDict({layer.name: _trainable(layer, recipe) for layer in body})
        self.has_class_maps = isinstance(layers[-1], GlobalAverage)
        weight, bias = classifier or (torch.eye(self.last.outputs), torch.zeros(self.last.outputs))
        self.features = Projection(self.last.inputs, weight.shape[1])
        nn.init.zeros_(self.features.weight)
        self.register_buffer("class_weight", weight)
        self.register_buffer("class_bias", bias + _CLASS_LIFT * self.has_class_maps)

    def forward(self, maps: Tensor) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
        """Logits, the teacher's features as predicted, and each layer's output."""
        outputs = {}
        for name, module in self.body.items():
            outputs[name] = maps = module(maps)
            if name == self._dropout_after:
                maps = functional.dropout(maps, 0.5, self.training)
        features = self.features(maps if self.has_class_maps else maps.flatten(1)[:, :, None, None])
        scores = functional.linear(features, self.class_weight, self.class_bias)
        return (scores.relu() if self.has_class_maps else scores).mean((1, 2)), features, outputs

    def normalized_layers(self) -> dict[str, Normalized]:
        return {name: part for name, part in self.body.items() if isinstance(part, Normalized)}

    @torch.no_grad()
    def folded(self) -> dict[str, Tensor]:
        """The weights of the plain network that computes the same."""
        pairs = {name: part.folded() for name, part in self.normalized_layers().items()}
        weight = self.class_weight @ self.features.weight / ACTIVATION_SCALE
        pairs[self.last.name] = (
            weight[:, :, None, None] if self.has_class_maps else weight,
            self.class_weight @ self.features.bias + self.class_bias,
        )
        return {
            f"{name}.{part}": tensor.contiguous()
            for name, pair in pairs.items()
            for part, tensor in zip(("weight", "bias"), pair, strict=True)
        }

    @torch.no_grad()
    def unfold_last(self, weight: Tensor, bias: Tensor) -> None:
        """Find the projection that the teacher's classifier turns into this plain layer."""
        scaled = ACTIVATION_SCALE * weight.flatten(1)
        self.features.weight.copy_(_least_squares(self.class_weight, scaled))
        self.features.bias.copy_(_least_squares(self.class_weight, bias - self.class_bias))


def _least_squares(matrix: Tensor, target: Tensor) -> Tensor:
    solution: Tensor = torch.linalg.lstsq(matrix.double(), target.double(), driver="gelsd").solution
    return solution.float()


def _trainable(layer: Layer, recipe: Recipe) -> nn.Module:
    if isinstance(layer, Conv | Dense):
        return Normalized(layer, recipe.frequencies)
    return nn.ReLU(inplace=True) if isinstance(layer, ReLU) else layer.build()


def _first_filters(layer: Conv | Dense, basis_size: int | None) -> Tensor:
    if isinstance(layer, Dense):
        # Equal at every position: small photos never correct noise between positions.
        cells = ALEXNET_HEAD_SIDE**2 if layer.inputs > layer.outputs else 1
        return torch.randn(layer.outputs, layer.inputs // cells).repeat_interleave(cells, 1)
    columns = basis_size or layer.inputs // layer.groups * layer.kernel**2
    noise: Tensor = torch.randn(layer.outputs, columns) / columns**0.5
    return torch.eye(layer.outputs, columns) + 0.3 * noise if layer.kernel == 1 else noise
