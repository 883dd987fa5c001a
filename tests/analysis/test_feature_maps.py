import pytest
import torch

from nin_viz import LRN
from nin_viz.analysis.feature_maps import high_value, scale_ends, shown_channels
from nin_viz.analysis.pairs import Pair
from nin_viz.analysis.stage import Stage
from nin_viz.scene import Scene


def maps(*values):
    return torch.tensor(values).view(-1, 1, 1)


def test_a_plain_rescaling_is_all_gain_and_no_change():
    pair = Pair(maps(3.0, 4.0), maps(0.75, 1.0))
    assert (pair.gain, pair.pattern_change) == pytest.approx((0.25, 0))
    assert not pair.row("change", range(2)).any()


def test_change_by_hand():
    pair = Pair(maps(3.0, 4.0), maps(8.0, 6.0))
    assert pair.row("change", [1, 0]).flatten().tolist() == pytest.approx([-1, 1])
    assert pair.pattern_change == pytest.approx(7 / 25)  # the sine between (3, 4) and (4, 3)


def test_a_scale_ends_near_the_top_whatever_one_outlier_does():
    values = torch.cat([torch.linspace(0, 100, 999), torch.tensor([1e9])])
    assert 98 <= high_value(values) <= 110
    assert high_value(torch.zeros(9)) == 1


@pytest.mark.parametrize("layer", ["norm1", "norm2", "relu3"])
def test_no_setting_moves_the_scale_or_the_channels(photo, layer):
    scene = Scene(layer=layer)
    moved = scene.with_panel(scene.active, norm=LRN(alpha=1, k=9))
    first, second = (
        (scale_ends(s), shown_channels(s)) for s in (Stage(scene, photo), Stage(moved, photo))
    )
    assert first == second
    assert len(first[1]) == 8
