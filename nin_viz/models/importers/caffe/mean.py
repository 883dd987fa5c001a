"""The mean image that a Caffe network subtracts from its input."""

from pathlib import Path
from tokenize import TokenError

import numpy as np
from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.models.importers.caffe.blobs import blob_tensor, finite_tensor
from nin_viz.models.importers.caffe.files import parse_binary, read_bytes
from nin_viz.models.importers.caffe.schema import Blob


def read_mean(path: Path) -> Tensor:
    """(3, H, W), in the file's channel order, from a .binaryproto or a .npy."""
    data = read_bytes(path)
    if data.startswith(b"\x93NUMPY"):
        mean = _read_npy(path)
    else:
        mean = blob_tensor(parse_binary(data, Blob, path.name))
    if mean.shape[:-2] not in ((3,), (1, 3)) or not mean.numel():
        raise InputError(f"{path.name} is shaped {tuple(mean.shape)}. A mean image is (3, H, W).")
    return mean.reshape(mean.shape[-3:])


def _read_npy(path: Path) -> Tensor:
    try:
        # Mapped, so that a false shape in the header allocates nothing.
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except ValueError, TypeError, EOFError, OverflowError, SyntaxError, TokenError:
        raise InputError(f"{path.name} is truncated or damaged, or holds no numbers.") from None
    if array.dtype.kind not in "fiu":
        raise InputError(f"{path.name} holds {array.dtype}, not real numbers.")
    return finite_tensor(array)
