"""Who is here, and the photos that each has uploaded. Uploads exist only in this memory."""

import itertools
import secrets
import threading
from dataclasses import dataclass

from nin_viz.analysis.runs import RUNS
from nin_viz.analysis.stage import Stage
from nin_viz.errors import InputError
from nin_viz.images.decode import Photo, load_image
from nin_viz.images.inputs import working_copy
from nin_viz.images.samples import load_sample, samples
from nin_viz.scene import Scene

MOST_UPLOADS = 12
# Long enough for a dropped connection to come back.
GRACE_SECONDS = 30.0

# Decoding at the pixel limit takes about a gigabyte, so uploads take turns.
_DECODING = threading.Lock()


@dataclass(frozen=True)
class Upload:
    photo: Photo  # the working copy
    file: bytes  # for exports at full size


class Visitor:
    def __init__(self) -> None:
        self.token = secrets.token_hex(16)
        self.uploads: dict[str, Upload] = {}
        self.sockets = 0
        self.left_at: float | None = None
        self._numbers = itertools.count(1)

    def add(self, file: bytes, name: str) -> str:
        """Keep a photo, in place of the oldest if there are too many. Returns its scene name."""
        with _DECODING:
            upload = Upload(working_copy(load_image(file, name)), file)
        key = f"upload-{next(self._numbers)}"
        # Replaced, not changed: the socket's threads read it meanwhile.
        self.uploads = dict([*self.uploads.items(), (key, upload)][-MOST_UPLOADS:])
        return key

    def has(self, photo: str) -> bool:
        return photo in samples() or photo in self.uploads

    def stage(self, scene: Scene, held: Scene | None = None) -> Stage:
        if scene.photo in samples():
            return Stage(scene, load_sample(scene.photo), held)
        return Stage(scene, self._upload(scene.photo).photo, held)

    def full_size(self, photo: str) -> Photo:
        if photo in samples():
            return load_sample(photo)
        with _DECODING:
            return load_image(self._upload(photo).file)

    def _upload(self, name: str) -> Upload:
        if upload := self.uploads.get(name):
            return upload
        raise InputError("That upload is no longer here. Upload it again.")


class Visitors:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_token: dict[str, Visitor] = {}

    def arrive(self, token: str | None = None) -> Visitor:
        """The visitor with this token if they are still known, or else a new one."""
        with self._lock:
            visitor = self._by_token.get(token or "") or Visitor()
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
        uploaded = {upload.photo for visitor in present for upload in visitor.uploads.values()}
        RUNS.keep_only(uploaded | {load_sample(name) for name in samples()})


VISITORS = Visitors()
