"""Convolution by Winograd's algorithm (Lavin and Gray, 2016), which is quicker on a CPU.

A 4×4 tile of outputs takes 36 products for a 3×3 filter where the direct way takes 144, and 64
for a 5×5 filter where it takes 400. Rounding moves the results by about 5 parts in a million.
"""

import math
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from nin_viz.models.layers import Conv

TILE = 4
_POINTS = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5)
# Tiles of so many values stay in the processor's cache from one step to the next.
_CHUNK_VALUES = 1_500_000


def suits(layer: Conv) -> bool:
    """With few input channels, the transforms cost more than they save."""
    keeps_size = layer.stride == 1 and layer.padding == layer.kernel // 2
    return keeps_size and layer.kernel in (3, 5) and layer.inputs // layer.groups >= 16


def suits_one_photo(layer: Conv) -> bool:
    """Transformed filters are larger, and one photo does not repay reading very large ones."""
    return suits(layer) and layer.inputs * layer.outputs // layer.groups <= 100_000


def convolve(maps: Tensor, weight: Tensor, groups: int = 1) -> Tensor:
    """`conv2d` with stride 1, no bias and the padding that keeps the size. Channels come last."""
    parts = zip(maps.chunk(groups, 1), weight.chunk(groups), strict=True)
    return _joined([_Convolution.apply(*part) for part in parts])


class Prepared(nn.Conv2d):
    """A convolution whose weights never change, so that they are transformed only once."""

    def __init__(self, layer: Conv, plain: nn.Module) -> None:
        shape = layer.inputs, layer.outputs, layer.kernel
        super().__init__(*shape, padding=layer.padding, groups=layer.groups, device="meta")
        self.load_state_dict(plain.state_dict(), assign=True)
        parts = self.weight.detach().chunk(self.groups)
        # Stored the way round in which a product reads them.
        self._filters = [_transformed(part).mT.contiguous().mT for part in parts]

    def forward(self, input: Tensor) -> Tensor:
        if torch.is_grad_enabled():
            return super().forward(input)
        assert self.bias is not None
        parts = zip(input.chunk(self.groups, 1), self._filters, strict=True)
        return _joined([_forward(*part)[0] for part in parts]).add_(self.bias.view(-1, 1, 1))


def _joined(groups: list[Tensor]) -> Tensor:
    return groups[0] if len(groups) == 1 else torch.cat(groups, 1)


@cache
def _transforms(kernel: int) -> tuple[Tensor, Tensor, Tensor]:
    """For flattened inputs, filters and outputs: polynomials at `_POINTS` and at infinity."""
    side = TILE + kernel - 1
    points = torch.tensor(_POINTS[: side - 1], dtype=torch.float64)

    def values(terms: int) -> Tensor:
        return torch.cat([points[:, None] ** torch.arange(terms), torch.eye(terms)[-1:]])

    inputs, filters, outputs = (
        matrix.contiguous() for matrix in (values(side).inverse().T, values(kernel), values(TILE).T)
    )
    return (
        torch.kron(inputs, inputs).float(),
        torch.kron(filters, filters).float(),
        torch.kron(outputs, outputs).float(),
    )


def _tiles(maps: Tensor, margin: int) -> Tensor:
    """(N, C, H, W) to (cells of a tile with its margin, tiles × C)."""
    rows, columns = maps.shape[2:]
    edges = (0, 0, margin, margin + -columns % TILE, margin, margin + -rows % TILE)
    side = TILE + 2 * margin
    cells = maps.permute(0, 2, 3, 1)
    padded = functional.pad(cells, edges) if any(edges) else cells
    tiles = padded.unfold(1, side, TILE).unfold(2, side, TILE)
    return tiles.permute(4, 5, 0, 1, 2, 3).reshape(side * side, -1)


def _mix(transform: Tensor, tiles: Tensor, channels: int) -> Tensor:
    return (transform @ tiles.flatten(1)).view(len(transform), -1, channels)


