"""A folder of photos, decoded once and stored beside the teacher's maps of them, if any."""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from numpy.lib.format import open_memmap
from PIL import Image

from nin_viz.errors import InputError
from nin_viz.images.photo_files import readable_photos
from nin_viz.training import teacher

_NAMES = "names.json"
_SKIPPED = "skipped.json"
_BATCH = 8


class Cache:
    def __init__(self, folder: Path) -> None:
        try:
            self.names: list[str] = json.loads((folder / _NAMES).read_text())
            skipped = folder / _SKIPPED
            self.skipped: list[str] = json.loads(skipped.read_text()) if skipped.exists() else []
            # Each skipped photo leaves an empty row at the end.
            self.photos, self.fine, self.coarse = (
                np.load(folder / f"{part}.npy", mmap_mode="c")[: len(self.names)]
                for part in ("photos", "fine", "coarse")
            )
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"The cache {folder} is damaged. Delete it to rebuild it.") from error


def cached(
    source: Path, names: Sequence[str], folder: Path, guide: teacher.Teacher | None, side: int = 224
) -> Cache:
    """The cache in `folder` of these photos of `source`. It is built if it is not complete."""
    if not (folder / _NAMES).exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "building.lock"):  # two recipes may start together
            if not (folder / _NAMES).exists():
                _build(source, names, folder, guide, side)
    cache = Cache(folder)
    if {*cache.names, *cache.skipped} != set(names):
        raise InputError(
            f"The cache {folder} holds other photos than {source} does. Delete it to rebuild it."
        )
    return cache


def _build(
    source: Path, names: Sequence[str], folder: Path, guide: teacher.Teacher | None, side: int
) -> None:
    count = len(names)
    shapes = (teacher.FINE_SHAPE, teacher.COARSE_SHAPE) if guide else ((1,), (1,))
    photos = open_memmap(folder / "photos.npy", "w+", np.uint8, (count, side, side, 3))
    fine = open_memmap(folder / "fine.npy", "w+", np.float16, (count, *shapes[0]))
    coarse = open_memmap(folder / "coarse.npy", "w+", np.float16, (count, *shapes[1]))
    squares = (
        (name, Image.fromarray(photo.pixels).resize((side, side)))
        for name, photo in readable_photos(source, names, f"Caching {folder.name}")
    )
    kept: list[str] = []
    while chunk := dict(islice(squares, _BATCH)):
        rows = slice(len(kept), len(kept) + len(chunk))
        photos[rows] = batch = np.stack([np.asarray(square) for square in chunk.values()])
        if guide:
            maps = guide.maps(torch.from_numpy(batch))
            fine[rows], coarse[rows] = (each.half().numpy() for each in maps)
        kept += chunk
    for array in (photos, fine, coarse):
        array.flush()
    (folder / _SKIPPED).write_text(json.dumps(sorted(set(names) - set(kept))))
    # Written last, so that its presence marks a complete cache.
    (folder / _NAMES).write_text(json.dumps(kept))
