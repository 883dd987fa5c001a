"""Random crops of cached photos, with the teacher's maps of the same part."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nin_viz.models.imagenet import WORDNET_ID
from nin_viz.training.cache import SIDE, Cache

PIXEL_MEAN = (123.7, 116.3, 103.5)
UNLABELLED = -100  # what cross-entropy ignores
_HELD_OUT_ONE_IN = 50
_MEASURING_BATCH = 32


@dataclass(frozen=True)
class Batch:
    inputs: Tensor
    labels: Tensor
    fine: Tensor
    coarse: Tensor
    flipped: Tensor
    to_photo: Tensor  # (N, 2, 3): from a crop's coordinates to its photo's, both -1 to 1

    def under_cells(self, maps: Tensor, side: int) -> Tensor:
        """The teacher's `maps` at the centres of side × side cells, as (N, side, side, C)."""
        grid = functional.affine_grid(self.to_photo, [len(maps), 1, side, side], False)
        sampled = functional.grid_sample(maps, grid, padding_mode="border", align_corners=False)
        return sampled.permute(0, 2, 3, 1)


class Photos:
    """The photos of several caches. One in 50 is held out, chosen by its name."""

    def __init__(
        self, caches: Sequence[Cache], classes: Mapping[str, int], dropped: set[tuple[int, int]]
    ) -> None:
        self._caches = caches
        self._classes = classes
        self.training: list[tuple[int, int]] = []
        self.held_out: list[tuple[int, int]] = []
        for source, cache in enumerate(caches):
            for row, name in enumerate(cache.names):
                if (source, row) not in dropped:
                    held = zlib.crc32(name.encode()) % _HELD_OUT_ONE_IN == 0
                    (self.held_out if held else self.training).append((source, row))

    def shuffled(self, seen: int, count: int) -> list[tuple[int, int]]:
        epoch, start = divmod(seen, len(self.training))
        order = np.random.default_rng(epoch).permutation(len(self.training))
        return [self.training[i] for i in order.take(range(start, start + count), mode="wrap")]

    def next_batch(self, seen: int, count: int, side: int, smallest_crop: float) -> Batch:
        """The batch that follows `seen` photos. It depends on nothing else, so a run can resume."""
        chosen = self.shuffled(seen, count)
        random = np.random.default_rng([seen, 1])
        stretch = np.exp(random.uniform(-0.17, 0.17, (count, 1)) * [1, -1])
        share = np.minimum(random.uniform(smallest_crop, 1, (count, 1)) * stretch, 1)
        sizes = np.rint(SIDE * share).astype(int)
        corners = random.integers(0, SIDE - sizes + 1)
        return self._crop(chosen, side, corners, sizes, random.random(count) < 0.5)

    def whole(self, chosen: Sequence[tuple[int, int]], side: int) -> Batch:
        corners = np.zeros((len(chosen), 2), int)
        return self._crop(chosen, side, corners, corners + SIDE, np.zeros(len(chosen), bool))

    def whole_inputs(self, batches: int) -> Iterator[Tensor]:
        """Up to `batches` of whole training photos, at the size that the app uses."""
        for seen in range(0, len(self.training), _MEASURING_BATCH)[:batches]:
            yield self.whole(self.shuffled(seen, _MEASURING_BATCH), SIDE).inputs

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
        to_photo = np.zeros((len(rows), 2, 3), np.float32)
        to_photo[:, 0, 0] = np.where(flipped, -1, 1) * sizes[:, 0] / SIDE
        to_photo[:, 1, 1] = sizes[:, 1] / SIDE
        to_photo[:, :, 2] = (2 * corners + sizes) / SIDE - 1
        pixels = torch.cat(crops).contiguous(memory_format=torch.channels_last)
        return Batch(
            inputs=pixels - torch.tensor(PIXEL_MEAN).view(3, 1, 1),
            labels=torch.tensor([self._label(cache.names[row]) for cache, row in rows]),
            fine=torch.from_numpy(np.stack([cache.fine[row] for cache, row in rows])).float(),
            coarse=torch.from_numpy(np.stack([cache.coarse[row] for cache, row in rows])).float(),
            flipped=torch.from_numpy(flipped),
            to_photo=torch.from_numpy(to_photo),
        )

    def _label(self, name: str) -> int:
        wordnet_id = WORDNET_ID.search(name)
        return self._classes.get(wordnet_id[0], UNLABELLED) if wordnet_id else UNLABELLED
