"""Recent runs, and what was worked out from them, so that a drag repeats nothing."""

import functools
import threading
from collections.abc import Callable, Container, Hashable
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from nin_viz.images.decode import Photo
from nin_viz.models.network import Network
from nin_viz.models.run import Run
from nin_viz.models.settings import Settings

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_REMEMBERED_PER_RUN = 32


class RunCache:
    """A run takes 10 to 20 MB. Drags churn through branches, so those are counted apart."""

    def __init__(self, as_trained: int = 16, branches: int = 24) -> None:
        self._lock = threading.Lock()
        self._as_trained: LRUCache[tuple[Photo, Network], Run] = LRUCache(as_trained)
        self._branches: LRUCache[tuple[Photo, Run, Settings], Run] = LRUCache(branches)

    def run(self, network: Network, photo: Photo, settings: Settings) -> Run:
        with self._lock:
            if (root := self._as_trained.get((photo, network))) is None:
                seen = network.card.preprocessing.fitted(photo)
                root = self._as_trained[photo, network] = Run(network, seen)
            if not settings.changed:
                return root
            return self._branches.setdefault((photo, root, settings), root.branch(settings))

    def keep_only(self, photos: Container[Photo]) -> None:
        with self._lock:
            for key in [key for key in self._as_trained if key[0] not in photos]:
                del self._as_trained[key]
            for branch in [key for key in self._branches if key[0] not in photos]:
                del self._branches[branch]


RUNS = RunCache()


def per_run(
    function: Callable[Concatenate[Run, _Arguments], _Result],
) -> Callable[Concatenate[Run, _Arguments], _Result]:
    """Remember recent results for as long as their run lives. They must not refer to the run."""
    memories: WeakKeyDictionary[Run, LRUCache[Hashable, _Result]] = WeakKeyDictionary()
    lock = threading.Lock()

    @functools.wraps(function)
    def remembered(run: Run, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        key = args, tuple(kwargs.items())
        with lock:
            if run not in memories:
                memories[run] = LRUCache(_REMEMBERED_PER_RUN)
            memory = memories[run]
            if key in memory:
                return memory[key]
        result = function(run, *args, **kwargs)
        with lock:
            memory[key] = result
        return result

    return remembered
