"""The networks that can be loaded by name: bundled, downloaded, and in the owner's folders."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from nin_viz.errors import InputError
from nin_viz.locations import MODEL_FOLDERS_VARIABLE, bundled
from nin_viz.models import downloads, folders
from nin_viz.models.card import Card
from nin_viz.models.network import Network

DEFAULT_MODEL = "nin-imagenet"

_LOADING, _DOWNLOADING = threading.Lock(), threading.Lock()


@dataclass
class Listing:
    folders: dict[str, Path] = field(default_factory=dict)
    cards: dict[str, Card] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def add(self, folder: Path) -> None:
        name = folder.name
        while name in self.cards:
            name += "+"
        try:
            card = folders.read_card(folder)
            card.preprocessing  # noqa: B018 (raises if photos cannot be shown to it)
        except InputError as error:
            self.problems.append(f"{folder.name} is not listed. {error}")
        else:
            self.folders[name], self.cards[name] = folder, card


@cache
def listing() -> Listing:
    found = Listing()
    for folder in sorted(
        _within(bundled("pretrained")), key=lambda each: each.name != DEFAULT_MODEL
    ):
        found.add(folder)
    for folder in _within(downloads.cache_folder()):
        found.add(folder)
    for place in filter(None, os.environ.get(MODEL_FOLDERS_VARIABLE, "").split(os.pathsep)):
        if not (own := _within(Path(place).expanduser().resolve())):
            found.problems.append(f"There is no model folder in {Path(place).name}.")
        for folder in own:
            found.add(folder)
    return found


def cards() -> dict[str, Card]:
    """By name, the default first."""
    return listing().cards


def load_model(name: str | os.PathLike[str]) -> Network:
    """A network of your own, from a catalogue name, a model folder, or a Caffe or ONNX file.

    The name of a published network downloads it, once.
    """
    path = Path(name).expanduser()
    if name not in cards() and path.is_file() and path.name not in (folders.CARD, folders.WEIGHTS):
        from nin_viz.models.importers.files import import_model

        return import_model(path)
    return folders.read_network(model_folder(name))


def model_folder(name: str | os.PathLike[str]) -> Path:
    if isinstance(name, str) and name in cards():
        return listing().folders[name]
    path = Path(name).expanduser()
    if path.name in (folders.CARD, folders.WEIGHTS):
        path = path.parent
    if path.is_dir():
        return path
    if isinstance(name, str) and name in downloads.DOWNLOADS:
        return download(name)
    names = ", ".join(cards() | downloads.DOWNLOADS)
    raise InputError(f"{os.fspath(name)!r} is not a file, a model folder or one of: {names}.")


def download(name: str, progress: Callable[[float], object] | None = None) -> Path:
    with _DOWNLOADING:
        folder = downloads.fetch(name, progress)
    listing.cache_clear()
    return folder


@lru_cache(64)
def card_of(name: str, lrn_after: tuple[str, ...] = ()) -> Card:
    return cards()[name].with_lrn_after(*lrn_after)


def shared_model(name: str, lrn_after: tuple[str, ...] = ()) -> Network:
    """The one copy of a catalogue network that the app's visitors share."""
    with _LOADING:
        return _variant(name, lrn_after) if lrn_after else _loaded(name)


@lru_cache(8)
def _variant(name: str, lrn_after: tuple[str, ...]) -> Network:
    return _loaded(name).with_lrn_after(*lrn_after).for_speed()


@cache
def _loaded(name: str) -> Network:
    return load_model(name).for_speed()


def _within(place: Path) -> list[Path]:
    """A model folder itself, or those directly in it."""
    if (place / folders.CARD).exists():
        return [place]
    return sorted(path.parent for path in place.glob(f"*/{folders.CARD}"))
