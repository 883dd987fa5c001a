import torch

from nin_viz import LRN
from nin_viz.analysis.heatmaps import heatmap
from nin_viz.models.catalogue import shared_model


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
