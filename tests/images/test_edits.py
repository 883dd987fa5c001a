import numpy as np
import pytest

from nin_viz import Edits
from nin_viz.images.inputs import Box, NetworkInput


@pytest.mark.parametrize(("shift", "expected"), [(2, [1, 0, 0, 1, 2]), (-1, [1, 2, 3, 4, 4])])
def test_a_shift_mirrors_the_edge_into_the_gap(shift, expected):
    seen = NetworkInput(np.arange(5, dtype=np.uint8).repeat(3).reshape(1, 5, 3), Box())
    assert Edits(shift=shift).applied(seen).pixels[0, :, 0].tolist() == expected


@pytest.mark.parametrize(("x", "columns"), [(0.5, [4, 5]), (0.25, [0]), (0.05, []), (1, [])])
def test_a_patch_is_placed_on_the_photo_not_on_the_crop(x, columns):
    seen = NetworkInput(np.zeros((10, 10, 3), np.uint8), Box(0.25, 0, 0.75, 1))
    edited = Edits(patch=(x, 0.3), patch_size=0.2).applied(seen).pixels
    assert np.argwhere(edited[..., 0]).tolist() == [[r, c] for r in (2, 3) for c in columns]
    assert not seen.pixels.any()
