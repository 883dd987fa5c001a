"""A teacher, recipes and photos that are small enough to train in a test."""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from nin_viz.images.inputs import Preprocessing
from nin_viz.images.photo_files import photo_names
from nin_viz.models.card import Card
from nin_viz.models.folders import write_model
from nin_viz.models.layers import Conv, Dense, GlobalAverage, MaxPool, Normalize, ReLU
from nin_viz.norms.lrn import LRN
from nin_viz.training.cache import Cache, cached
from nin_viz.training.classes import of_imagenet
from nin_viz.training.recipes import Phase, Recipe
from nin_viz.training.student import Student
from nin_viz.training.teacher import COARSE_SHAPE, FINE_SHAPE

CLASSES = 1000
IMAGENET = of_imagenet()


class Teacher:
    """Its maps are fixed random mixtures of each cell's mean colour."""

    def __init__(self) -> None:
        random = torch.Generator().manual_seed(1)
        self._mix = torch.randn(COARSE_SHAPE[0], 3, 1, 1, generator=random)
        weight = torch.randn(CLASSES, COARSE_SHAPE[0], generator=random) / 20
        self.classifier = weight, torch.randn(CLASSES, generator=random)

    def maps(self, photos: Tensor) -> tuple[Tensor, ...]:
        return self.maps_of_pixels(photos.permute(0, 3, 1, 2))

    def maps_of_pixels(self, pixels: Tensor) -> tuple[Tensor, ...]:
        colours = pixels / 128 - 1
        return tuple(
            functional.conv2d(functional.adaptive_avg_pool2d(colours, side), self._mix[:channels])
            for channels, side, _ in (FINE_SHAPE, COARSE_SHAPE)
        )


_BODY = (
    Conv(name="conv1", inputs=3, outputs=8, kernel=11, stride=16, padding=2),
    ReLU(name="relu1"),
    Normalize(name="norm1", trained=LRN()),
    MaxPool(name="pool1", kernel=3, stride=2),
    Conv(name="conv2", inputs=8, outputs=6, kernel=3, padding=1, groups=2),
    ReLU(name="relu2"),
)
_PHASES = (Phase(until=1.0, side=96, smallest_crop=0.5, batch=4),)

NIN = Recipe(
    title="Tiny NIN",
    origin="It is tiny.",
    layers=lambda classes: (
        *_BODY,
        Conv(name="conv3", inputs=6, outputs=classes, kernel=1),
        ReLU(name="relu3"),
        GlobalAverage(name="average"),
    ),
    fit="whole",
    fine_hint="relu1",
    phases=_PHASES,
)
ALEXNET = Recipe(
    title="Tiny AlexNet",
    origin="It is tiny.",
    layers=lambda classes: (
        *_BODY,
        Dense(name="fc3", inputs=6 * 36, outputs=10),
        ReLU(name="relu3"),
        Dense(name="fc4", inputs=10, outputs=classes),
    ),
    fit="centre",
    fine_hint="relu1",
    coarse_hint="relu2",
    phases=_PHASES,
)


def new_student(recipe: Recipe) -> Student:
    return Student(recipe, CLASSES, Teacher().classifier)


def write_photos(folder: Path, count: int, seed: int = 0) -> Path:
    """Smooth random pictures, named 0.png and up."""
    folder.mkdir(parents=True, exist_ok=True)
    for index, patches in enumerate(np.random.default_rng(seed).integers(0, 256, (count, 4, 4, 3))):
        Image.fromarray(patches.astype(np.uint8)).resize((64, 48)).save(folder / f"{index}.png")
    return folder


def cache_of(source: Path) -> Cache:
    return cached(source, photo_names(source), source.with_suffix(".cache"), Teacher())


def write_colour_model(folder: Path) -> Path:
    """Its logits are R, G, B after LRN, then four constants between dark and bright."""
    card = Card(
        title="Colours",
        origin="Written for a test.",
        licence="MIT",
        preprocessing=Preprocessing(size=8, fit="centre", mean=(0, 0, 0)),
        layers=(
            Normalize(name="norm1", trained=LRN(alpha=0, beta=1, k=1)),
            Conv(name="conv1", inputs=3, outputs=7, kernel=1),
            GlobalAverage(name="average"),
        ),
        labels=("red", "green", "sky blue", "d", "e", "f", "g"),
    )
    bias = torch.tensor([0.0, 0, 0, 40, 30, 20, 10])
    write_model(
        folder, card, {"conv1.weight": torch.eye(7, 3).view(7, 3, 1, 1), "conv1.bias": bias}
    )
    return folder


def write_colour_photos(folder: Path) -> Path:
    """The colour model ranks their classes 1st, 1st, 2nd and 7th."""
    for name, colour in {
        "red/a.png": (200, 0, 0),
        "Sky_Blue/b.png": (0, 0, 200),
        "green/c.png": (200, 100, 0),
        "green/d.png": (200, 0, 100),
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (8, 8), colour).save(folder / name)
    return folder
