"""Where training runs, and what makes it quick on a GPU. On a CPU these change nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch

from nin_viz.errors import InputError


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def explaining_a_full_gpu() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InputError(
            "The GPU ran out of memory. The -long recipes need the most, since they keep every "
            "photo there. To train on the CPU, set CUDA_VISIBLE_DEVICES to nothing."
        ) from error


def half_precision(device: torch.device) -> torch.autocast:
    # bf16, since activations near 80 have squares that overflow fp16.
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


def compiled[**Inputs, Result](
    function: Callable[Inputs, Result], device: torch.device
) -> Callable[Inputs, Result]:
    """Each new size of input costs up to a minute, which only a long run earns back."""
    if device.type != "cuda":
        return function
    torch.backends.cudnn.benchmark = True
    return torch.compile(function, dynamic=False)
