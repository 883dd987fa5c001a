import numpy as np
import pytest
import torch

from nin_viz import LRN, Edits
from nin_viz.analysis.stage import Stage
from nin_viz.analysis.sweeps import CONTRASTS, contrast_curves, sweep, sweep_values
from nin_viz.images.inputs import Box, NetworkInput
from nin_viz.norms.kinds import KINDS, require_offered
from nin_viz.scene import Scene
from tests import oracles


def test_each_point_is_a_plain_pass_with_that_value(model_name, photo):
    stage = Stage(Scene(model=model_name, cell=(7, 0, 0)).with_panel(1, norm=LRN(k=3)), photo)
    values = [0.6, 0.65, 0.7, 0.75, 0.8, 0.9]
    for value, point in zip(values, sweep(stage, 1, "beta", values), strict=True):
        expected = oracles.forward(model_name, stage.original.seen.pixels, beta=value, k=3)
        torch.testing.assert_close(
            point.probabilities, expected["logits"].softmax(0), atol=1e-4, rtol=0
        )
        torch.testing.assert_close(point.feature_map, expected["norm1"][7], atol=1e-3, rtol=1e-4)


def test_every_swept_value_is_one_that_the_controls_take():
    for kind in KINDS.values():
        for parameter in kind.parameters:
            values = sweep_values(parameter)
            assert values == sorted(set(values))
            for value in values:
                require_offered(kind.build(**{parameter.name: value}))


def test_contrast_scales_about_the_mean():
    seen = NetworkInput(np.uint8([[[100, 0, 9], [140, 200, 9]]]), Box())
    assert Edits(contrast=0.5).applied(seen).pixels.tolist() == [[[110, 50, 9], [130, 150, 9]]]
    assert Edits(contrast=2).applied(seen).pixels.tolist() == [[[80, 0, 9], [160, 255, 9]]]


def test_dividing_by_the_root_of_all_squares_makes_strength_contrast_invariant(photo):
    scene = Scene().with_panel(1, norm=LRN(alpha=1, beta=0.5, k=0.001, n=99))
    off, levelled = (curve[CONTRASTS.index(0.5)] for curve in contrast_curves(Stage(scene, photo)))
    assert off[0] < 0.8
    assert levelled[0] == pytest.approx(1, abs=0.02)
