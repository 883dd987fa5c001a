"""The photos that ship with the app, and their credits."""

import json
from dataclasses import dataclass
from functools import cache

from nin_viz.errors import InputError
from nin_viz.images.decode import Photo, load_image
from nin_viz.locations import bundled

_FOLDER = bundled("assets") / "photos"


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    credit: str


@cache
def samples() -> dict[str, Sample]:
    """The bundled photos by name, in the order in which to offer them."""
    entries = json.loads((_FOLDER / "credits.json").read_text(encoding="utf-8"))
    return {
        entry["name"]: Sample(
            entry["name"], entry["title"], f"{entry['author']}, {entry['licence']}"
        )
        for entry in entries
    }


@cache
def load_sample(name: str) -> Photo:
    """A bundled photo. Every caller gets the same object."""
    if name not in samples():
        raise InputError(
            f"There is no sample photo named {name!r}. The samples are: {', '.join(samples())}."
        )
    return load_image(_FOLDER / f"{name}.jpg")
