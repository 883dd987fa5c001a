"""The results files, which `nin-viz evidence` writes and the Evidence page reads."""

import hashlib
from functools import cache
from itertools import pairwise
from pathlib import Path

from nin_viz.analysis.intervals import Estimate, Share
from nin_viz.locations import bundled
from nin_viz.models.folders import WEIGHTS
from nin_viz.records import Record

NETWORKS = ("nin-imagenet", "alexnet-imagenet")
SMALL_NETWORKS = "small-networks"


class SettingPoint(Record):
    parameter: str
    value: float
    keep_strength: bool
    top1: Share
    gained: int  # photos that are right here, and wrong as trained
    lost: int


class ContrastPoint(Record):
    contrast: float
    top1: Share
    # How far the maps are from those at full contrast, as a share of their length.
    moved_in: Estimate
    moved_out: Estimate


class ShiftPoint(Record):
    pixels: int
    changed: Share


class NetworkResults(Record):
    title: str
    weights_sha256: str
    layer: str  # the LRN whose maps were measured
    trained: dict[str, float]
    as_trained: Share
    settings: tuple[SettingPoint, ...]
    contrasts: tuple[ContrastPoint, ...]
    shifts: tuple[ShiftPoint, ...]


class SmallRun(Record):
    seed: int
    training_error: float
    test_error: float
    # At each tenth of the run.
    losses: tuple[float, ...]
    held_out_errors: tuple[float, ...]

    @property
    def gap(self) -> float:
        return self.test_error - self.training_error

    @property
    def setbacks(self) -> float:
        """The rises in held-out error, added up. A steady run has none."""
        return sum(max(0.0, after - before) for before, after in pairwise(self.held_out_errors))


class SmallVariant(Record):
    recipe_sha256: str
    parameters: int
    runs: tuple[SmallRun, ...]


class Size(Record):
    width: int
    images: int
    epochs: int


class SmallResults(Record):
    size: Size
    test_images: int
    variants: dict[str, SmallVariant]

    def of(self, variant: str, figure: str) -> list[float]:
        """One of a SmallRun's figures, for each seed."""
        return [getattr(run, figure) for run in self.variants[variant].runs]


def weights_digest(folder: Path) -> str:
    return hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()


def write(results: Record, path: Path) -> None:
    path.write_text(results.model_dump_json(indent=1) + "\n", encoding="utf-8")


@cache
def of_network(name: str) -> NetworkResults:
    return NetworkResults.model_validate_json(_bundled(name))


@cache
def of_small_networks() -> SmallResults:
    return SmallResults.model_validate_json(_bundled(SMALL_NETWORKS))


def _bundled(name: str) -> bytes:
    return (bundled("assets") / "evidence" / f"{name}.json").read_bytes()
