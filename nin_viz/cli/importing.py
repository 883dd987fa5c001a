"""The command that makes a model folder from another framework's file."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from nin_viz.cli.options import EXISTING_FOLDER, FILE, FOLDER, say
from nin_viz.errors import InputError
from nin_viz.models.importers.presets import LABEL_PRESETS, PRESETS

_QUESTIONS: dict[str, tuple[str, Any]] = {
    "size": ("The input's side in pixels, such as 224 or 227", click.IntRange(1)),
    "preset": ("How photos were prepared for it", click.Choice(list(PRESETS))),
    "whiten_from": ("The folder of its training photos", EXISTING_FOLDER),
    "labels": (f"A label file, or {', '.join(LABEL_PRESETS)}", str),
}


@click.command("import")
@click.argument("file", type=FILE)
@click.option("--out", required=True, type=FOLDER, help="The model folder to write.")
@click.option("--definition", type=FILE, help="A .caffemodel's .prototxt.")
@click.option("--architecture", metavar="NAME", help="Of bare weights, such as alexnet or vgg16.")
@click.option("--title", default="", help="Default: the file's name.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="Sets order, mean and scale.")
@click.option("--size", type=int, help="The input's side in pixels.")
@click.option("--order", type=click.Choice(["rgb", "bgr"]), help="Of the input's channels.")
@click.option("--mean", type=float, nargs=3, metavar="R G B", help="Of pixels from 0 to 255.")
@click.option("--mean-file", type=FILE, help="A .binaryproto or .npy, in place of --mean.")
@click.option("--scale", type=float, help="Multiplies the pixels, after the mean is taken off.")
@click.option("--whiten-from", type=EXISTING_FOLDER, help="Fit ZCA whitening on these photos.")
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
    say(f"Wrote {out}. Open it with: nin-viz --models {shlex.quote(str(out))}")
