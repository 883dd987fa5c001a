"""Caffe's arrays."""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.models.importers.caffe.schema import Message


def blob_tensor(blob: Message) -> Tensor:
    """With four axes. Old files always have four, and put ones in front to make them up."""
    old = (blob.num, blob.channels, blob.height, blob.width)
    shape = old if any(old) else tuple(blob.shape.dim)
    if not 0 < len(shape) <= 4 or min(shape) < 1:
        raise InputError(f"An array's shape is damaged or not supported: {shape[:8]}.")
    dtype = np.dtype("<f8" if blob.double_data else "<f4")
    data = b"".join(blob.double_data or blob.data)
    if len(data) != math.prod(shape) * dtype.itemsize:
        raise InputError(
            f"An array is truncated or damaged: its shape is {shape}, "
            f"but it holds {len(data) // dtype.itemsize} numbers."
        )
    return finite_tensor(np.frombuffer(data, dtype).reshape((1, 1, 1, *shape)[-4:]))


def finite_tensor(array: NDArray[np.generic]) -> Tensor:
    with np.errstate(all="ignore"):
        copy = np.array(array, np.float32, order="C")
    if not np.isfinite(copy).all():
        raise InputError("An array is damaged: some of its numbers are not finite.")
    return torch.from_numpy(copy)
