import pytest
import torch
from torchcam.methods import GradCAM

import nin_viz
from nin_viz import LRN
from nin_viz.analysis.attribution import INPUT, METHODS, agreement, estimate, grad_cam
from nin_viz.images.decode import Photo
from nin_viz.images.inputs import Preprocessing
from nin_viz.models.card import Card
from nin_viz.models.layers import Conv, GlobalAverage, ReLU
from nin_viz.models.network import Network
from nin_viz.render.colours import HEAT, Scale


@pytest.fixture
def tiny():
    """Class 0 is the mean of 2 × red; class 1 is always below the ReLU."""
    card = Card(
        title="Tiny",
        origin="",
        licence="",
        preprocessing=Preprocessing(size=4, fit="centre", mean=(0, 0, 0)),
        layers=(
            Conv(name="conv", inputs=3, outputs=2, kernel=1),
            ReLU(name="relu"),
            GlobalAverage(name="mean"),
        ),
        labels=("red", "never"),
    )
    weight = torch.tensor([[2.0, 0, 0], [-1, -1, -1]]).view(2, 3, 1, 1)
    network = Network(card, {"conv.weight": weight, "conv.bias": torch.zeros(2)})
    pixels = torch.arange(1, 49, dtype=torch.uint8).view(4, 4, 3)
    return network.run(Photo(pixels.numpy())), pixels[..., 0].float()


@pytest.mark.parametrize("method", METHODS)
def test_each_method_on_paper(tiny, method):
    run, red = tiny
    found = estimate(run, method, 0, "relu" if method == "grad-cam" else INPUT)
    torch.testing.assert_close(
        found.values, torch.full((4, 4), 2 / 16) * (1 if method == "saliency" else red)
    )


@pytest.mark.parametrize("method", METHODS)
def test_a_silent_class_draws_as_zero(tiny, method):
    values = estimate(tiny[0], method, 1, "conv").values
    assert not HEAT.rgba[Scale(1, HEAT).indices(values)][..., 3].any()
    assert agreement(values, tiny[0].class_maps[1]) is None


@pytest.mark.parametrize("layer", ["relu2", "relu4"])
def test_grad_cam_matches_torchcam(model, model_name, photo, layer):
    run = model.run(photo)
    target, own_copy = int(run.logits.argmax()), nin_viz.load_model(model_name)
    with GradCAM(own_copy, layer) as peer:
        scores = own_copy(model.card.preprocessing.batch(run.seen.pixels))
        expected = peer(target, scores, normalized=False)[0][0]
    plain = nin_viz.load_model(model_name).run(photo)
    torch.testing.assert_close(grad_cam(plain, target, layer), expected, rtol=1e-3, atol=1e-6)
    # The app's quicker convolutions round differently, which can tip a ReLU or a pool's winner.
    colour_step = float(expected.max()) / 256
    torch.testing.assert_close(grad_cam(run, target, layer), expected, rtol=0, atol=colour_step)


def test_on_a_nins_last_layer_grad_cam_is_the_class_map(nin, photo):
    run = nin.run(photo, LRN(k=3), keep_strength=True)
    found, exact = grad_cam(run, 88, "relu4b"), run.class_maps[88]
    torch.testing.assert_close(found * exact.numel(), exact)
    assert agreement(found, exact) == pytest.approx(1)


def test_integrated_gradients_sum_to_the_logits_rise_under_the_runs_settings(nin, photo):
    run = nin.run(photo, LRN(k=3), keep_strength=True, size=160)
    target = int(run.logits.argmax())
    found = estimate(run, "integrated-gradients", target, INPUT)
    assert run.replay(run.output(-1))[0, target].item() == pytest.approx(run.logits[target].item())
    assert found.values.sum().item() == pytest.approx(found.rise, rel=0.05, abs=0.1)


def test_an_abandoned_method_leaves_nothing_behind(tiny):
    run, red = tiny

    def give_up(share):
        if share > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        estimate(run, "occlusion", 0, INPUT, give_up)
    torch.testing.assert_close(estimate(run, "occlusion", 0, INPUT).values, red / 8)
