"""The kinds of layer that a card can list. Each is a frozen description that builds its module."""

import math
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from nin_viz.norms.lrn import LRN, Divisive
from nin_viz.norms.within_channel import WithinChannelLRN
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


class Pool(Windowed):
    round_up: bool = False  # the output's size, as Caffe does


class MaxPool(Pool):
    kind: Literal["max-pool"] = "max-pool"
    end_padding: NonNegativeInt = 0  # more, at the right and the bottom only

    def build(self) -> nn.Module:
        pool = nn.MaxPool2d(self.kernel, self.stride, self.padding, ceil_mode=self.round_up)
        if not self.end_padding:
            return pool
        sides = (0, self.end_padding, 0, self.end_padding)
        return nn.Sequential(nn.ConstantPad2d(sides, -math.inf), pool)


class AveragePool(Pool):
    kind: Literal["average-pool"] = "average-pool"
    counts_padding: bool = True  # in the divisor. What rounding up adds is never counted.

    def build(self) -> nn.Module:
        return nn.AvgPool2d(
            self.kernel, self.stride, self.padding, self.round_up, self.counts_padding
        )


class Residual(_Layer):
    """Two 3×3 convolutions added to their input, then a ReLU: ResNet's basic block."""

    kind: Literal["residual"] = "residual"
    inputs: PositiveInt
    outputs: PositiveInt
    stride: PositiveInt = 1

    @property
    def convolutions(self) -> tuple[Conv, ...]:
        """The two on the main path, then the shortcut's if it needs one."""
        inputs, outputs, stride = self.inputs, self.outputs, self.stride
        main = (
            Conv(name="conv1", inputs=inputs, outputs=outputs, kernel=3, stride=stride, padding=1),
            Conv(name="conv2", inputs=outputs, outputs=outputs, kernel=3, padding=1),
        )
        shortcut = Conv(name="shortcut", inputs=inputs, outputs=outputs, kernel=1, stride=stride)
        return main if (inputs, stride) == (outputs, 1) else (*main, shortcut)

    def build(self) -> nn.Module:
        return _ResidualBlock({conv.name: conv.build() for conv in self.convolutions})


class _ResidualBlock(nn.ModuleDict):
    def forward(self, maps: Tensor) -> Tensor:
        passed = self["shortcut"](maps) if "shortcut" in self else maps
        result: Tensor = (self["conv2"](self["conv1"](maps).relu()) + passed).relu()
        return result


class ReLU(_Layer):
    kind: Literal["relu"] = "relu"

    def build(self) -> nn.Module:
        return nn.ReLU()


class Normalize(_Layer):
    """A place for a normalization. A run may put another in place of the trained one."""

    kind: Literal["normalize"] = "normalize"
    trained: Annotated[LRN | WithinChannelLRN, Field(discriminator="kind")]
    inserted: bool = False  # into a network that was trained without it
    # Of each input channel, over the training photos.
    mean: tuple[float, ...] = ()
    variance: tuple[float, ...] = ()

    def build(self) -> nn.Module:
        return _Applied(self.trained)


class _Applied(nn.Module):
    def __init__(self, norm: Divisive) -> None:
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
    Conv | MaxPool | AveragePool | Residual | ReLU | Normalize | GlobalAverage | Dense,
    Field(discriminator="kind"),
]
