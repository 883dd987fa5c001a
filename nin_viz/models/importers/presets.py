"""The usual answers to what a weights file does not say."""

from typing import Any

# Means are in RGB order, of values from 0 to 255, whatever order the network takes.
PRESETS: dict[str, dict[str, Any]] = {
    "caffe-imagenet": {"order": "bgr", "mean": (122.679, 116.669, 104.007), "deviation": (1, 1, 1)},
    "torchvision": {
        "order": "rgb",
        "mean": (123.675, 116.28, 103.53),
        "deviation": (58.395, 57.12, 57.375),
    },
    "rgb-255": {"order": "rgb", "mean": (0, 0, 0), "deviation": (1, 1, 1)},
    "rgb-1": {"order": "rgb", "mean": (0, 0, 0), "deviation": (255, 255, 255)},
    "nin-cifar10": {"order": "rgb", "mean": (0, 0, 0), "deviation": (1, 1, 1), "length": 55},
}
WHITENED_PRESET = "nin-cifar10"

LABEL_PRESETS = ("imagenet", "cifar10", "numbers")
CIFAR10 = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
