"""Settings of the whole process that a live drag and private uploads need."""

import ctypes
import gc
import platform

import torch
from starlette.formparsers import MultiPartParser

from nin_viz.images.decode import MAX_BYTES

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for them


def tune_process() -> None:
    # The streams run side by side, and each is quickest on a core of its own.
    torch.set_num_threads(1)
    # Starlette would write uploads over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    gc.freeze()  # later collections need not walk torch's own objects
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each frame's maps go back to the system, and are faulted in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_TRIM_THRESHOLD, 256 << 20)
