import numpy as np
import pytest
import torch
from torch.nn import functional

from nin_viz.analysis.heatmaps import extent_of
from nin_viz.images.decode import Photo
from nin_viz.images.inputs import Box
from nin_viz.render.colours import HEAT, OUTLINE, Scale
from nin_viz.render.overlays import Overlay, spread


@pytest.mark.parametrize(("smooth", "mode"), [(True, "bilinear"), (False, "nearest-exact")])
def test_cells_that_tile_the_picture_spread_as_pytorch_resizes(smooth, mode):
    values = torch.randn(3, 5, generator=torch.Generator().manual_seed(0))
    expected = functional.interpolate(values[None, None], (24, 35), mode=mode)[0, 0]
    torch.testing.assert_close(spread(values, Box(), (24, 35), smooth), expected)


def test_true_cells_cover_only_their_extent():
    result = spread(torch.tensor([[1.0, 2.0]]), Box(0.25, 0, 0.75, 1), (1, 8), smooth=False)
    assert result.tolist() == [[0, 0, 1, 1, 2, 2, 0, 0]]


@pytest.mark.parametrize("shape", [(600, 400), (400, 600), (300, 1500)])
@pytest.mark.parametrize(("layer", "tolerance"), [("relu1", 0.01), ("relu3", 0.04)])
def test_a_marker_lights_the_overlay_where_it_lies(model, shape, layer, tolerance):
    height, width = shape
    short = min(shape)
    x, y, half = width // 2 + short // 6, height // 2 - short // 8, short // 20
    grey = np.full((height, width, 3), 118, np.uint8)
    marked = grey.copy()
    marked[y - half : y + half, x - half : x + half] = (255, 0, 0)
    plain, run = model.run(Photo(grey)), model.run(Photo(marked))
    moved = (run.activations[layer] - plain.activations[layer]).square().sum(0)
    lit = spread(moved, extent_of(run, layer), run.seen.pixels.shape[:2]).numpy()
    down, across = (
        (np.average(axis, weights=lit) + 0.5) / len_
        for axis, len_ in zip(np.indices(lit.shape), lit.shape, strict=True)
    )
    found = Box(across, down, across, down).within(run.seen.crop)
    assert (found.left, found.top) == pytest.approx((x / width, y / height), abs=tolerance)


@pytest.mark.parametrize(("boxed", "corner_is_drawn"), [(False, False), (True, True)])
def test_a_threshold_hides_the_rest_and_marks_its_edge(boxed, corner_is_drawn):
    values = torch.tensor([[9.0, 4, 0], [9, 9, 0], [0, 0, 0]])
    overlay = Overlay(values, Box(), Scale(10, HEAT), smooth=False, threshold=0.5, boxed=boxed)
    indices = overlay.indices((30, 30))
    assert (indices[0, 19] == OUTLINE) == corner_is_drawn
    assert indices[19, 0] == indices[19, 19] == OUTLINE
    assert HEAT.rgba[indices[[5, 25, 5], [15, 5, 5]], 3].tolist() == [0, 0, 255]
