"""The layouts of the networks that we train."""

from nin_viz.models.layers import (
    AveragePool,
    Conv,
    Dense,
    GlobalAverage,
    Layer,
    MaxPool,
    Normalize,
    ReLU,
)
from nin_viz.norms.lrn import LRN

ALEXNET_HEAD_SIDE = 6


def nin(classes: int) -> tuple[Layer, ...]:
    """The authors' ImageNet NIN, with LRN after the first two blocks.

    `conv1` and `pool3` are padded, so that the class maps' cells tile the whole photo.
    """
    return (
        *_conv("1", 3, 96, kernel=11, stride=4, padding=2),
        *_perceptron("1", 96, 96),
        Normalize(name="norm1", trained=LRN()),
        _pool("pool1"),
        *_conv("2", 96, 256, kernel=5, padding=2),
        *_perceptron("2", 256, 256),
        Normalize(name="norm2", trained=LRN()),
        _pool("pool2"),
        *_conv("3", 256, 384, kernel=3, padding=1),
        *_perceptron("3", 384, 384),
        _pool("pool3", padding=1),
        *_conv("4", 384, 1024, kernel=3, padding=1),
        *_perceptron("4", 1024, classes),
        GlobalAverage(name="average"),
    )


def cifar_nin(classes: int, width: int = 192) -> tuple[Layer, ...]:
    """The paper's three mlpconv blocks, for 32 px. It has no LRN."""
    return (
        *_conv("1", 3, width, kernel=5, padding=2),
        *_conv("1a", width, width * 5 // 6, kernel=1),
        *_conv("1b", width * 5 // 6, width // 2, kernel=1),
        MaxPool(name="pool1", kernel=3, stride=2, round_up=True),
        *_conv("2", width // 2, width, kernel=5, padding=2),
        *_perceptron("2", width, width),
        AveragePool(name="pool2", kernel=3, stride=2, round_up=True),
        *_conv("3", width, width, kernel=3, padding=1),
        *_perceptron("3", width, classes),
        GlobalAverage(name="average"),
    )


def alexnet(classes: int) -> tuple[Layer, ...]:
    """The paper's five convolutions, with 768 units in each dense layer where it has 4,096."""
    return (
        *_conv("1", 3, 96, kernel=11, stride=4, padding=2),
        Normalize(name="norm1", trained=LRN()),
        _pool("pool1"),
        *_conv("2", 96, 256, kernel=5, padding=2, groups=2),
        Normalize(name="norm2", trained=LRN()),
        _pool("pool2"),
        *_conv("3", 256, 384, kernel=3, padding=1),
        *_conv("4", 384, 384, kernel=3, padding=1, groups=2),
        *_conv("5", 384, 256, kernel=3, padding=1, groups=2),
        _pool("pool5"),
        Dense(name="fc6", inputs=256 * ALEXNET_HEAD_SIDE**2, outputs=768),
        ReLU(name="relu6"),
        Dense(name="fc7", inputs=768, outputs=768),
        ReLU(name="relu7"),
        Dense(name="fc8", inputs=768, outputs=classes),
    )


def _conv(suffix: str, inputs: int, outputs: int, **window: int) -> tuple[Layer, ...]:
    fields = {"name": f"conv{suffix}", "inputs": inputs, "outputs": outputs, **window}
    return Conv.model_validate(fields), ReLU(name=f"relu{suffix}")


def _perceptron(block: str, width: int, outputs: int) -> tuple[Layer, ...]:
    hidden = _conv(f"{block}a", width, width, kernel=1)
    return *hidden, *_conv(f"{block}b", width, outputs, kernel=1)


def _pool(name: str, padding: int = 0) -> MaxPool:
    return MaxPool(name=name, kernel=3, stride=2, padding=padding)
