"""A trained student to a model folder: plain weights and a card."""

from itertools import pairwise
from pathlib import Path

import torch

from nin_viz.images.inputs import Preprocessing
from nin_viz.models import folders
from nin_viz.models.card import Card, Training
from nin_viz.models.layers import Layer, Normalize
from nin_viz.training.batches import PIXEL_MEAN, Photos
from nin_viz.training.moments import Moments
from nin_viz.training.recipes import Recipe
from nin_viz.training.student import Student

_CLASS_MAP_STEP = 32
_CALIBRATION_BATCHES = 24


def export(
    student: Student,
    recipe: Recipe,
    photos: Photos,
    training: Training,
    folder: Path,
) -> None:
    statistics = _calibrate(student.cpu(), photos)
    card = Card(
        title=recipe.title,
        origin=recipe.origin,
        licence=recipe.licence,
        training=training,
        preprocessing=Preprocessing(
            size=recipe.side, fit=recipe.fit, multiple=_CLASS_MAP_STEP, mean=PIXEL_MEAN
        ),
        layers=tuple(_with_statistics(layer, statistics) for layer in student.layers),
        labels=photos.classes.labels,
    )
    folders.write_model(folder, card, student.folded())


@torch.no_grad()
def _calibrate(student: Student, photos: Photos) -> dict[str, Moments]:
    """Measure batch normalization's statistics on whole photos, which is what the app shows.

    Returns the moments of what enters each normalization layer.
    """
    feeding = {b.name: a.name for a, b in pairwise(student.layers) if isinstance(b, Normalize)}
    moments = {name: Moments() for name in feeding}
    for index, inputs in enumerate(photos.whole_inputs(_CALIBRATION_BATCHES)):
        for part in student.normalized_layers().values():
            part.momentum = 1 / (index + 1)
        outputs = student.train()(inputs)[2]
        for name, source in feeding.items():
            moments[name].add(outputs[source])
    return moments


def _with_statistics(layer: Layer, statistics: dict[str, Moments]) -> Layer:
    if layer.name not in statistics:
        return layer
    measured = {"mean": statistics[layer.name].mean, "variance": statistics[layer.name].variance}
    return layer.model_copy(
        update={key: tuple(round(v, 2) for v in row.tolist()) for key, row in measured.items()}
    )
