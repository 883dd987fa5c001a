"""Who is here, and the photos that each has uploaded. Uploads exist only in this memory."""

import asyncio
import itertools
import secrets
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakSet

from nin_viz.analysis.runs import RUNS
from nin_viz.analysis.stage import Stage
from nin_viz.errors import InputError
from nin_viz.images.decode import Photo, load_image
from nin_viz.images.isolated import open_upload
from nin_viz.images.samples import full_size_sample, load_sample, samples
from nin_viz.scene import Scene

MOST_UPLOADS = 12
MOST_BYTES = 400_000_000  # of all visitors' uploads
# Long enough for a dropped connection to come back.
GRACE_SECONDS = 30.0

# Decoding at the pixel limit takes about a gigabyte, so uploads take turns.
_DECODING = threading.Lock()


@dataclass(frozen=True)
class Upload:
    photo: Photo  # the working copy
    file: bytes  # for exports at full size

    @property
    def size(self) -> int:
        return len(self.file) + self.photo.pixels.nbytes


class Visitor:
    def __init__(self, admit: Callable[[Upload], None]) -> None:
        self._admit = admit
        self.token = secrets.token_hex(16)
        self.uploads: dict[str, Upload] = {}
        self.sockets = 0
        # However many sockets they open, a visitor has one frame of each stream in the works.
        self.turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.left_at: float | None = None
        self._numbers = itertools.count(1)

    def add(self, file: bytes, name: str) -> str:
        """Keep a photo, in place of the oldest if there are too many. Returns its scene name."""
        with _DECODING:
            upload = Upload(open_upload(file, name), file)
            self._admit(upload)
            key = f"upload-{next(self._numbers)}"
            # Replaced, not changed: the socket's threads read it meanwhile.
            self.uploads = dict([*self.uploads.items(), (key, upload)][-MOST_UPLOADS:])
        return key

    @property
    def size(self) -> int:
        return sum(upload.size for upload in self.uploads.values())

    def has(self, photo: str) -> bool:
        return photo in samples() or photo in self.uploads

    def stage(self, scene: Scene, held: Scene | None = None) -> Stage:
        if scene.photo in samples():
            return Stage(scene, load_sample(scene.photo), held)
        return Stage(scene, self._upload(scene.photo).photo, held)

    def full_size(self, photo: str) -> Photo:
        with _DECODING:
            if photo in samples():
                return full_size_sample(photo)
            return load_image(self._upload(photo).file)

    def _upload(self, name: str) -> Upload:
        if upload := self.uploads.get(name):
            return upload
        raise InputError("That upload is no longer here. Upload it again.")


class Visitors:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_token: dict[str, Visitor] = {}
        self._uploaded: WeakSet[Photo] = WeakSet()

    def arrive(self, token: str | None = None) -> Visitor:
        """The visitor with this token if they are still known, or else a new one."""
        with self._lock:
            visitor = self._by_token.get(token or "") or Visitor(self._admit)
            visitor.left_at = None
            self._by_token[visitor.token] = visitor
            return visitor

    def find(self, token: str) -> Visitor | None:
        return self._by_token.get(token)

    def forget_departed(self, now: float) -> None:
        """Drop those who left long enough ago, with everything computed from their photos."""
        with self._lock:
            for visitor in list(self._by_token.values()):
                if visitor.left_at is None:
                    continue
                if visitor.sockets:  # only Streamlit's own connection dropped
                    visitor.left_at = now
                elif now - visitor.left_at >= GRACE_SECONDS:
                    visitor.uploads = {}
                    del self._by_token[visitor.token]
            present = list(self._by_token.values())
            kept = {upload.photo for visitor in present for upload in visitor.uploads.values()}
            RUNS.forget(set(self._uploaded) - kept)

    def _admit(self, upload: Upload) -> None:
        """Make room, from the oldest photos of whoever holds most. All keep their newest."""
        with self._lock:
            everyone = self._by_token.values()
            fixed = sum(list(v.uploads.values())[-1].size for v in everyone if v.uploads)
            if fixed + upload.size > MOST_BYTES:
                raise InputError("The server has no room for more photos. Try a smaller one.")
            while sum(each.size for each in everyone) + upload.size > MOST_BYTES:
                largest = max((v for v in everyone if len(v.uploads) > 1), key=lambda v: v.size)
                largest.uploads = dict(list(largest.uploads.items())[1:])
            self._uploaded.add(upload.photo)


VISITORS = Visitors()
