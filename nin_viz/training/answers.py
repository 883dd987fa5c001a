"""The true class of each photo, from its sub-folder's name or from a CSV file."""

import codecs
import csv
import io
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from nin_viz.errors import InputError
from nin_viz.images.inputs import Box
from nin_viz.images.photo_files import photo_names
from nin_viz.models.imagenet import WORDNET_ID, wordnet_classes
from nin_viz.training.classes import sub_folder

_COLUMNS = ("file", "class")


def from_folders(folder: Path, labels: Sequence[str]) -> dict[str, int]:
    classes = _Classes(labels)
    answers = {}
    for name in photo_names(folder):
        try:
            first = sub_folder(folder, name)
        except InputError as error:
            raise InputError(f"{error} Or give --labels.") from error
        answers[name] = classes.index(first, f"Sub-folder of {folder}")
    return answers


class LabelsFile:
    """A CSV file with the columns file, class and perhaps boxes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._rows = _rows(path)

    def answers(self, folder: Path, labels: Sequence[str]) -> dict[str, int]:
        classes = _Classes(labels)
        answers: dict[str, int] = {}
        for where, name, cells in self._rows:
            answer = cells.get("class", "")
            if not name or not answer:
                raise InputError(f"{where}: the file or the class is missing.")
            if name in answers:
                raise InputError(f"{where}: {name} is listed twice.")
            answers[name] = classes.index(answer, where)
        if not any((folder / name).exists() for name in answers):
            raise InputError(f"{self._path} lists no file that is in {folder}.")
        return answers

    def boxes(self) -> dict[str, list[Box]]:
        return {
            name: [_box(text, where) for text in cells.get("boxes", "").split(";") if text.strip()]
            for where, name, cells in self._rows
        }


def _box(text: str, where: str) -> Box:
    with suppress(ValueError):
        left, top, right, bottom = map(float, text.split())
        if 0 <= left <= right <= 1 and 0 <= top <= bottom <= 1:
            return Box(left, top, right, bottom)
    raise InputError(f"{where}: a box is `left top right bottom`, each from 0 to 1, not {text!r}.")


class _Classes:
    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._exact = {str(index): [index] for index in range(len(labels))}
        self._loose: dict[str, list[int]] = {}
        for index, label in enumerate(labels):
            self._loose.setdefault(_plain(label), []).append(index)
        # ImageNet has both a Cardigan and a cardigan.
        for label in labels:
            self._exact[label] = [i for i in self._loose[_plain(label)] if labels[i] == label]
        self._wordnet = wordnet_classes() if len(labels) == len(wordnet_classes()) else {}

    def index(self, text: str, where: str) -> int:
        if (wordnet_id := WORDNET_ID.match(text)) and wordnet_id[0] in self._wordnet:
            return self._wordnet[wordnet_id[0]]
        found = self._exact.get(text) or self._loose.get(_plain(text), [])
        if len(found) > 1:
            raise InputError(f"{where}: {text!r} fits the classes {found}. Use one's number.")
        if not found:
            close = get_close_matches(text, self._labels, 1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise InputError(
                f"{where}: {text!r} is not a label, WordNet id or number "
                f"(0 to {len(self._labels) - 1}) of the model's classes. Is --model right?{hint}"
            )
        return found[0]


def _plain(label: str) -> str:
    return unicodedata.normalize("NFC", label).replace("_", " ").replace("-", " ").casefold()


def _rows(path: Path) -> list[tuple[str, str, dict[str, str]]]:
    """The place, file and cells of each row that is not blank."""
    text = _text(path)
    # The header picks the delimiter: other columns may hold any of them.
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        rows = ([cell.strip() for cell in row] for row in reader)
        filled = (row for row in rows if any(row) and not row[0].startswith("sep="))
        try:
            header = [cell.casefold() for cell in next(filled, [])]
            if set(_COLUMNS) <= set(header):
                cells = (dict(zip(header, row, strict=False)) for row in filled)
                return [
                    (f"{path}, line {reader.line_num}", c.get("file", "").replace("\\", "/"), c)
                    for c in cells
                ]
        except csv.Error as error:
            raise InputError(f"{path} is not a CSV file: {error}.") from error
    raise InputError(f"{path} must be a CSV file whose first row has the columns file and class.")


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:  # Excel's plain "CSV"
        return data.decode("cp1252", "replace")
