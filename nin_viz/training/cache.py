"""A folder of photos, decoded once and stored beside the teacher's maps of them."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.lib.format import open_memmap
from PIL import Image
from tqdm import tqdm

from nin_viz.training import teacher

SIDE = 224
_SUFFIXES = {".jpg", ".jpeg", ".png"}
# Several public sets mix in ImageNet's validation photos, which we evaluate on.
_VALIDATION_MARK = "ILSVRC2012_val"
_BATCH = 8


class Cache:
    def __init__(self, folder: Path) -> None:
        self.names: list[str] = json.loads((folder / "names.json").read_text())
        self.photos = np.load(folder / "photos.npy", mmap_mode="c")
        self.fine = np.load(folder / "fine.npy", mmap_mode="c")
        self.coarse = np.load(folder / "coarse.npy", mmap_mode="c")


def photo_paths(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES)


def read_photos(paths: Sequence[Path]) -> np.ndarray:
    return np.stack([Image.open(path).convert("RGB").resize((SIDE, SIDE)) for path in paths])


def cached(source: Path, folder: Path, guide: teacher.Teacher) -> Cache:
    """The cache of `source` in `folder`, which is built if it is not complete."""
    index = folder / "names.json"
    if not index.exists():
        paths = [path for path in photo_paths(source) if _VALIDATION_MARK not in path.name]
        folder.mkdir(parents=True, exist_ok=True)
        _fill(folder, paths, guide)
        # Written last, so that its presence marks a complete cache.
        index.write_text(json.dumps([path.relative_to(source).as_posix() for path in paths]))
    return Cache(folder)


def _fill(folder: Path, paths: Sequence[Path], guide: teacher.Teacher) -> None:
    count = len(paths)
    photos = open_memmap(folder / "photos.npy", "w+", np.uint8, (count, SIDE, SIDE, 3))
    fine = open_memmap(folder / "fine.npy", "w+", np.float16, (count, *teacher.FINE_SHAPE))
    coarse = open_memmap(folder / "coarse.npy", "w+", np.float16, (count, *teacher.COARSE_SHAPE))
    for start in tqdm(range(0, count, _BATCH), f"Caching {folder.name}", mininterval=5):
        rows = slice(start, start + _BATCH)
        photos[rows] = batch = read_photos(paths[rows])
        fine[rows], coarse[rows] = (m.half().numpy() for m in guide.maps(torch.from_numpy(batch)))
    for array in (photos, fine, coarse):
        array.flush()
