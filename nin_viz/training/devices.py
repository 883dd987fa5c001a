"""Where training runs, and what makes it quick on a GPU. On a CPU these change nothing."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import torch

_Inputs = ParamSpec("_Inputs")
_Result = TypeVar("_Result")


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision(device: torch.device) -> torch.autocast:
    # bf16, since activations near 80 have squares that overflow fp16.
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


def compiled(
    function: Callable[_Inputs, _Result], device: torch.device
) -> Callable[_Inputs, _Result]:
    """Each new size of input costs up to a minute, which only a long run earns back."""
    if device.type != "cuda":
        return function
    torch.backends.cudnn.benchmark = True
    return torch.compile(function, dynamic=False)
