"""Trains the small networks alike, with several seeds each, and measures them."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from nin_viz.analysis.evidence.results import Size, SmallResults, SmallRun, SmallVariant
from nin_viz.analysis.intervals import SEEDS
from nin_viz.errors import InputError
from nin_viz.images.photo_files import photo_names
from nin_viz.models.card import Training
from nin_viz.models.folders import read_network
from nin_viz.models.network import Network
from nin_viz.training import classes
from nin_viz.training.batches import Photos
from nin_viz.training.cache import cached
from nin_viz.training.experiments import small_recipes
from nin_viz.training.export import export
from nin_viz.training.loop import CURVE, Trainer
from nin_viz.training.recipes import Recipe
from nin_viz.training.student import Student

_RESULT = "result.json"


def measure(
    training: Path, test: Path, size: Size, work: Path, say: Callable[[str], None]
) -> SmallResults:
    """Finished runs are kept in `work`, and an unfinished one resumes."""
    listed = {training: photo_names(training), test: photo_names(test)}
    taught = classes.of_sub_folders(listed)
    if len(listed) < 2 or len(taught.labels) != small_recipes.CLASSES:
        raise InputError("This needs CIFAR-10's two folders, each with the same ten sub-folders.")
    photos, unseen = (
        Photos([cached(folder, listed[folder], work / f"{part}.cache", None, 32)], taught)
        for part, folder in (("training", training), ("test", test))
    )
    if size.images > len(photos.training) or not photos.held_out:
        raise InputError(f"{training} has too few images to train on {size.images:,}.")
    photos.training = photos.shuffled(0, size.images)

    variants = {}
    for name, recipe in small_recipes.recipes(size.width).items():
        digest, runs = small_recipes.digest(recipe), []
        for seed in range(SEEDS):
            folder = work / f"{size.images}x{size.epochs}-{name}-{digest[:8]}-{seed}"
            if not (folder / _RESULT).exists():
                say(f"Training {name}, seed {seed}.")
                run = _run(recipe, seed, size.epochs, photos, unseen, folder)
                (folder / _RESULT).write_text(run.model_dump_json())
            runs.append(SmallRun.model_validate_json((folder / _RESULT).read_bytes()))
        count = small_recipes.parameters(recipe.layers(small_recipes.CLASSES))
        variants[name] = SmallVariant(recipe_sha256=digest, parameters=count, runs=tuple(runs))
    return SmallResults(size=size, test_images=len(_all_of(unseen)), variants=variants)


def _run(
    recipe: Recipe, seed: int, epochs: int, photos: Photos, unseen: Photos, folder: Path
) -> SmallRun:
    torch.manual_seed(seed)
    student = Student(recipe, small_recipes.CLASSES)
    trainer = Trainer(student, recipe, photos, folder)
    if not trainer.position.steps:
        # The count decides the order of the images, so each seed gets its own.
        trainer.position.photos_seen = seed * (epochs + 1) * len(photos.training)
    trainer.run(epochs=epochs)
    record = Training(recipe=folder.name, data=(), images_seen=epochs * len(photos.training))
    export(student, recipe, photos, record, folder)
    network = read_network(folder)
    # By step, since a resumed run may have written a point twice.
    points = map(json.loads, (folder / CURVE).read_text().splitlines())
    curve = {point["steps"]: point for point in points}.values()
    return SmallRun(
        seed=seed,
        training_error=_error(network, photos, photos.training),
        test_error=_error(network, unseen, _all_of(unseen)),
        losses=tuple(round(point["loss"], 4) for point in curve),
        held_out_errors=tuple(round(1 - point["held_out_top1"], 4) for point in curve),
    )


def _all_of(photos: Photos) -> list[tuple[int, int]]:
    return photos.training + photos.held_out


def _error(network: Network, photos: Photos, chosen: Sequence[tuple[int, int]]) -> float:
    found = photos.top1(network, chosen, photos.side)
    return (found.total - found.correct) / found.total
