"""Batches that are cropped, mixed and shown to the teacher on the device that trains."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nin_viz.training.batches import PIXEL_MEAN, Batch, Photos, crop_matrices, random_crops
from nin_viz.training.devices import compiled, half_precision
from nin_viz.training.recipes import LongRecipe
from nin_viz.training.teacher import Teacher

_PHOTOS_AT_ONCE = 1024


class LiveBatches:
    """The teacher sees the student's very input, so no two passes over a photo are alike."""

    def __init__(
        self, photos: Photos, recipe: LongRecipe, guide: Teacher | None, device: torch.device
    ) -> None:
        self._recipe = recipe
        self._photos = photos
        self._device = device
        self._teach = compiled(guide.maps_of_pixels, device) if guide else None
        self._labels = photos.labels(photos.training)

    @cached_property
    def _pixels(self) -> Tensor:
        training, side = self._photos.training, self._photos.side
        pixels = torch.empty(len(training), side, side, 3, dtype=torch.uint8, device=self._device)
        for start in range(0, len(training), _PHOTOS_AT_ONCE):
            rows = slice(start, start + _PHOTOS_AT_ONCE)
            pixels[rows] = self._photos.pixels(training[rows])
        return pixels

    @torch.no_grad()
    def next_batch(self, seen: int, progress: float) -> Batch:
        """The batch that follows `seen` photos. It depends on nothing else, so a run can resume."""
        phase = self._recipe.phase_at(progress)
        device, count, side = self._device, phase.batch, self._photos.side
        chosen = torch.from_numpy(self._photos.order(seen, count))
        crops = random_crops(seen, count, side, phase.smallest_crop)
        to_photo = crop_matrices(*crops, side).to(device)
        pixels = functional.grid_sample(
            self._pixels[chosen.to(device)].permute(0, 3, 1, 2).float(),
            functional.affine_grid(to_photo, [count, 3, phase.side, phase.side], False),
            mode="bicubic",
            padding_mode="border",
            align_corners=False,
        ).clamp_(0, 255)
        labels = self._labels[chosen, None].to(device)
        classes = torch.arange(len(self._photos.classes.labels), device=device)
        shares = (labels == classes).float()  # all zero for a photo without a label
        if progress < self._recipe.mixed_until:
            pixels, shares = mixed(pixels, shares, np.random.default_rng([seen, 2]))
        pixels = pixels.contiguous(memory_format=torch.channels_last)
        with half_precision(device):
            fine, coarse = self._teach(pixels) if self._teach else (shares, shares)
        return Batch(
            inputs=pixels - pixels.new_tensor(PIXEL_MEAN).view(3, 1, 1),
            labels=shares,
            fine=fine,
            coarse=coarse,
            flipped=torch.zeros(count, dtype=torch.bool, device=device),
            to_photo=None,
        )


def mixed(pixels: Tensor, shares: Tensor, random: np.random.Generator) -> tuple[Tensor, Tensor]:
    """A third of the photos are blended with a neighbour, and a third take a square from it.

    `shares` has each photo's share of each class, which follows its pixels.
    """
    count, side = len(pixels), pixels.shape[-1]
    kind = random.integers(0, 3, (count, 1, 1))
    amount = random.uniform(0, 0.5, (count, 1, 1))
    extent = np.where(kind == 2, np.sqrt(amount), 1)
    start = random.uniform(0, 1 - extent, (count, 2, 1))
    centres = (np.arange(side) + 0.5) / side
    inside = (centres >= start) & (centres < start + extent)
    opacity = np.choose(kind, [0, amount, 1])
    rows, columns = (pixels.new_tensor(each) for each in (inside[:, :1] * opacity, inside[:, 1:]))
    taken = rows[:, :, :, None] * columns[:, :, None, :]
    return pixels.lerp(pixels.roll(1, 0), taken), shares.lerp(shares.roll(1, 0), taken.mean((2, 3)))
