"""A frame: each view's markup, and the pictures that the markup refers to by content."""

import json
import struct
from collections.abc import Mapping, Sequence, Set

import numpy as np

from nin_viz.render.colours import Palette


class Pictures:
    def __init__(self) -> None:
        self.blobs: dict[str, bytes] = {}

    def indexed(self, indices: np.ndarray, palette: Palette) -> dict[str, object]:
        """One (h, w) picture or a stack of them, as one byte a pixel."""
        return {
            "indices": self._add("i", indices.tobytes()),
            "palette": self._add("p", palette.rgba.tobytes()),
            "height": indices.shape[-2],
            "width": indices.shape[-1],
        }

    def jpeg(self, data: bytes) -> dict[str, object]:
        return {"jpeg": self._add("jpeg", data)}

    def _add(self, kind: str, data: bytes) -> str:
        name = f"{kind}{hash(data):x}"
        self.blobs[name] = data
        return name


def encode(views: Sequence[str], blobs: Mapping[str, bytes], already_sent: Set[str]) -> bytes:
    """The length of a JSON header, the header, then each blob that the last frame lacked."""
    fresh = {name: data for name, data in blobs.items() if name not in already_sent}
    header = {
        "views": views,
        "fresh": [(name, len(data)) for name, data in fresh.items()],
        "kept": [name for name in blobs if name not in fresh],
    }
    text = json.dumps(header).encode()
    return b"".join((struct.pack("<I", len(text)), text, *fresh.values()))
