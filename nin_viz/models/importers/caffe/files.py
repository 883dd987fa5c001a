"""From Caffe's binary and text files to messages."""

import codecs
import re
from pathlib import Path

from google.protobuf import text_format
from google.protobuf.message import DecodeError

from nin_viz.errors import InputError
from nin_viz.models.importers.caffe.schema import Message, Net

_LARGEST_BINARY = 2**31 - 1  # protobuf's own limit
_LARGEST_TEXT = 2**20  # ten times ResNet-152's


def read_bytes(path: Path, limit: int = _LARGEST_BINARY) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path.name} is too large for a Caffe file of its kind.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None


def parse_binary(data: bytes, kind: Message, name: str) -> Message:
    if data.startswith(b"\x89HDF"):
        raise InputError(f"{name} is an HDF5 file. Save it from Caffe in the binary format.")
    try:
        return kind.FromString(data)
    except DecodeError, UnicodeDecodeError:
        raise InputError(f"{name} is truncated or damaged, or is not a Caffe file.") from None


def read_definition(path: Path) -> tuple[Message, str | None]:
    """The net, and a refusal of its first unknown field.

    That refusal can wait: most unknown fields belong to a layer that is better refused by type.
    """
    data = read_bytes(path, _LARGEST_TEXT)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = re.sub(r"\r\n?", "\n", data.decode("utf-16" if wide else "utf-8-sig", "replace"))
    try:
        try:
            return text_format.Parse(text, Net()), None
        except text_format.ParseError as error:
            unknown = re.search(r'has no field named "(\w+)"', str(error))
            if not unknown:
                raise
            return text_format.Parse(text, Net(), allow_unknown_field=True), (
                f"Line {error.GetLine()} of {path.name} sets {unknown[1]}, which is not supported."
            )
    except (text_format.ParseError, ValueError, RecursionError) as error:
        raise InputError(
            f"{path.name} is truncated or damaged, or is not a prototxt: {str(error)[:200]!r}"
        ) from None
