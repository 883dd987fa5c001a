"""From folders of photos to a model folder: cache, train and export."""

import os
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from nin_viz.analysis.variants import Variant
from nin_viz.errors import InputError
from nin_viz.images.photo_files import photo_names, printable
from nin_viz.models.card import Training
from nin_viz.models.catalogue import load_model
from nin_viz.norms.base import require_number
from nin_viz.training import classes, datasets, evaluation, results, teacher
from nin_viz.training.batches import Photos
from nin_viz.training.cache import Cache, cached
from nin_viz.training.devices import explaining_a_full_gpu
from nin_viz.training.export import export
from nin_viz.training.lookalikes import lookalikes
from nin_viz.training.loop import CHECKPOINT, Trainer
from nin_viz.training.recipes import RECIPES
from nin_viz.training.student import Student
from nin_viz.training.unfold import require_same_layers, unfold

# Several public sets mix in ImageNet's validation photos, which we evaluate on.
_VALIDATION_MARK = "ILSVRC2012_val"
_CLASSES_NAMED = 12


@dataclass(frozen=True)
class Job:
    folders: tuple[Path, ...]
    recipe: str
    work: Path
    out: Path
    minutes: float | None = None
    epochs: float | None = None
    title: str | None = None
    cache: Path | None = None
    exclude: Path | None = None
    start_from: str | None = None
    export_only: bool = False

    def __post_init__(self) -> None:
        if self.recipe not in RECIPES:
            raise InputError(f"{self.recipe!r} is not one of the recipes: {', '.join(RECIPES)}.")
        for option, length in (("--minutes", self.minutes), ("--epochs", self.epochs)):
            if length is not None:
                require_number(option, length, positive=True)
        if self.minutes and self.epochs:
            raise InputError("Give --minutes or --epochs, not both.")
        if self.exclude and not RECIPES[self.recipe].has_teacher:
            raise InputError(f"--exclude compares a teacher's maps, and {self.recipe} has none.")
        if self.export_only and not self.checkpoint.exists():
            raise InputError(f"There is no checkpoint to export at {self.checkpoint}.")
        if not self.checkpoint.exists():
            self.require_length()
        names = [_name(folder) for folder in (*self.folders, self.exclude) if folder]
        if twice := {name for name in names if names.count(name) > 1}:
            raise InputError(f"Two folders are named {min(twice)}, and would share one cache.")

    @property
    def checkpoint(self) -> Path:
        return self.work / self.recipe / CHECKPOINT

    def cache_of(self, folder: Path) -> Path:
        recipe = RECIPES[self.recipe]
        kind = "" if recipe.has_teacher else f".{recipe.side}px"
        return (self.cache or self.work / "cache") / f"{_name(folder)}{kind}"

    def require_length(self) -> None:
        if not (self.minutes or self.epochs):
            raise InputError("Say how long to train, with --minutes or --epochs.")


@explaining_a_full_gpu()
def train(job: Job, say: Callable[[str], None]) -> None:
    # Whatever can fail quickly comes before the caches, which take minutes.
    recipe = RECIPES[job.recipe]
    recipe = replace(recipe, title=job.title or recipe.title)
    listed = {folder: _training_names(folder) for folder in job.folders}
    excluded = photo_names(job.exclude) if job.exclude else []
    resuming = job.checkpoint.exists()
    start = job.start_from or recipe.base
    earlier = load_model(start) if start and not resuming else None
    guide = teacher.Teacher() if recipe.has_teacher else None
    taught = classes.of_imagenet() if guide else classes.of_sub_folders(listed)
    torch.manual_seed(0)
    classifier = guide.classifier if guide else None
    student = Student(recipe, len(taught.labels), classifier)
    if earlier is not None:
        require_same_layers(student, earlier)
    job.out.mkdir(parents=True, exist_ok=True)

    caches = [
        cached(path, names, job.cache_of(path), guide, recipe.side)
        for path, names in listed.items()
    ]
    dropped = set()
    if job.exclude:
        reserved = cached(job.exclude, excluded, job.cache_of(job.exclude), guide)
        dropped = lookalikes(caches, reserved)
    photos = Photos(caches, taught, dropped, recipe.held_out_one_in)
    say(
        f"Photos: {len(photos.training):,} to train on, {len(photos.held_out):,} held out, "
        f"{len(dropped):,} dropped as lookalikes."
    )
    if not guide:
        say(_class_counts(taught, caches))
    if not photos.training:
        raise InputError("No photos are left to train on.")

    if earlier is not None:
        unfold(student, earlier, photos)
    trainer = Trainer(student, recipe, photos, job.checkpoint.parent, guide)
    if resuming:
        unused = " It takes the place of --start-from." if job.start_from else ""
        say(f"{job.checkpoint} is at {int(100 * trainer.position.progress)}%.{unused}")
        if trainer.position.progress == 1:
            say("It is only exported. To train anew, use another --work.")
    if earlier is not None and (before := earlier.card.training):
        # Counting on from here also gives other crops than the earlier run saw.
        trainer.position.photos_seen = before.images_seen
        trainer.credit(before.data)
    trainer.credit(datasets.credit(_name(path), len(names)) for path, names in listed.items())
    if trainer.position.progress < 1 and not job.export_only:
        job.require_length()
        say(f"Training on the {'CPU' if trainer.device.type == 'cpu' else 'GPU'}.")
        trainer.run(job.minutes, job.epochs)

    seen, name = trainer.position.photos_seen, teacher.NAME if guide else None
    record = Training(recipe=job.recipe, data=trainer.data, teacher=name, images_seen=seen)
    export(student, recipe, photos, record, job.out)
    if not guide and photos.held_out:
        folders = list(listed)
        files = [(folders[source], caches[source].names[row]) for source, row in photos.held_out]
        held_out = {os.fspath(folder / file): taught.of_path(file) for folder, file in files}
        _record_accuracy(job.out, held_out, say)
    say(f"Wrote {job.out}, after {seen:,} images, with those of any model it started from.")
    say(f"Open it with: nin-viz --models {shlex.quote(str(job.out))}")


def _class_counts(taught: classes.Classes, caches: Sequence[Cache]) -> str:
    counts = Counter(taught.of_path(name) for cache in caches for name in cache.names)
    fewest = sorted(range(len(taught.labels)), key=counts.__getitem__)[:_CLASSES_NAMED]
    named = ", ".join(f"{printable(taught.labels[i])} ({counts[i]:,})" for i in fewest)
    return f"{len(taught.labels):,} classes, from the one with fewest photos: {named}."


def _record_accuracy(model: Path, answers: dict[str, int], say: Callable[[str], None]) -> None:
    found = evaluation.evaluate(load_model(model), Path(), answers, [Variant()])
    say(results.as_table(str(model), found))
    results.record(model, found, "photos held out from training")


def _training_names(folder: Path) -> list[str]:
    names = [name for name in photo_names(folder) if _VALIDATION_MARK not in Path(name).name]
    if not names:
        raise InputError(f"{folder} holds only ImageNet's validation photos, which never train.")
    return names


def _name(folder: Path) -> str:
    # Not `resolve`: a link's own name is how a user renames a folder.
    return Path(os.path.abspath(folder)).name  # noqa: PTH100
