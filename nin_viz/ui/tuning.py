"""Settings of the whole process that a live drag, a full room and private uploads need."""

import ctypes
import gc
import platform

import torch
from starlette.formparsers import MultiPartParser

from nin_viz.images.decode import MAX_BYTES

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # glibc's names for them


def tune_process() -> None:
    # The streams run side by side, and each is quickest on a core of its own.
    torch.set_num_threads(1)
    # Starlette would write uploads over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    gc.freeze()  # later collections need not walk torch's own objects
    if _GLIBC:
        # Above a frame's maps, which would go back to the system and be faulted in again, but
        # below a photo being decoded, which would leave a hole in the heap.
        _GLIBC.mallopt(_MMAP_THRESHOLD, 3_400_000)
        _GLIBC.mallopt(_TRIM_THRESHOLD, 128 << 20)
        # Each of a class's threads would otherwise keep a heap of its own at its peak size.
        _GLIBC.mallopt(_ARENA_MAX, 1)


def return_free_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
