"""The kinds of layer that a card can list. Each is a frozen description that builds its module."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from nin_viz.norms.lrn import LRN
from nin_viz.records import Record


class _Layer(Record):
    name: str


class Windowed(_Layer):
    kernel: PositiveInt
    stride: PositiveInt = 1
    padding: NonNegativeInt = 0


class Conv(Windowed):
    kind: Literal["conv"] = "conv"
    inputs: PositiveInt
    outputs: PositiveInt
    groups: PositiveInt = 1

    def build(self) -> nn.Conv2d:
        return nn.Conv2d(
            self.inputs, self.outputs, self.kernel, self.stride, self.padding, groups=self.groups
        )


class MaxPool(Windowed):
    kind: Literal["max-pool"] = "max-pool"
    round_up: bool = False

    def build(self) -> nn.Module:
        return nn.MaxPool2d(self.kernel, self.stride, self.padding, ceil_mode=self.round_up)


class ReLU(_Layer):
    kind: Literal["relu"] = "relu"

    def build(self) -> nn.Module:
        return nn.ReLU()


class Normalize(_Layer):
    """A place for a normalization. A run may put another in place of the trained one."""

    kind: Literal["normalize"] = "normalize"
    trained: LRN
    # Of each input channel, over the training photos.
    mean: tuple[float, ...] = ()
    variance: tuple[float, ...] = ()

    def build(self) -> nn.Module:
        return _Applied(self.trained)


class _Applied(nn.Module):
    def __init__(self, norm: LRN) -> None:
        super().__init__()
        self.norm = norm

    def forward(self, maps: Tensor) -> Tensor:
        return self.norm(maps)

    def extra_repr(self) -> str:
        return repr(self.norm)


class GlobalAverage(_Layer):
    kind: Literal["global-average"] = "global-average"

    def build(self) -> nn.Module:
        return nn.AdaptiveAvgPool2d(1)


class Dense(_Layer):
    kind: Literal["dense"] = "dense"
    inputs: PositiveInt
    outputs: PositiveInt

    def build(self) -> nn.Linear:
        return _MapLinear(self.inputs, self.outputs)


class _MapLinear(nn.Linear):
    """Takes and gives maps, so that every layer's output is (N, C, H, W)."""

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.flatten(1))[:, :, None, None]


Layer = Annotated[
    Conv | MaxPool | ReLU | Normalize | GlobalAverage | Dense, Field(discriminator="kind")
]
