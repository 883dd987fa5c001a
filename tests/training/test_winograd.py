import random

import pytest
import torch
from torch.nn import functional

from nin_viz.training import winograd


@pytest.mark.parametrize("seed", range(20))
def test_outputs_and_gradients_are_those_of_conv2d(seed, monkeypatch):
    pick = random.Random(seed)
    monkeypatch.setattr(winograd, "_CHUNK_VALUES", pick.choice([1, 10**6]))
    kernel, groups = pick.choice([3, 5]), pick.choice([1, 2])
    maps = torch.randn(3, 2 * groups, pick.randint(1, 13), pick.randint(1, 13), requires_grad=True)
    weight = torch.randn(3 * groups, 2, kernel, kernel, requires_grad=True)
    actual = winograd.convolve(maps, weight, groups)
    expected = functional.conv2d(maps, weight, padding=kernel // 2, groups=groups)
    pull = torch.randn_like(expected)
    found, wanted = ((y, *torch.autograd.grad(y, (maps, weight), pull)) for y in (actual, expected))
    torch.testing.assert_close(found, wanted, atol=2e-3, rtol=0)
