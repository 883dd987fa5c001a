"""The photos that every visitor can choose: the bundled ones, and those in the owner's folder."""

import json
import os
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cachetools import LRUCache, cached

from nin_viz.errors import InputError
from nin_viz.images.decode import Photo, load_image
from nin_viz.images.photo_files import photo_names, printable
from nin_viz.images.working import working_copy
from nin_viz.locations import PHOTO_FOLDER_VARIABLE, bundled

_FOLDER = bundled("assets") / "photos"
_MOST_NAMED = 12


@dataclass(frozen=True)
class Sample:
    title: str
    path: Path
    credit: str | None = None  # the owner's photos have none


@cache
def samples() -> dict[str, Sample]:
    """By name, in the order in which to offer them. The owner's are named by their paths."""
    found = {}
    if place := os.environ.get(PHOTO_FOLDER_VARIABLE):
        folder = Path(place).expanduser().resolve()
        names = photo_names(folder, linked_folders=False)  # a link could show a room too much
        found = {printable(name): Sample(printable(name), folder / name) for name in names}
    for entry in json.loads((_FOLDER / "credits.json").read_text(encoding="utf-8")):
        credit = f"{entry['author']}, {entry['licence']}"
        found[entry["name"]] = Sample(entry["title"], _FOLDER / f"{entry['name']}.jpg", credit)
    return found


def some_names() -> str:
    names = list(samples())
    return ", ".join(names[:_MOST_NAMED]) + (" and more" if len(names) > _MOST_NAMED else "")


@cached(LRUCache(32), condition=threading.Condition())  # a whole room may ask at once
def load_sample(name: str) -> Photo:
    """The working copy of a photo that the app offers. Callers share it."""
    if name not in samples():
        raise InputError(
            f"There is no sample photo named {name!r}. The samples are: {some_names()}."
        )
    return working_copy(full_size_sample(name))


def full_size_sample(name: str) -> Photo:
    try:
        return load_image(samples()[name].path)
    except InputError as error:  # its own message can name a path on the server
        raise InputError(f"“{name}” is missing or is not a photo that can be read.") from error
