"""ZCA whitening fitted on a folder of photos, which the authors' CIFAR-10 NIN was trained on."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.images.inputs import MEAN_IMAGE, WHITENING, Preprocessing
from nin_viz.images.photo_files import photo_names, readable_photos

_EIGENVALUE_FLOOR = 0.1
_LARGEST_SIZE = 48  # the matrix has (3 · size²)² entries
_BATCH = 2000


def fit_whitening(folder: Path, plain: Preprocessing) -> dict[str, Tensor]:
    if plain.size > _LARGEST_SIZE:
        raise InputError(
            f"Whitening needs an input of at most {_LARGEST_SIZE} px, not {plain.size}."
        )
    photos = readable_photos(folder, photo_names(folder), "Reading photos to whiten from")
    pixels = np.stack([plain.fitted(photo).pixels for _, photo in photos])
    length = pixels[0].size
    total, products = torch.zeros(length).double(), torch.zeros(length, length).double()
    for start in range(0, len(pixels), _BATCH):
        rows = plain.batch(pixels[start : start + _BATCH]).flatten(1)
        total += rows.sum(0)
        products += rows.T @ rows
    mean = total / len(pixels)
    values, vectors = torch.linalg.eigh(products / len(pixels) - mean.outer(mean))
    whitening = vectors * (values.clamp_min(0) + _EIGENVALUE_FLOOR).rsqrt() @ vectors.T
    return {MEAN_IMAGE: mean.float().view(3, plain.size, plain.size), WHITENING: whitening.float()}
