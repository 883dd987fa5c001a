"""The `nin-viz` command. Each subcommand imports what it needs, so that `--help` is instant."""

import os
from pathlib import Path
from typing import Any

import click

from nin_viz.cli import evidence, importing, predict, training
from nin_viz.cli.options import EXISTING_FOLDER
from nin_viz.errors import InputError
from nin_viz.locations import DOWNLOADS_VARIABLE, MODEL_FOLDERS_VARIABLE, PHOTO_FOLDER_VARIABLE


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


def _host_names(_context: object, _option: object, names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if "/" in name or name.count(":") == 1:
            raise click.BadParameter(f"give the name alone, with no scheme, port or path: {name}")
    return names


@click.group(cls=_Commands, invoke_without_command=True)
@click.option(
    "--models",
    multiple=True,
    type=EXISTING_FOLDER,
    help="A model folder, or a folder of them, to list too.",
)
@click.option("--photos", type=EXISTING_FOLDER, help="A folder of photos to offer every visitor.")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--share", is_flag=True, help="Let phones and computers on this network connect.")
@click.option(
    "--host",
    "hosts",
    multiple=True,
    metavar="NAME",
    callback=_host_names,
    help="Also answer to this name.",
)
@click.option("--base-path", metavar="PATH", help="Serve under this path, as behind a proxy.")
@click.option("--allow-downloads", is_flag=True, help="Even on a shared server.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.pass_context
def main(
    context: click.Context,
    /,
    models: tuple[Path, ...],
    photos: Path | None,
    allow_downloads: bool,
    **hosting: Any,
) -> None:
    """See what Local Response Normalization and Network in Network do to a photo.

    Without a command, starts the app.
    """
    if models:
        os.environ[MODEL_FOLDERS_VARIABLE] = os.pathsep.join(map(str, models))
    if photos:
        from nin_viz.images.photo_files import photo_names

        photo_names(photos, linked_folders=False)  # refuses a folder without photos
        os.environ[PHOTO_FOLDER_VARIABLE] = str(photos)
    if allow_downloads:
        os.environ[DOWNLOADS_VARIABLE] = "1"
    if context.invoked_subcommand is None:
        from nin_viz.ui import server
        from nin_viz.ui.hosting import Hosting

        server.serve(Hosting(**hosting))


for _command in (
    predict.predict,
    importing.import_,
    training.download,
    training.train,
    training.evaluate,
    evidence.evidence,
):
    main.add_command(_command)
