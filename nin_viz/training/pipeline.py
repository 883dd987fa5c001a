"""From folders of photos to a model folder: cache, train and export."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

from nin_viz.errors import InputError
from nin_viz.images.photo_files import photo_names
from nin_viz.models import imagenet
from nin_viz.models.card import Training
from nin_viz.models.catalogue import load_model
from nin_viz.norms.base import require_number
from nin_viz.training import datasets, teacher
from nin_viz.training.batches import Photos
from nin_viz.training.cache import cached
from nin_viz.training.export import export
from nin_viz.training.lookalikes import lookalikes
from nin_viz.training.loop import CHECKPOINT, Trainer
from nin_viz.training.recipes import RECIPES
from nin_viz.training.student import Student
from nin_viz.training.unfold import require_same_layers, unfold

# Several public sets mix in ImageNet's validation photos, which we evaluate on.
_VALIDATION_MARK = "ILSVRC2012_val"


@dataclass(frozen=True)
class Job:
    folders: tuple[Path, ...]
    recipe: str
    work: Path
    out: Path
    minutes: float | None = None
    cache: Path | None = None
    exclude: Path | None = None
    start_from: str | None = None
    export_only: bool = False

    def __post_init__(self) -> None:
        if self.recipe not in RECIPES:
            raise InputError(f"{self.recipe!r} is not one of the recipes: {', '.join(RECIPES)}.")
        if self.minutes is not None:
            require_number("--minutes", self.minutes, positive=True)
        if self.export_only and not self.checkpoint.exists():
            raise InputError(f"There is no checkpoint to export at {self.checkpoint}.")
        if not self.checkpoint.exists():
            self.required_minutes()
        names = [_name(folder) for folder in (*self.folders, self.exclude) if folder]
        if twice := {name for name in names if names.count(name) > 1}:
            raise InputError(f"Two folders are named {min(twice)}, and would share one cache.")

    @property
    def checkpoint(self) -> Path:
        return self.work / self.recipe / CHECKPOINT

    def cache_of(self, folder: Path) -> Path:
        return (self.cache or self.work / "cache") / _name(folder)

    def required_minutes(self) -> float:
        if self.minutes is None:
            raise InputError("Say how long to train, with --minutes.")
        return self.minutes


def train(job: Job, say: Callable[[str], None]) -> None:
    # Whatever can fail quickly comes before the caches, which take minutes.
    listed = {folder: _training_names(folder) for folder in job.folders}
    excluded = photo_names(job.exclude) if job.exclude else []
    resuming = job.checkpoint.exists()
    earlier = load_model(job.start_from) if job.start_from and not resuming else None
    guide = teacher.Teacher()
    recipe, labels = RECIPES[job.recipe], imagenet.labels()
    torch.manual_seed(0)
    student = Student(recipe.layers(len(labels)), guide.classifier)
    if earlier is not None:
        require_same_layers(student, earlier)
    job.out.mkdir(parents=True, exist_ok=True)

    caches = [cached(path, names, job.cache_of(path), guide) for path, names in listed.items()]
    dropped = set()
    if job.exclude:
        reserved = cached(job.exclude, excluded, job.cache_of(job.exclude), guide)
        dropped = lookalikes(caches, reserved)
    photos = Photos(caches, imagenet.wordnet_classes(), dropped)
    say(
        f"Photos: {len(photos.training):,} to train on, {len(photos.held_out):,} held out, "
        f"{len(dropped):,} dropped as lookalikes."
    )
    if not photos.training:
        raise InputError("No photos are left to train on.")

    trainer = Trainer(student, recipe, photos, job.checkpoint.parent)
    if resuming:
        unused = " It takes the place of --start-from." if job.start_from else ""
        say(f"{job.checkpoint} is at {int(100 * trainer.position.progress)}%.{unused}")
    if earlier is not None:
        unfold(student, earlier, photos)
        if before := earlier.card.training:
            # Counting on from here also gives other crops than the earlier run saw.
            trainer.position.photos_seen = before.images_seen
            trainer.credit(before.data)
    trainer.credit(datasets.credit(_name(path), len(photo_names(path))) for path in listed)
    if trainer.position.progress < 1 and not job.export_only:
        trainer.run(job.required_minutes())

    seen = trainer.position.photos_seen
    record = Training(recipe=job.recipe, data=trainer.data, teacher=teacher.NAME, images_seen=seen)
    export(student, recipe, photos, labels, record, job.out)
    say(f"Wrote {job.out}, after {seen:,} images.")


def _training_names(folder: Path) -> list[str]:
    names = [name for name in photo_names(folder) if _VALIDATION_MARK not in Path(name).name]
    if not names:
        raise InputError(f"{folder} holds only ImageNet's validation photos, which never train.")
    return names


def _name(folder: Path) -> str:
    # Not `resolve`: a link's own name is how a user renames a folder.
    return Path(os.path.abspath(folder)).name  # noqa: PTH100
