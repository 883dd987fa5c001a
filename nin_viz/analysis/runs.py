"""Recent runs, and what was worked out from them, so that a drag repeats nothing."""

import functools
import threading
from collections.abc import Callable, Container, Hashable
from typing import Concatenate
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from nin_viz.images.decode import Photo
from nin_viz.images.edits import UNEDITED, Edits
from nin_viz.models.network import Network
from nin_viz.models.run import Run
from nin_viz.models.settings import Settings

_Key = tuple[Photo, Network, int | None, Edits, Settings]

_REMEMBERED_PER_RUN = 64


class RunCache:
    """A run takes 10 to 20 MB. Drags churn through variants, so those are counted apart."""

    def __init__(self, lasting: int = 26, passing: int = 10) -> None:
        self._lock = threading.RLock()
        self._lasting: LRUCache[_Key, Run] = LRUCache(lasting, _cost)
        self._passing: LRUCache[_Key, Run] = LRUCache(passing, _cost)

    def run(
        self,
        network: Network,
        photo: Photo,
        size: int | None,
        edits: Edits,
        settings: Settings,
        *,
        lasting: bool = False,
    ) -> Run:
        """`lasting` is for a variant that a whole drag needs, and others' drags must not evict."""
        key = photo, network, size, edits, settings
        is_original = not settings.changed and edits == UNEDITED
        with self._lock:
            if run := self._lasting.get(key):
                return run
            run = self._passing.pop(key, None) or self._new_run(*key)
            (self._lasting if lasting or is_original else self._passing)[key] = run
            return run

    def forget(self, photos: Container[Photo]) -> None:
        with self._lock:
            for cache in (self._lasting, self._passing):
                for key in [key for key in cache if key[0] in photos]:
                    del cache[key]

    def _new_run(
        self, photo: Photo, network: Network, size: int | None, edits: Edits, settings: Settings
    ) -> Run:
        if settings.changed:
            return self.run(network, photo, size, edits, Settings()).branch(settings)
        if edits != UNEDITED:
            return Run(
                network, edits.applied(self.run(network, photo, size, UNEDITED, settings).seen)
            )
        return Run(network, network.card.preprocessing.fitted(photo, size))


def _cost(run: Run) -> float:
    """In runs at the usual size."""
    height, width = run.seen.pixels.shape[:2]
    return float(height * width / run.network.card.preprocessing.size**2)


RUNS = RunCache()


def per_run[**Arguments, Result](
    function: Callable[Concatenate[Run, Arguments], Result],
) -> Callable[Concatenate[Run, Arguments], Result]:
    """Remember recent results for as long as their run lives. They must not refer to the run."""
    memories: WeakKeyDictionary[Run, LRUCache[Hashable, Result]] = WeakKeyDictionary()
    lock = threading.Lock()

    @functools.wraps(function)
    def remembered(run: Run, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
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
