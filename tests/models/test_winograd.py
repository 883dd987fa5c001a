import random

import pytest
import torch
from torch.nn import functional

from nin_viz import load_model
from nin_viz.models import winograd


@pytest.mark.parametrize("seed", range(20))
def test_outputs_and_gradients_are_those_of_conv2d(seed, monkeypatch):
    pick = random.Random(seed)
    torch.manual_seed(seed)
    monkeypatch.setattr(winograd, "_CHUNK_VALUES", pick.choice([1, 10**6]))
    kernel, groups = pick.choice([3, 5]), pick.choice([1, 2])
    maps = torch.randn(3, 2 * groups, pick.randint(1, 13), pick.randint(1, 13))
    weight = torch.randn(3 * groups, 2, kernel, kernel, requires_grad=True)
    free = (maps.requires_grad_(), weight) if seed % 4 else (weight,)  # as after frozen layers
    actual = winograd.convolve(maps, weight, groups)
    expected = functional.conv2d(maps, weight, padding=kernel // 2, groups=groups)
    pull = torch.randn_like(expected)
    found, wanted = ((y, *torch.autograd.grad(y, free, pull)) for y in (actual, expected))
    torch.testing.assert_close(found, wanted, atol=2e-3, rtol=0)


def test_the_apps_quicker_network_differs_from_the_plain_one_only_by_rounding(model_name, photo):
    plain = load_model(model_name)
    quick = plain.for_speed()
    assert isinstance(quick.conv2, winograd.Prepared)
    assert not isinstance(plain.conv2, winograd.Prepared)
    found, wanted = quick.run(photo), plain.run(photo)
    torch.testing.assert_close(found.logits, wanted.logits, atol=1e-4, rtol=0)
    for name, maps in wanted.activations.items():
        assert (found.activations[name] - maps).norm() < 2e-5 * maps.norm()