def _overlap_add(tiles: Tensor, into: Tensor) -> None:
    """The transpose of `_tiles`."""
    count, channels, rows, columns = into.shape
    side = math.isqrt(len(tiles))
    margin, down, across = (side - TILE) // 2, -(-rows // TILE), -(-columns // TILE)
    tiles = tiles.view(side, side, count, down, across, channels).permute(2, 3, 0, 4, 1, 5)
    if margin:
        total = tiles.new_zeros(count, down + 1, TILE, across + 1, TILE, channels)
        for y, band in enumerate(tiles.split(TILE, 2)):
            for x, block in enumerate(band.split(TILE, 4)):
                height, width = block.shape[2], block.shape[4]
                total[:, y : y + down, :height, x : x + across, :width] += block
        tiles = total
    whole = tiles.flatten(3, 4).flatten(1, 2).permute(0, 3, 1, 2)
    into.copy_(whole[:, :, margin : margin + rows, margin : margin + columns])


def _transformed(weight: Tensor) -> Tensor:
    """(cells of a tile with its margin, outputs, inputs)."""
    _, inputs, kernel, _ = weight.shape
    return _mix(_transforms(kernel)[1], weight.permute(2, 3, 0, 1).reshape(kernel**2, -1), inputs)


def _kernel(filters: Tensor) -> int:
    return math.isqrt(len(filters)) - TILE + 1


def _chunk(maps: Tensor, filters: Tensor) -> int:
    """How many photos to take at once. Each chunk reads all the filters, so large ones ask more."""
    values = len(filters) * filters.shape[1] * maps.shape[2] * maps.shape[3] // TILE**2
    return max(1, max(_CHUNK_VALUES, filters.numel()) // values)


def _forward(maps: Tensor, filters: Tensor) -> tuple[Tensor, list[Tensor]]:
    """The result, and each chunk's transformed tiles."""
    (count, inputs, rows, columns), outputs = maps.shape, filters.shape[1]
    of_inputs, _, to_outputs = _transforms(kernel := _kernel(filters))
    result = maps.new_empty(count, rows, columns, outputs).permute(0, 3, 1, 2)
    kept, chunk = [], _chunk(maps, filters)
    for part, into in zip(maps.split(chunk), result.split(chunk), strict=True):
        kept.append(_mix(of_inputs, _tiles(part, kernel // 2), inputs))
        _overlap_add(_mix(to_outputs, kept[-1] @ filters.mT, outputs), into)
    return result, kept


class _Convolution(torch.autograd.Function):
    """Autograd's own way back through overlapping tiles would cost all that they save."""

    @staticmethod
    def forward(ctx: Any, maps: Tensor, weight: Tensor) -> Tensor:
        filters = _transformed(weight)
        result, kept = _forward(maps, filters)
        ctx.save_for_backward(filters, *kept)
        return result

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor]:
        filters, *kept = ctx.saved_tensors
        of_inputs, of_filters, to_outputs = _transforms(kernel := _kernel(filters))
        _, outputs, inputs = filters.shape
        count, _, rows, columns = gradient.shape
        for_maps = gradient.new_empty(count, rows, columns, inputs).permute(0, 3, 1, 2)
        for_filters = torch.empty_like(filters)
        chunk, wanted = _chunk(gradient, filters), ctx.needs_input_grad[0]
        chunks = zip(gradient.split(chunk), for_maps.split(chunk), kept, strict=True)
        for index, (part, into, tiles) in enumerate(chunks):
            products = _mix(to_outputs.T, _tiles(part, 0), outputs)
            for_filters.baddbmm_(products.mT, tiles, beta=min(index, 1))
            if wanted:
                _overlap_add(_mix(of_inputs.T, products @ filters, inputs), into)
        flat = _mix(of_filters.T, for_filters, inputs)
        for_weight = flat.view(kernel, kernel, outputs, inputs).permute(2, 3, 0, 1)
        return for_maps if wanted else None, for_weight
