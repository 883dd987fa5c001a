"""A photo to a network's input, with the geometry that maps back."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import torch
from PIL import Image
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn import functional

from nin_viz.images.decode import Photo
from nin_viz.images.working import working_copy
from nin_viz.records import Record

# A panorama's input, in units of the nominal size. Past these it is squeezed.
_SHORTEST_SIDE, _LONGEST_SIDE = 0.4, 4.0

MEAN_IMAGE, WHITENING = "input_mean", "input_whitening"


class Box(NamedTuple):
    """A rectangle, in fractions of a picture's width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    def within(self, outer: Box) -> Box:
        """This part of `outer`, in fractions of the picture that holds `outer`."""
        width, height = outer.right - outer.left, outer.bottom - outer.top
        return Box(
            outer.left + self.left * width,
            outer.top + self.top * height,
            outer.left + self.right * width,
            outer.top + self.bottom * height,
        )

    def locate(self, x: float, y: float) -> tuple[float, float]:
        """A point of the picture, in fractions of this box."""
        return (x - self.left) / (self.right - self.left), (y - self.top) / (self.bottom - self.top)

    def in_pixels(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Left, top, width and height, with at least one pixel."""
        left, top, right, bottom = map(round, self.scaled(width, height))
        return left, top, max(1, right - left), max(1, bottom - top)

    def scaled(self, width: float, height: float) -> tuple[float, float, float, float]:
        return self.left * width, self.top * height, self.right * width, self.bottom * height


@dataclass(frozen=True, eq=False)
class NetworkInput:
    pixels: np.ndarray  # uint8 (H, W, 3): what the network sees
    crop: Box  # the part of the photo that they show


class Preprocessing(Record):
    """`whole` keeps the photo's shape at the area of size × size; `centre` crops a square."""

    size: PositiveInt
    fit: Literal["whole", "centre"]
    multiple: PositiveInt = 1  # of a whole photo's sides, so that the last map's cells tile it
    mean: tuple[float, float, float]  # of RGB values from 0 to 255
    deviation: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = (1.0, 1.0, 1.0)
    order: Literal["rgb", "bgr"] = "rgb"  # in which the network takes the channels
    length: PositiveFloat | None = None  # each input loses its own mean and is scaled to this
    # Applied last, and stored with the weights.
    tensors: tuple[Literal["input_mean", "input_whitening"], ...] = ()

    def fitted(self, photo: Photo, size: int | None = None) -> NetworkInput:
        if size is not None:
            return self.model_copy(update={"size": size}).fitted(photo)
        height, width = photo.pixels.shape[:2]
        if self.fit == "whole":
            crop = Box()
            shape = self.side(width / height), self.side(height / width)
        else:
            x, y = (max(0.0, 1 - ratio) / 2 for ratio in (height / width, width / height))
            crop = Box(x, y, 1 - x, 1 - y)
            shape = self.size, self.size
        image = Image.fromarray(working_copy(photo).pixels)
        resized = image.resize(shape, Image.Resampling.BICUBIC, crop.scaled(*image.size))
        return NetworkInput(np.array(resized), crop)

    def batch(self, pixels: np.ndarray, tensors: Mapping[str, Tensor] | None = None) -> Tensor:
        """(H, W, 3) or (N, H, W, 3) RGB pixels, as the (N, 3, H, W) that the network takes."""
        ordered = torch.tensor(pixels[..., ::-1].copy() if self.order == "bgr" else pixels)
        values = ordered.reshape(-1, *ordered.shape[-3:]).permute(0, 3, 1, 2)
        values = (values - self.in_order(self.mean)) / self.in_order(self.deviation)
        if self.length:
            values = values - values.mean((1, 2, 3), keepdim=True)
            values = self.length * functional.normalize(values, dim=(1, 2, 3), eps=1e-3)
        if tensors and MEAN_IMAGE in tensors:
            values = values - tensors[MEAN_IMAGE]
        if tensors and WHITENING in tensors:
            values = (values.flatten(1) @ tensors[WHITENING]).view(values.shape)
        return values

    def tensor_shape(self, name: str) -> tuple[int, ...]:
        return (3, self.size, self.size) if name == MEAN_IMAGE else (3 * self.size**2,) * 2

    def in_order(self, rgb: tuple[float, float, float]) -> Tensor:
        """As (3, 1, 1), in the network's order."""
        return torch.tensor(rgb[::-1] if self.order == "bgr" else rgb).view(3, 1, 1)

    def side(self, ratio_to_other: float) -> int:
        share = min(max(math.sqrt(ratio_to_other), _SHORTEST_SIDE), _LONGEST_SIDE)
        return self.multiple * max(1, round(share * self.size / self.multiple))
