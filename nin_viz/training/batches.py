"""Random crops of cached photos, with the teacher's maps of the same part."""

import zlib
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nin_viz.analysis.intervals import Share
from nin_viz.training.cache import Cache
from nin_viz.training.classes import UNLABELLED, Classes

PIXEL_MEAN = (123.7, 116.3, 103.5)
_MEASURING_BATCH = 32


@dataclass(frozen=True)
class Batch:
    inputs: Tensor
    labels: Tensor  # each photo's class, or its share of each class
    fine: Tensor
    coarse: Tensor
    flipped: Tensor
    to_photo: Tensor | None  # as `crop_matrices` gives, unless the maps are of the crops themselves

    def to(self, device: torch.device) -> Batch:
        present = {name: part for name, part in vars(self).items() if part is not None}
        return replace(self, **{name: part.to(device) for name, part in present.items()})

    def under_cells(self, maps: Tensor, side: int) -> Tensor:
        """The teacher's `maps` at the centres of side × side cells, as (N, side, side, C)."""
        if self.to_photo is None:
            sampled = functional.interpolate(maps.float(), (side, side), mode="bilinear")
        else:
            grid = functional.affine_grid(self.to_photo, [len(maps), 1, side, side], False)
            sampled = functional.grid_sample(maps, grid, padding_mode="border", align_corners=False)
        return sampled.permute(0, 2, 3, 1)


class Photos:
    """The photos of several caches. Those held out are chosen by their names."""

    def __init__(
        self,
        caches: Sequence[Cache],
        classes: Classes,
        dropped: Container[tuple[int, int]] = (),
        held_out_one_in: int = 50,
    ) -> None:
        self._caches = caches
        self.classes = classes
        self.training: list[tuple[int, int]] = []
        self.held_out: list[tuple[int, int]] = []
        for source, cache in enumerate(caches):
            for row, name in enumerate(cache.names):
                if (source, row) not in dropped:
                    held = zlib.crc32(name.encode()) % held_out_one_in == 0
                    (self.held_out if held else self.training).append((source, row))

    @property
    def side(self) -> int:
        return int(self._caches[0].photos.shape[1])

    def order(self, seen: int, count: int) -> np.ndarray:
        """Where in `training` the photos that follow `seen` are."""
        epoch, start = divmod(seen, len(self.training))
        order = np.random.default_rng(epoch).permutation(len(self.training))
        return order.take(range(start, start + count), mode="wrap")

    def shuffled(self, seen: int, count: int) -> list[tuple[int, int]]:
        return [self.training[i] for i in self.order(seen, count)]

    def pixels(self, chosen: Sequence[tuple[int, int]]) -> Tensor:
        return torch.from_numpy(np.stack([self._caches[one].photos[row] for one, row in chosen]))

    def labels(self, chosen: Sequence[tuple[int, int]]) -> Tensor:
        names = (self._caches[source].names[row] for source, row in chosen)
        return torch.tensor([self.classes.of_path(name) for name in names])

    def next_batch(self, seen: int, count: int, side: int, smallest_crop: float) -> Batch:
        """The batch that follows `seen` photos. It depends on nothing else, so a run can resume."""
        crops = random_crops(seen, count, self.side, smallest_crop)
        return self._crop(self.shuffled(seen, count), side, *crops)

    def whole(self, chosen: Sequence[tuple[int, int]], side: int) -> Batch:
        corners = np.zeros((len(chosen), 2), int)
        return self._crop(chosen, side, corners, corners + self.side, np.zeros(len(chosen), bool))

    def whole_inputs(self, batches: int) -> Iterator[Tensor]:
        """Up to `batches` of whole training photos, at the size that the app uses."""
        for seen in range(0, len(self.training), _MEASURING_BATCH)[:batches]:
            yield self.whole(self.shuffled(seen, _MEASURING_BATCH), self.side).inputs

    @torch.no_grad()
    def top1(
        self, logits_of: Callable[[Tensor], Tensor], chosen: Sequence[tuple[int, int]], side: int
    ) -> Share:
        """Among those of the whole photos that have a label."""
        right = []
        for start in range(0, len(chosen), _MEASURING_BATCH):
            batch = self.whole(chosen[start : start + _MEASURING_BATCH], side)
            matches = logits_of(batch.inputs).argmax(1).cpu() == batch.labels
            right += matches[batch.labels != UNLABELLED].tolist()
        return Share.of(right)

    def _crop(
        self,
        chosen: Sequence[tuple[int, int]],
        side: int,
        corners: np.ndarray,
        sizes: np.ndarray,
        flipped: np.ndarray,
    ) -> Batch:
        rows = [(self._caches[source], row) for source, row in chosen]
        crops = []
        for (cache, row), (x, y), (w, h), flip in zip(rows, corners, sizes, flipped, strict=True):
            part = torch.from_numpy(cache.photos[row, None, y : y + h, x : x + w])
            crop = functional.interpolate(
                part.permute(0, 3, 1, 2), (side, side), mode="bicubic", antialias=True
            )
            crops.append(crop.flip(3) if flip else crop)
        pixels = torch.cat(crops).contiguous(memory_format=torch.channels_last)
        return Batch(
            inputs=pixels - torch.tensor(PIXEL_MEAN).view(3, 1, 1),
            labels=self.labels(chosen),
            fine=torch.from_numpy(np.stack([cache.fine[row] for cache, row in rows])).float(),
            coarse=torch.from_numpy(np.stack([cache.coarse[row] for cache, row in rows])).float(),
            flipped=torch.from_numpy(flipped),
            to_photo=crop_matrices(corners, sizes, flipped, self.side),
        )


def random_crops(
    seen: int, count: int, side: int, smallest: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Their corners and sizes in pixels, across and then down, and which are mirrored."""
    random = np.random.default_rng([seen, 1])
    stretch = np.exp(random.uniform(-0.17, 0.17, (count, 1)) * [1, -1])
    share = np.clip(random.uniform(smallest, 1, (count, 1)) * stretch, smallest**2, 1)
    sizes = np.rint(side * share).astype(int)
    return random.integers(0, side - sizes + 1), sizes, random.random(count) < 0.5


def crop_matrices(corners: np.ndarray, sizes: np.ndarray, flipped: np.ndarray, side: int) -> Tensor:
    """(N, 2, 3): from each crop's coordinates to its photo's, both -1 to 1."""
    matrices = np.zeros((len(sizes), 2, 3), np.float32)
    matrices[:, 0, 0] = np.where(flipped, -1, 1) * sizes[:, 0] / side
    matrices[:, 1, 1] = sizes[:, 1] / side
    matrices[:, :, 2] = (2 * corners + sizes) / side - 1
    return torch.from_numpy(matrices)
