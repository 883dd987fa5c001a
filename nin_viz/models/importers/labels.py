"""Class names from the files that people keep them in: lists, tables and JSON."""

import csv
import json
import re
from collections.abc import Sequence
from pathlib import Path

from nin_viz.errors import InputError

_MOST_BYTES = 16 * 2**20
_INDEX = re.compile(r"-?[0-9]{1,9}(\.0+)?")
_SYNSET = re.compile(r"n[0-9]{8}")
_SYNSET_LINE = re.compile(r"n[0-9]{8}[\s,;:]+\"?([^,\"]+).*")
_NUMBERED_LINE = re.compile(r"([0-9]{1,9})(?:\s*[,;:]\s*|[.)]?\s+)(.+)")
_NAME_HEADING = re.compile(
    r"((class|label|category|display)[ _-]?)?names?|class(es)?|labels?|category", re.IGNORECASE
)


def read_labels(path: Path, count: int) -> tuple[str, ...]:
    """The names of `count` classes, in the order of the network's outputs."""
    try:
        names = [" ".join(name.split()) for name in _read(path, count)]
        if len(names) != count:
            raise InputError(f"it has {len(names)} names, and the network has {count} classes.")
        if "" in names:
            raise InputError(f"class {names.index('')} (counting from 0) has no name.")
    except InputError as error:
        raise InputError(f"Cannot use the labels in {path.name}: {error}") from None
    return tuple(names)


def _read(path: Path, count: int) -> list[str]:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError("it is too large to be a list of names.")
        text = path.read_text(encoding="utf-8-sig").rstrip()
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError("it is not UTF-8 text. Save it as UTF-8.")
    suffix = path.suffix.lower()
    if suffix == ".json" or re.match(r"\s*(\{|\[\s*[\"'\[{])", text):
        return _from_json(text)
    lines = [f"{line}\n" for line in text.split("\n") if line.strip(" \t,;")]
    if not lines:
        return []
    if all(synsets := [_SYNSET_LINE.fullmatch(line.strip()) for line in lines]) and (
        suffix not in (".csv", ".tsv") or not re.match(r"n\d+[,;\t]", lines[0])
    ):
        return [found[1] for found in synsets if found]
    if suffix in (".csv", ".tsv") or all("\t" in line.strip() for line in lines[1:] or lines):
        return _from_table(lines, count)
    return _from_lines(lines, count)


def _from_lines(lines: list[str], count: int) -> list[str]:
    numbered = [found for line in lines if (found := _NUMBERED_LINE.fullmatch(line.strip()))]
    indices = [found[1] for found in numbered]
    # Names such as "30 mph" start with a number too, but do not count up from 0 or 1.
    if len(numbered) == len(lines) and min(map(int, indices)) <= 1:
        return _in_order(indices, [found[2].strip('"') for found in numbered])
    if _is_header(re.split("[,;]", lines[0])) and re.search("[,;]", lines[0]):
        return _from_table(lines, count)
    return _from_column([line.strip() for line in lines], count)


def _from_column(names: list[str], count: int) -> list[str]:
    if not _is_header(names[:1]):
        return names
    if len(names) == count:
        raise InputError(
            f"{names[0]!r} could be a heading or a class. If it is a heading, a name is missing; "
            "if it is a class, put the heading 'name' above it."
        )
    return names[1:]


def _from_table(lines: list[str], count: int) -> list[str]:
    try:
        tables = [list(csv.reader(lines, delimiter=mark, skipinitialspace=True)) for mark in "\t;,"]
    except csv.Error as error:
        raise InputError(f"it is not a table ({error}).") from None
    table = next((rows for rows in tables if all(len(row) > 1 for row in rows)), tables[-1])
    rows = [[cell.strip() for cell in row] for row in table]
    for row in rows:
        if len(row) != len(rows[0]):
            raise InputError(
                f"the row {row} has {len(row)} cells, and the first has {len(rows[0])}. Remove "
                "any title, and put names that hold commas in quotes."
            )
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    if len(columns) == 1:
        return _from_column(list(columns[0]), count)
    numbered = [column for column in columns if column[1:] and _are(_INDEX, column[1:])]
    headed = not _are(_INDEX, [c[0] for c in numbered]) if numbered else _is_header(rows[0])
    words = [c for c in columns if c not in numbered and not _are(_SYNSET, c[headed:])]
    if headed and len(words) != 1:
        words = [column for column in words or columns if _is_header(column[:1])]
    if len(words) != 1:
        raise InputError(
            f"it is not clear which of the columns {rows[0]} holds the names. Remove any "
            "title, and head only that column 'name'."
        )
    names = list(words[0][headed:])
    indices = [column[headed:] for column in numbered if column is not words[0]]
    # Numbers that do not count the rows, such as totals, cannot be the index.
    orders = {tuple(_in_order(c, names)) for c in [*filter(_counts, indices)] or indices[:1]}
    if len(orders) > 1:
        raise InputError("two columns could be the index, and they disagree. Remove one.")
    return list(orders.pop()) if orders else names


def _from_json(text: str) -> list[str]:
    try:
        # Objects become tuples of pairs, which keep repeated keys: ImageNet has two cranes.
        data = json.loads(text, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error}).") from None
    if isinstance(data, tuple):
        data = dict(data).get("id2label", data)
    if isinstance(data, list):
        return [_json_name(value) for value in data]
    if isinstance(data, tuple):
        keys, values = [key for key, _ in data], [value for _, value in data]
        if all(type(value) is int for value in values):
            return _in_order([str(value) for value in values], keys)
        if _are(_INDEX, keys):
            return _in_order(keys, [_json_name(value) for value in values])
        if _are(_INDEX, [str(value) for value in values]):
            return _in_order([str(value) for value in values], keys)
    raise InputError("its JSON is not a list of names, or an object that pairs them with indices.")


def _json_name(value: object) -> str:
    match value:
        case str():
            return value
        case list([str(synset), str(name)]) if _SYNSET.fullmatch(synset):
            return name
    raise InputError(f"{value!r:.60} is not a name.")


def _is_header(cells: Sequence[str]) -> bool:
    return any(_NAME_HEADING.fullmatch(cell.strip(' "\n')) for cell in cells)


def _are(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return all(map(pattern.fullmatch, cells))


def _counts(indices: Sequence[str]) -> bool:
    return _first_missing([int(float(index)) for index in indices]) is None


def _first_missing(numbers: list[int]) -> int | None:
    start = 0 if 0 in numbers else 1
    return min({*range(start, start + len(numbers))} - {*numbers}, default=None)


def _in_order(indices: Sequence[str], names: Sequence[str]) -> list[str]:
    if not _are(_INDEX, indices):
        raise InputError("its indices are too large.")
    numbers = [int(float(index)) for index in indices]
    if (missing := _first_missing(numbers)) is not None:
        raise InputError(
            f"its indices must count from 0 or 1, once each, and {missing} is missing."
        )
    return [name for _, name in sorted(zip(numbers, names, strict=True))]
