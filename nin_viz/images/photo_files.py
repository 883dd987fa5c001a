"""Finding and reading the photos of a folder."""

import sys
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from nin_viz.errors import InputError
from nin_viz.images.decode import EXTENSIONS, Photo, load_image


def photo_names(folder: Path, linked_folders: bool = True) -> list[str]:
    """Sorted paths within `folder`. Hidden ones are thumbnails and metadata, not photos."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    inner = (path.relative_to(folder) for path in _files(folder, linked_folders, frozenset()))
    found = sorted(path for path in inner if path.suffix[1:].lower() in EXTENSIONS)
    if not found:
        raise InputError(f"There are no photos in {folder}.")
    return [path.as_posix() for path in found]


def _files(folder: Path, linked_folders: bool, above: frozenset[Path]) -> Iterator[Path]:
    """Python's own walks either skip links to folders or go round their loops."""
    above |= {folder.resolve()}
    for path in folder.glob("[!.]*"):
        if not path.is_dir():
            yield path
        elif (linked_folders or not path.is_symlink()) and path.resolve() not in above:
            yield from _files(path, linked_folders, above)


def readable_photos(folder: Path, names: Sequence[str], doing: str) -> Iterator[tuple[str, Photo]]:
    """Each name with its photo, under a progress bar. Unreadable ones are reported and skipped."""
    any_read = False
    for name in tqdm(names, doing, unit="photo", mininterval=2, delay=2):
        try:
            photo = load_image(folder / name)
        except InputError as error:
            tqdm.write(printable(f"Skipped {name}: {error}"), sys.stderr)
        else:
            any_read = True
            yield name, photo
    if not any_read:
        raise InputError(f"None of the photos in {folder} can be read.")


def printable(text: str) -> str:
    """With escapes for what a terminal would obey, and for a name's bytes that are not UTF-8."""
    risky = ("Cc", "Cs")
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in risky else c for c in text)
