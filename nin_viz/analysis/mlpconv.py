"""An mlpconv block at one position, as the small perceptron that it is."""

from dataclasses import dataclass

from torch import Tensor

from nin_viz.models.card import Card
from nin_viz.models.layers import Conv, ReLU
from nin_viz.models.run import Run


@dataclass(frozen=True)
class Step:
    """A convolution and its ReLU."""

    conv: Conv
    relu: str

    def weights(self, run: Run) -> Tensor:
        return run.network.get_parameter(f"{self.conv.name}.weight").detach()

    def bias(self, run: Run, unit: int) -> float:
        return float(run.network.get_parameter(f"{self.conv.name}.bias").detach()[unit])

    def terms(self, run: Run, unit: int, row: int, column: int) -> Tensor:
        """What each input channel adds to one unit at one position: weight × value."""
        conv = self.conv
        top, left = (conv.stride * at - conv.padding for at in (row, column))
        rows, columns = (slice(max(0, start), start + conv.kernel) for start in (top, left))
        patch = run.input_of(conv.name)[:, rows, columns]
        weights = self.weights(run)[unit, :, max(0, -top) :, max(0, -left) :]
        return (weights[:, : patch.shape[1], : patch.shape[2]] * patch).sum((1, 2))

    def feeders(self, run: Run, unit: int, count: int) -> list[int]:
        """The input channels of a 1×1 step that move `unit` most, over the whole photo."""
        sizes = run.input_of(self.conv.name).abs().mean((1, 2))
        return strongest(self.weights(run)[unit].flatten() * sizes, count)


Block = tuple[Step, Step, Step]


def blocks(card: Card) -> list[Block]:
    """Each convolution that two 1×1 convolutions follow, all with ReLUs."""
    found = []
    for start in range(len(card.layers) - 5):
        layers = card.layers[start : start + 6]
        steps = [
            Step(conv, relu.name)
            for conv, relu in zip(layers[::2], layers[1::2], strict=True)
            if isinstance(conv, Conv) and conv.groups == 1 and isinstance(relu, ReLU)
        ]
        if [
            (step.conv.kernel, step.conv.stride, step.conv.padding) == (1, 1, 0) for step in steps
        ] == [False, True, True]:
            found.append((steps[0], steps[1], steps[2]))
    return found


def strongest(values: Tensor, count: int) -> list[int]:
    order: list[int] = values.abs().argsort(descending=True, stable=True)[:count].tolist()
    return order
