"""Every view, on scenes at the edges of what the controls allow."""

import re
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from nin_viz import LRN, GroupNorm, InputError
from nin_viz.analysis.stage import Stage
from nin_viz.analysis.sweeps import CONTRASTS, contrast_curves
from nin_viz.live.frames import Pictures
from nin_viz.live.views.base import Drawing
from nin_viz.live.views.class_grid import ClassGrid
from nin_viz.live.views.diagram import Diagram
from nin_viz.live.views.effects import ContrastResponse
from nin_viz.live.views.panels import HeatDifference
from nin_viz.live.views.registry import AnyView
from nin_viz.live.visitors import Visitors
from nin_viz.render import stills
from nin_viz.scene import Scene

EDGES = {
    "silenced": ((60, 80), LRN(10, 2, 100, 99), {"by_change": True, "reading": "softmax"}),
    "overdriven": (
        (1, 1),
        LRN(0, 2, 0.001, 1),
        {"layer": "norm2", "threshold": 0.9, "boxed": True},
    ),
    "signed": (
        (10, 900),
        GroupNorm(),
        {"zoom": 8, "all_channels": True, "row": "change", "block": 9},
    ),
    "last layer": (
        (900, 10),
        None,
        {"layer": "last", "shift": 48, "patch": (1, 1), "enlarge": 1.5},
    ),
}


@pytest.mark.parametrize("edge", EDGES)
def test_no_view_fails_or_shows_nan(model, model_name, edge):
    shape, norm, fields = EDGES[edge]
    visitor = Visitors().arrive()
    photo = visitor.add(
        stills.file_bytes(Image.fromarray(np.zeros((*shape, 3), np.uint8))), "black"
    )
    fields = {
        key: model.card.names[-1] if value == "last" else value for key, value in fields.items()
    }
    scene = Scene(
        model=model_name, photo=photo, inspect=True, cell=(3, 500, 500), spot=(0, 1), **fields
    )
    stage = visitor.stage(scene.with_panel(1, norm=norm))
    refused = []
    for view in (kind() for kind in get_args(get_args(AnyView)[0])):
        try:
            markup = view.draw(Drawing(view.staged(stage), Pictures()))
            assert not re.search(r"\b(nan|inf)\b", re.sub(r'src="[^"]*"', "", markup), re.I), view
        except InputError:
            refused.append(view.kind)
    assert refused == ([] if model.card.class_map_layer else ["mlpconv", "winners"])


def test_a_shift_and_a_patch_do_not_count_as_contrast(photo):
    def figures(stage):
        return re.findall("<td>(.*?)</td>", ContrastResponse().draw(Drawing(stage, Pictures())))

    scene = Scene(shift=20, patch=(0.5, 0.5))
    assert figures(Stage(scene, photo)) == ["×1", "0.0%"] * 2
    half = Stage(scene.changed(contrast=0.5), photo)
    moved = [curve[CONTRASTS.index(0.5)][1] for curve in contrast_curves(half)]
    assert figures(half)[1::2] == [f"{share:.1%}" for share in moved]


def test_a_search_that_finds_one_class_says_so(photo):
    assert ">1 class<" in ClassGrid().draw(Drawing(Stage(Scene(search="koala"), photo), Pictures()))


def test_a_small_maps_mean_is_its_logit_in_any_reading(photo):
    markup = ClassGrid().draw(Drawing(Stage(Scene(reading="centred"), photo), Pictures()))
    means, logits = zip(*re.findall("raw mean (.*?) · logit (.*?)<", markup), strict=True)
    assert means == logits


def test_an_overdriven_panel_does_not_set_the_scale_of_a_heat_difference(photo):
    def ticks(norm):
        stage = Stage(Scene().with_panel(0, norm=norm), photo)
        return re.findall("<span>(.*?)</span>", HeatDifference().draw(Drawing(stage, Pictures())))[
            :3
        ]

    assert ticks(LRN(alpha=0, k=1)) == ticks(None)


@pytest.mark.parametrize(("norm", "widened"), [(LRN(), False), (GroupNorm(), True)])
def test_the_diagram_owns_up_to_a_normalizations_reach(norm, widened):
    stage = Visitors().arrive().stage(Scene().with_panel(1, norm=norm))
    markup = Diagram().draw(Drawing(stage, Pictures()))
    over = dict(
        re.findall(r"<strong>(\w+)</strong><canvas aria-hidden.*?sees (over )?\d+ px", markup)
    )
    found = [bool(over[name]) for name in ("conv1", "conv1b", "norm1", "conv4")]
    assert found == [False, False, widened, widened]
