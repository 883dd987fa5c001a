"""What several commands share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
say = partial(click.echo, err=True)
model_option = click.option("--model", metavar="NAME_OR_PATH", help="Default: nin-imagenet.")
_LRN_OPTIONS = (
    click.option("--alpha", type=float, help="LRN's alpha as in the paper, not divided by n."),
    click.option("--beta", type=float, help="LRN's exponent."),
    click.option("--k", type=float, help="LRN's constant."),
    click.option("--n", type=int, help="LRN's window, an odd number of channels."),
    click.option(
        "--keep-strength", is_flag=True, help="Rescale LRN's output to its as-trained RMS."
    ),
)
threads_option = click.option(
    "--threads", type=click.IntRange(1, 1024), metavar="N", help="Default: one for each core."
)


def lrn_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_LRN_OPTIONS):
        command = option(command)
    return command


def use_threads(count: int | None) -> None:
    import torch

    if count:
        torch.set_num_threads(count)
