"""The command that classifies photo files."""

import os
import sys
from pathlib import Path

import click

from nin_viz.cli.options import FOLDER, lrn_options, model_option, threads_option, use_threads
from nin_viz.errors import InputError


@click.command()
@click.argument("paths", metavar="PHOTO_OR_FOLDER...", nargs=-1, required=True, type=Path)
@model_option
@click.option(
    "--top", type=click.IntRange(1), default=5, show_default=True, help="Classes a photo."
)
@click.option("--format", "format_", type=click.Choice(["table", "json", "csv"]), default="table")
@click.option("--overlays", type=FOLDER, help="Write each top class's heatmap into this folder.")
@lrn_options
@threads_option
def predict(
    paths: tuple[Path, ...],
    model: str | None,
    top: int,
    format_: str,
    overlays: Path | None,
    keep_strength: bool,
    threads: int | None,
    **fixed: float | None,
) -> None:
    """Print the likeliest classes of each photo.

    A bad file is reported and the rest are done; the exit status is then 1.
    """
    from tqdm import tqdm

    from nin_viz.analysis import predictions
    from nin_viz.analysis.variants import variants
    from nin_viz.images.decode import Photo
    from nin_viz.images.photo_files import photo_names, printable
    from nin_viz.models.catalogue import DEFAULT_MODEL, load_model
    from nin_viz.models.run import Run
    from nin_viz.models.settings import Settings
    from nin_viz.render import predictions as writing

    files: dict[Path, None] = {}
    for path in paths:
        if path.is_dir():
            files |= dict.fromkeys(path / name for name in photo_names(path))
        else:
            files[path] = None
    files = {file: None for file in files if not file.name.endswith(writing.OVERLAY_SUFFIX)}
    if not files:
        raise InputError("There are only overlays there, and no photos.")
    network = load_model(model or DEFAULT_MODEL).for_speed()
    norms = variants(fixed, (), keep_strength)[-1].norms(network.card)
    settings = Settings.of(network.card, norms, keep_strength)
    if overlays:
        overlays.mkdir(parents=True, exist_ok=True)

    def write_overlay(file: Path, photo: Photo, run: Run) -> None:
        if overlays:
            path = overlays / writing.overlay_path(file)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(writing.overlay_jpeg(photo, run))

    # Photos side by side are quicker than threads within one, and decoding then overlaps too.
    use_threads(1)
    workers = threads or min(8, os.cpu_count() or 1)
    results = predictions.predict(network, list(files), settings, top, workers, write_overlay)
    found = []
    for result in tqdm(results, total=len(files), unit="photo", leave=False):
        found.append(result)
        if result.problem:
            tqdm.write(printable(f"Skipped {result.file}: {result.problem}"), sys.stderr)
    click.echo(writing.FORMATS[format_](found), nl=False)
    if any(result.problem for result in found):
        sys.exit(1)
