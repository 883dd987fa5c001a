import pytest
import torch

from nin_viz.analysis.attribution import Estimate
from nin_viz.analysis.stage import Stage
from nin_viz.models.run import Run
from nin_viz.scene import Scene
from nin_viz.ui.decisions.captum import _estimate_card


@pytest.mark.parametrize(("lowest", "said"), [(0.0, "exact map"), (-4.0, "positive part")])
def test_grad_cam_is_called_the_exact_map_only_if_none_is_cut_off(monkeypatch, photo, lowest, said):
    exact = torch.tensor([[lowest, 4], [8, 12]])
    monkeypatch.setattr(Run, "class_maps", property(lambda _: exact[None]))
    stage = Stage(Scene(target=0), photo)
    found = Estimate(exact.relu() / 4)
    card = _estimate_card(stage, "grad-cam", stage.scene.card.class_map_layer, found)
    assert f"{said} divided by 4" in card
