"""What the user says about a network, turned into its preprocessing and labels."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError
from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.images.inputs import MEAN_IMAGE, Preprocessing
from nin_viz.models import imagenet
from nin_viz.models.importers.labels import read_labels
from nin_viz.models.importers.presets import CIFAR10, LABEL_PRESETS, PRESETS, WHITENED_PRESET
from nin_viz.models.importers.whitening import fit_whitening
from nin_viz.records import first_problem


@dataclass(frozen=True)
class Answers:
    """The input is (pixel − mean) × scale. Single answers override the preset's."""

    preset: str | None = None
    size: int | None = None
    order: Literal["rgb", "bgr"] | None = None
    mean: tuple[float, float, float] | None = None  # of red, green and blue, from 0 to 255
    mean_file: str | Path | None = None
    scale: float | None = None
    whiten_from: str | Path | None = None  # the training photos
    labels: str | Path | None = None

    def __post_init__(self) -> None:
        if self.preset is not None and self.preset not in PRESETS:
            raise InputError(f"The presets are {', '.join(PRESETS)}, not {self.preset!r}.")
        if self.mean_file and (self.mean or self.whiten_from):
            raise InputError("Give a mean file, or a mean or photos to whiten from, not both.")
        if self.scale is not None and not self.scale > 0:
            raise InputError(f"scale must be above 0, not {self.scale}.")

    def missing(self, file_size: int | None) -> list[str]:
        known = self._fields(file_size)
        names = {"size": "size", "order": "order", "mean": "mean", "deviation": "scale"}
        missing = [name for field, name in names.items() if field not in known]
        if self.preset == WHITENED_PRESET and not self.whiten_from:
            missing.append("whiten_from")
        return missing if self.labels else [*missing, "labels"]

    def preprocessing(self, file_size: int | None) -> tuple[Preprocessing, dict[str, Tensor]]:
        """With the tensors that it needs. It crops, until the chain is known to allow more."""
        try:
            plain = Preprocessing(fit="centre", **self._fields(file_size))
        except ValidationError as error:
            raise InputError(first_problem(error)) from error
        tensors = {}
        if self.whiten_from:
            tensors = fit_whitening(Path(self.whiten_from), plain)
        elif self.mean_file:
            tensors = {MEAN_IMAGE: _mean_image(Path(self.mean_file), plain)}
        return plain.model_copy(update={"tensors": tuple(tensors)}), tensors

    def class_names(self, count: int) -> tuple[str, ...]:
        if self.labels in (None, "numbers"):
            return tuple(f"class {index}" for index in range(count))
        if self.labels not in LABEL_PRESETS:
            return read_labels(Path(str(self.labels)), count)
        names = CIFAR10 if self.labels == "cifar10" else imagenet.labels()
        if len(names) != count:
            raise InputError(
                f"{self.labels} has {len(names):,} classes; the network has {count:,}."
            )
        return names

    def _fields(self, file_size: int | None) -> dict[str, Any]:
        own = {
            "size": file_size if self.size is None else self.size,
            "order": self.order,
            "mean": (0, 0, 0) if self.mean_file else self.mean,
            "deviation": (1 / self.scale,) * 3 if self.scale else None,
        }
        given = {name: value for name, value in own.items() if value is not None}
        return PRESETS.get(self.preset or "", {}) | given


def _mean_image(path: Path, plain: Preprocessing) -> Tensor:
    """Its centre, as Caffe crops it at test time."""
    from nin_viz.models.importers.caffe import read_mean

    mean = read_mean(path)
    top, left = ((side - plain.size) // 2 for side in mean.shape[1:])
    if min(top, left) < 0:
        raise InputError(f"{path.name} is smaller than the {plain.size}×{plain.size} input.")
    return mean[:, top : top + plain.size, left : left + plain.size] / plain.in_order(
        plain.deviation
    )
