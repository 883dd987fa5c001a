"""The networks that can be loaded by name."""

import os
import threading
from functools import cache
from pathlib import Path

from nin_viz.errors import InputError
from nin_viz.locations import bundled
from nin_viz.models import folders
from nin_viz.models.card import Card
from nin_viz.models.network import Network

DEFAULT_MODEL = "nin-imagenet"

_PRETRAINED = bundled("pretrained")
_LOADING = threading.Lock()


@cache
def cards() -> dict[str, Card]:
    """By name, the default first."""
    names = sorted(path.parent.name for path in _PRETRAINED.glob(f"*/{folders.CARD}"))
    names.sort(key=lambda name: name != DEFAULT_MODEL)
    return {name: folders.read_card(_PRETRAINED / name) for name in names}


def load_model(name: str | os.PathLike[str]) -> Network:
    """A network of your own, from a catalogue name or the path of a model folder."""
    return folders.read_network(model_folder(name))


def model_folder(name: str | os.PathLike[str]) -> Path:
    if isinstance(name, str) and name in cards():
        return _PRETRAINED / name
    path = Path(name).expanduser()
    if path.name in (folders.CARD, folders.WEIGHTS):
        path = path.parent
    if not path.is_dir():
        raise InputError(
            f"{os.fspath(name)!r} is neither a model folder nor one of: {', '.join(cards())}."
        )
    return path


def shared_model(name: str) -> Network:
    """The one copy of a catalogue network that the app's visitors share."""
    with _LOADING:
        return _loaded(name)


_loaded = cache(load_model)
