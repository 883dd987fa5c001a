"""Importing a network from any file or module that we read."""

import os
import re
from pathlib import Path
from typing import Any

from torch import nn

from nin_viz.errors import InputError
from nin_viz.models.importers.answers import Answers
from nin_viz.models.importers.assemble import assemble
from nin_viz.models.importers.draft import Draft
from nin_viz.models.network import Network

_STATE_DICTS = (".safetensors", ".pt", ".pth", ".bin")
_LARGEST_BYTES = 2 * 10**9  # protobuf's own limit


def import_model(
    source: str | os.PathLike[str] | nn.Module,
    *,
    definition: str | os.PathLike[str] | None = None,
    architecture: str | None = None,
    title: str = "",
    **answers: Any,
) -> Network:
    """From a Caffe, ONNX or state-dict file, or a live module. `answers` are those of `Answers`."""
    told = Answers(**answers)
    if isinstance(source, nn.Module):
        from nin_viz.models.importers.modules import read_module

        name = type(source).__name__
        return assemble(
            read_module(source, told.size), told, title or name, f"Imported from a PyTorch {name}."
        )
    path = Path(source).expanduser()
    return assemble_file(path, read_file(path, definition, architecture), told, title)


def assemble_file(path: Path, draft: Draft, answers: Answers, title: str = "") -> Network:
    return assemble(draft, answers, title or path.stem, f"Imported from {path.name}.")


def read_file(
    path: Path, definition: str | os.PathLike[str] | None = None, architecture: str | None = None
) -> Draft:
    """Each reader is imported only when needed: their libraries are slow to load."""
    for each in (path, *([Path(definition)] if definition else [])):
        _require_real_content(each)
    suffix = path.suffix.lower()
    if suffix == ".caffemodel":
        from nin_viz.models.importers.caffe import read_caffe

        return read_caffe(path, Path(definition) if definition else None)
    if suffix == ".onnx":
        from nin_viz.models.importers.onnx_graph import read_onnx

        return read_onnx(path)
    if suffix in _STATE_DICTS:
        from nin_viz.models.importers.state_dicts import read_state_dict

        return read_state_dict(path, architecture)
    raise InputError(f"{path.name} is not a .caffemodel, .onnx, {', '.join(_STATE_DICTS)} file.")


def _require_real_content(path: Path) -> None:
    try:
        with path.open("rb") as stream:
            start = stream.read(200)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if not start:
        raise InputError(f"{path.name} is empty.")
    if path.stat().st_size > _LARGEST_BYTES:
        raise InputError(f"{path.name} is too large: the limit is {_LARGEST_BYTES // 10**9} GB.")
    if start.startswith(b"version https://git-lfs"):
        raise InputError(f"{path.name} is a Git LFS pointer, not the weights. Run `git lfs pull`.")
    if re.match(rb"(\xef\xbb\xbf)?\s*<(!doctype|html|head|\?xml)", start, re.IGNORECASE):
        raise InputError(f"{path.name} is a web page, not the file that it links to.")
