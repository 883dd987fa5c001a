"""The commands that make and score networks."""

from pathlib import Path
from typing import Any

import click

from nin_viz.cli.options import (
    EXISTING_FOLDER,
    FOLDER,
    lrn_options,
    model_option,
    say,
    threads_option,
    use_threads,
)
from nin_viz.errors import InputError
from nin_viz.training import download as downloading
from nin_viz.training.datasets import SETS


@click.command()
@click.argument("folder", type=FOLDER)
@click.option(
    "--only", multiple=True, type=click.Choice(list(SETS)), help="Just this set. Can be repeated."
)
@click.option(
    "--address",
    default=downloading.GITHUB,
    show_default=True,
    metavar="PATTERN",
    help="Where git finds each repository.",
)
def download(folder: Path, only: tuple[str, ...], address: str) -> None:
    """Rebuild the training and evaluation photos in FOLDER."""
    if "{name}" not in address:
        raise InputError(f"--address must be a pattern like {downloading.GITHUB}, not {address}.")
    for name in only or SETS:
        if (folder / name).exists():
            say(f"Keeping {folder / name}, which exists.")
        else:
            say(f"Getting {SETS[name].photos:,} {SETS[name].contents} into {folder / name}.")
            downloading.download(name, folder, address)


@click.command()
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=EXISTING_FOLDER)
@click.option(
    "--recipe",
    required=True,
    metavar="NAME",
    help="\b\nnin-own-classes, nin-cifar10,\nnin-imagenet or alexnet-imagenet.\n"
    "For a GPU: nin-cifar10-long,\nnin-imagenet-long or alexnet-imagenet-long.",
)
@click.option("--work", required=True, type=FOLDER, help="Holds the checkpoint, in WORK/RECIPE.")
@click.option("--out", required=True, type=FOLDER, help="The model folder to write.")
@click.option("--minutes", type=float, help="Time for what remains of the schedule.")
@click.option("--epochs", type=float, help="Or the whole schedule's passes over the photos.")
@click.option("--title", help="The network's name in the app.")
@click.option("--cache", type=FOLDER, help="Holds the folders' caches. Default: WORK/cache.")
@click.option("--exclude", type=EXISTING_FOLDER, help="Drop near-copies of this folder's photos.")
@click.option("--start-from", metavar="MODEL", help="Begin with this model's weights.")
@click.option("--export-only", is_flag=True, help="Export the checkpoint as it is; do not train.")
@threads_option
def train(threads: int | None, **job: Any) -> None:
    """Train a network on the photos in each FOLDER.

    For your own classes, give each a sub-folder. Run it again to resume. A finished
    checkpoint is only exported.
    """
    from nin_viz.training import pipeline

    use_threads(threads)
    pipeline.train(pipeline.Job(**job), say)


@click.command()
@click.argument("folder", type=EXISTING_FOLDER)
@model_option
@click.option(
    "--labels",
    type=click.Path(path_type=Path),
    metavar="CSV",
    help="Has the columns file, class and perhaps boxes. Default: sub-folders name the classes.",
)
@lrn_options
@click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    metavar="NAME=VALUES",
    help="Such as alpha=0,1e-4,1e-3. Repeat it for a grid.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")
@click.option("--record", metavar="DATA_NAME", help="Write the as-trained accuracy into the card.")
@threads_option
def evaluate(
    folder: Path,
    model: str | None,
    labels: Path | None,
    keep_strength: bool,
    sweeps: tuple[str, ...],
    as_json: bool,
    record: str | None,
    threads: int | None,
    **fixed: float | None,
) -> None:
    """Measure top-1 and top-5 accuracy on the photos in FOLDER."""
    from nin_viz.analysis.variants import variants
    from nin_viz.models.catalogue import DEFAULT_MODEL, load_model
    from nin_viz.training import answers, evaluation, results

    use_threads(threads)
    if record is not None and (not record.strip() or record.startswith("--")):
        raise InputError("--record needs a name for the photos, which the card will show.")
    wanted = variants(fixed, sweeps, keep_strength)
    model = model or DEFAULT_MODEL
    network = load_model(model).for_speed()
    if labels:
        listed = answers.LabelsFile(labels)
        truth, boxes = listed.answers(folder, network.card.labels), listed.boxes()
    else:
        truth, boxes = answers.from_folders(folder, network.card.labels), {}
    found = evaluation.evaluate(network, folder, truth, wanted, boxes)
    click.echo(results.as_json(model, found) if as_json else results.as_table(model, found))
    if record:
        say(f"Wrote the as-trained accuracy into {results.record(model, found, record)}.")
