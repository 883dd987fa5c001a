"""The `nin-viz` command. Each subcommand imports what it needs, so that `--help` is instant."""

import os
import shlex
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from nin_viz.errors import InputError
from nin_viz.locations import MODEL_FOLDERS_VARIABLE
from nin_viz.models.importers.presets import LABEL_PRESETS, PRESETS
from nin_viz.training import download as downloading
from nin_viz.training.datasets import SETS

_FOLDER = click.Path(file_okay=False, path_type=Path)
_EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_QUESTIONS: dict[str, tuple[str, Any]] = {
    "size": ("The input's side in pixels, such as 224 or 227", click.IntRange(1)),
    "preset": ("How photos were prepared for it", click.Choice(list(PRESETS))),
    "whiten_from": ("The folder of its training photos", _EXISTING_FOLDER),
    "labels": (f"A label file, or {', '.join(LABEL_PRESETS)}", str),
}
_say = partial(click.echo, err=True)
_threads_option = click.option(
    "--threads", type=click.IntRange(1, 1024), metavar="N", help="Default: one for each core."
)


class _Commands(click.Group):
    """Reports a subcommand's bad input in one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise click.UsageError(error.format_message()) from error
        except BrokenPipeError:  # click ends quietly on this one
            raise
        except (InputError, OSError) as error:
            raise click.ClickException(" ".join(str(error).split())) from error


@click.group(cls=_Commands, invoke_without_command=True)
@click.option(
    "--models",
    multiple=True,
    type=_EXISTING_FOLDER,
    help="A model folder, or a folder of them, to list too.",
)
@click.pass_context
def main(context: click.Context, models: tuple[Path, ...]) -> None:
    """See what Local Response Normalization and Network in Network do to a photo.

    Without a command, starts the app.
    """
    if models:
        os.environ[MODEL_FOLDERS_VARIABLE] = os.pathsep.join(map(str, models))
    if context.invoked_subcommand is None:
        from nin_viz.ui.server import serve

        serve()


@main.command()
@click.argument("folder", type=_FOLDER)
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
            _say(f"Keeping {folder / name}, which exists.")
        else:
            _say(f"Getting {SETS[name].photos:,} {SETS[name].contents} into {folder / name}.")
            downloading.download(name, folder, address)


@main.command()
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=_EXISTING_FOLDER)
@click.option(
    "--recipe",
    required=True,
    metavar="NAME",
    help="\b\nnin-own-classes, nin-cifar10,\nnin-imagenet or alexnet-imagenet",
)
@click.option("--work", required=True, type=_FOLDER, help="Holds the checkpoint, in WORK/RECIPE.")
@click.option("--out", required=True, type=_FOLDER, help="The model folder to write.")
@click.option("--minutes", type=float, help="Time for what remains of the schedule.")
@click.option("--epochs", type=float, help="Or the whole schedule's passes over the photos.")
@click.option("--title", help="The network's name in the app.")
@click.option("--cache", type=_FOLDER, help="Holds the folders' caches. Default: WORK/cache.")
@click.option("--exclude", type=_EXISTING_FOLDER, help="Drop near-copies of this folder's photos.")
@click.option("--start-from", metavar="MODEL", help="Begin with this model's weights.")
@click.option("--export-only", is_flag=True, help="Export the checkpoint as it is; do not train.")
@_threads_option
def train(threads: int | None, **job: Any) -> None:
    """Train a network on the photos in each FOLDER.

    For your own classes, give each a sub-folder. Run it again to resume. A finished
    checkpoint is only exported.
    """
    import torch

    from nin_viz.training import pipeline

    _use_threads(threads)
    # Denormal numbers slow a processor down many times over.
    torch.set_flush_denormal(True)
    try:
        pipeline.train(pipeline.Job(**job), _say)
    finally:
        torch.set_flush_denormal(False)


@main.command()
@click.argument("folder", type=_EXISTING_FOLDER)
@click.option("--model", metavar="NAME_OR_PATH", help="Default: the app's default network.")
@click.option(
    "--labels",
    type=click.Path(path_type=Path),
    metavar="CSV",
    help="Has the columns file, class and perhaps boxes. Default: sub-folders name the classes.",
)
@click.option("--alpha", type=float, help="LRN's alpha as in the paper, not divided by n.")
@click.option("--beta", type=float, help="LRN's exponent.")
@click.option("--k", type=float, help="LRN's constant.")
@click.option("--n", type=int, help="LRN's window, an odd number of channels.")
@click.option("--keep-strength", is_flag=True, help="Rescale LRN's output to its as-trained RMS.")
@click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    metavar="NAME=VALUES",
    help="Such as alpha=0,1e-4,1e-3. Repeat it for a grid.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")
@click.option("--record", metavar="DATA_NAME", help="Write the as-trained accuracy into the card.")
@_threads_option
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
    from nin_viz.models.catalogue import DEFAULT_MODEL, load_model
    from nin_viz.training import answers, evaluation, results
    from nin_viz.training.variants import variants

    _use_threads(threads)
    if record is not None and (not record.strip() or record.startswith("--")):
        raise InputError("--record needs a name for the photos, which the card will show.")
    wanted = variants(fixed, sweeps, keep_strength)
    model = model or DEFAULT_MODEL
    network = load_model(model)
    if labels:
        truth = answers.from_csv(labels, folder, network.card.labels)
    else:
        truth = answers.from_folders(folder, network.card.labels)
    boxes = answers.boxes_from_csv(labels) if labels else {}
    found = evaluation.evaluate(network, folder, truth, wanted, boxes)
    click.echo(results.as_json(model, found) if as_json else results.as_table(model, found))
    if record:
        _say(f"Wrote the as-trained accuracy into {results.record(model, found, record)}.")


@main.command("import")
@click.argument("file", type=_FILE)
@click.option("--out", required=True, type=_FOLDER, help="The model folder to write.")
@click.option("--definition", type=_FILE, help="A .caffemodel's .prototxt.")
@click.option("--architecture", metavar="NAME", help="Of bare weights, such as alexnet or vgg16.")
@click.option("--title", default="", help="Default: the file's name.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="Sets order, mean and scale.")
@click.option("--size", type=int, help="The input's side in pixels.")
@click.option("--order", type=click.Choice(["rgb", "bgr"]), help="Of the input's channels.")
@click.option("--mean", type=float, nargs=3, metavar="R G B", help="Of pixels from 0 to 255.")
@click.option("--mean-file", type=_FILE, help="A .binaryproto or .npy, in place of --mean.")
@click.option("--scale", type=float, help="Multiplies the pixels, after the mean is taken off.")
@click.option("--whiten-from", type=_EXISTING_FOLDER, help="Fit ZCA whitening on these photos.")
@click.option("--labels", metavar="FILE", help=f"A label file, or: {', '.join(LABEL_PRESETS)}.")
def import_(
    file: Path,
    out: Path,
    definition: Path | None,
    architecture: str | None,
    title: str,
    **given: Any,
) -> None:
    """Make a model folder from a Caffe, ONNX or PyTorch weights FILE.

    What the file does not say is asked for.
    """
    from nin_viz.models import folders
    from nin_viz.models.importers import files
    from nin_viz.models.importers.answers import Answers

    if (out / folders.CARD).exists() or (out / folders.WEIGHTS).exists():
        raise InputError(f"{out} already holds a model. Delete it, or choose another --out.")
    draft, answers = files.read_file(file, definition, architecture), Answers(**given)
    while missing := answers.missing(draft.size):
        if not sys.stdin.isatty():
            options = ", ".join(f"--{name.replace('_', '-')}" for name in missing)
            raise InputError(
                f"{file.name} does not say: {options}. "
                f"A --preset ({', '.join(PRESETS)}) gives order, mean and scale."
            )
        field = missing[0] if missing[0] in _QUESTIONS else "preset"
        question, kind = _QUESTIONS[field]
        answers = replace(answers, **{field: click.prompt(question, type=kind, err=True)})
    folders.save_model(files.assemble_file(file, draft, answers, title), out)
    _say(f"Wrote {out}. Open it with: nin-viz --models {shlex.quote(str(out))}")


def _use_threads(count: int | None) -> None:
    import torch

    if count:
        torch.set_num_threads(count)
