"""Every view, on scenes at the edges of what the controls allow."""

import re
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from nin_viz import LRN, GroupNorm, InputError
from nin_viz.live.frames import Pictures
from nin_viz.live.views.base import Drawing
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
