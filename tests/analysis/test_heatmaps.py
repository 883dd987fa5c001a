import pytest
import torch

from nin_viz import LRN, InputError
from nin_viz.analysis.heatmaps import box_of_cell, cell_under, heatmap
from nin_viz.analysis.stage import Stage
from nin_viz.live.frames import Pictures
from nin_viz.live.views.base import Drawing
from nin_viz.live.views.class_focus import ClassFocus
from nin_viz.models.catalogue import shared_model
from nin_viz.models.run import Run
from nin_viz.scene import Scene


def test_centring_the_class_maps_changes_no_probability(nin, photo):
    run = nin.run(photo)
    means = torch.stack([heatmap(run, index).values.mean() for index in range(1000)])
    torch.testing.assert_close(means.softmax(0), run.logits.softmax(0))
    assert abs(means.mean()) < 1e-4


def test_alexnets_estimate_is_grad_cam_as_defined(photo):
    alexnet = shared_model("alexnet-imagenet")
    run = alexnet.run(photo, LRN(k=3))
    target = int(run.logits.argmax())
    scores = maps = run.activations["relu5"][None].clone().requires_grad_()
    for name in ("pool5", "fc6", "relu6", "fc7", "relu7", "fc8"):
        scores = alexnet.get_submodule(name)(scores)
    (gradient,) = torch.autograd.grad(scores.flatten()[target], maps)
    expected = (gradient.mean((2, 3), keepdim=True) * maps).sum(1).relu()[0].detach()
    found = heatmap(run, target)
    assert not found.exact
    assert expected.any()
    torch.testing.assert_close(found.values, expected)
    assert not any(module._forward_hooks for module in alexnet.modules())


def test_the_other_readings(nin, photo):
    run = nin.run(photo)
    assert heatmap(run, 7, "raw").values.mean().item() == pytest.approx(run.logits[7].item())
    torch.testing.assert_close(heatmap(run, 7, "softmax").values, run.class_maps.softmax(0)[7])


def test_a_point_lies_in_the_box_of_the_cell_under_it(model, photo):
    run = model.run(photo)
    for x, y in ((0.3, 0.1), (0.5, 0.5), (0.77, 0.9)):
        box = box_of_cell(run, "relu3", *cell_under(run, "relu3", (x, y)))
        assert box.left <= x <= box.right
        assert box.top <= y <= box.bottom


def test_a_larger_input_gives_a_finer_map_of_the_same_class(photo):
    stage = Stage(Scene(enlarge=2), photo)
    assert stage.enlarged.run().class_maps.shape == (1000, 12, 16)
    assert stage.enlarged.target == stage.target
    with pytest.raises(InputError, match="dense head"):
        shared_model("alexnet-imagenet").run(photo, size=448)


def test_changing_class_or_opacity_runs_no_layer(nin, photo, monkeypatch):
    ClassFocus().draw(Drawing(Stage(Scene(), photo), Pictures()))
    monkeypatch.setattr(Run, "_compute", None)
    drawn = ClassFocus().draw(Drawing(Stage(Scene(target=1, opacity=0.2), photo), Pictures()))
    assert "goldfish" in drawn
