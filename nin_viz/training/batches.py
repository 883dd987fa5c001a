"""Random crops of cached photos, with the teacher's maps of the same part."""

import zlib
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, fields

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
    labels: Tensor
    fine: Tensor
    coarse: Tensor
    flipped: Tensor
    to_photo: Tensor  # (N, 2, 3): from a crop's coordinates to its photo's, both -1 to 1

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(getattr(self, field.name).to(device) for field in fields(self)))

    def under_cells(self, maps: Tensor, side: int) -> Tensor:
        """The teacher's `maps` at the centres of side × side cells, as (N, side, side, C)."""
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

    def shuffled(self, seen: int, count: int) -> list[tuple[int, int]]:
        epoch, start = divmod(seen, len(self.training))
        order = np.random.default_rng(epoch).permutation(len(self.training))
        return [self.training[i] for i in order.take(range(start, start + count), mode="wrap")]

    def next_batch(self, seen: int, count: int, side: int, smallest_crop: float) -> Batch:
        """The batch that follows `seen` photos. It depends on nothing else, so a run can resume."""
        chosen = self.shuffled(seen, count)
        random = np.random.default_rng([seen, 1])
        stretch = np.exp(random.uniform(-0.17, 0.17, (count, 1)) * [1, -1])
        share = np.clip(random.uniform(smallest_crop, 1, (count, 1)) * stretch, smallest_crop**2, 1)
        sizes = np.rint(self.side * share).astype(int)
        corners = random.integers(0, self.side - sizes + 1)
        return self._crop(chosen, side, corners, sizes, random.random(count) < 0.5)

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
        to_photo = np.zeros((len(rows), 2, 3), np.float32)
        to_photo[:, 0, 0] = np.where(flipped, -1, 1) * sizes[:, 0] / self.side
        to_photo[:, 1, 1] = sizes[:, 1] / self.side
        to_photo[:, :, 2] = (2 * corners + sizes) / self.side - 1
        pixels = torch.cat(crops).contiguous(memory_format=torch.channels_last)
        return Batch(
            inputs=pixels - torch.tensor(PIXEL_MEAN).view(3, 1, 1),
            labels=torch.tensor([self.classes.of_path(cache.names[row]) for cache, row in rows]),
            fine=torch.from_numpy(np.stack([cache.fine[row] for cache, row in rows])).float(),
            coarse=torch.from_numpy(np.stack([cache.coarse[row] for cache, row in rows])).float(),
            flipped=torch.from_numpy(flipped),
            to_photo=torch.from_numpy(to_photo),
        )
