"""The classes that a recipe learns, and which of them a photo's path names."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nin_viz.errors import InputError
from nin_viz.models import imagenet

UNLABELLED = -100  # what cross-entropy ignores


@dataclass(frozen=True)
class Classes:
    labels: tuple[str, ...]
    of_path: Callable[[str], int]


def of_imagenet() -> Classes:
    known = imagenet.wordnet_classes()

    def of_path(name: str) -> int:
        wordnet_id = imagenet.WORDNET_ID.search(name)
        return known.get(wordnet_id[0], UNLABELLED) if wordnet_id else UNLABELLED

    return Classes(tuple(imagenet.labels()), of_path)


def of_sub_folders(listed: Mapping[Path, Sequence[str]]) -> Classes:
    """In alphabetical order. `listed` has the paths of each folder's photos."""
    found = {sub_folder(folder, name) for folder, names in listed.items() for name in names}
    if len(found) < 2:
        raise InputError(f"{min(found)} is the only class. Each class needs its own sub-folder.")
    index = {label: position for position, label in enumerate(sorted(found, key=_alphabetical))}
    return Classes(tuple(index), lambda name: index[sub_folder(Path(), name)])


def _alphabetical(label: str) -> tuple[str, str]:
    return unicodedata.normalize("NFD", label).casefold(), label


def sub_folder(folder: Path, name: str) -> str:
    first, inside, _ = name.partition("/")
    if not inside:
        raise InputError(
            f"{folder / name} is in no class's sub-folder. "
            "Name the folder that holds the classes' folders."
        )
    # macOS spells an accent as a character of its own.
    return unicodedata.normalize("NFC", first)
