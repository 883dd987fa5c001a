"""The `nin-viz` command. Each subcommand imports what it needs, so that `--help` is instant."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from nin_viz.errors import InputError
from nin_viz.training import download as downloading
from nin_viz.training.datasets import SETS

_FOLDER = click.Path(file_okay=False, path_type=Path)
_EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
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
@click.pass_context
def main(context: click.Context) -> None:
    """See what Local Response Normalization and Network in Network do to a photo.

    Without a command, starts the app.
    """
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
@click.option("--recipe", required=True, metavar="NAME", help="nin-imagenet or alexnet-imagenet.")
@click.option("--work", required=True, type=_FOLDER, help="Holds the checkpoint, in WORK/RECIPE.")
@click.option("--out", required=True, type=_FOLDER, help="The model folder to write.")
@click.option("--minutes", type=float, help="Time for what remains of the schedule.")
@click.option("--cache", type=_FOLDER, help="Holds the folders' caches. Default: WORK/cache.")
@click.option("--exclude", type=_EXISTING_FOLDER, help="Drop near-copies of this folder's photos.")
@click.option("--start-from", metavar="MODEL", help="Begin with this model's weights.")
@click.option("--export-only", is_flag=True, help="Export the checkpoint as it is; do not train.")
@_threads_option
def train(threads: int | None, **job: Any) -> None:
    """Train an ImageNet network on the photos in each FOLDER.

    Run it again to resume. A finished checkpoint is only exported.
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
    help="Has the columns file and class. Without it, sub-folders name the classes.",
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
    found = evaluation.evaluate(network, folder, truth, wanted)
    click.echo(results.as_json(model, found) if as_json else results.as_table(model, found))
    if record:
        _say(f"Wrote the as-trained accuracy into {results.record(model, found, record)}.")


def _use_threads(count: int | None) -> None:
    import torch

    if count:
        torch.set_num_threads(count)
