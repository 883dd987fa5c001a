import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from nin_viz import LRN, InputError
from nin_viz.norms.strength import gain, rms
from tests import oracles

SETTINGS = st.fixed_dictionaries(
    {
        "alpha": st.just(0.0) | st.floats(-8, 1).map(lambda power: 10**power),
        "beta": st.floats(0, 2),
        "k": st.floats(-3, 2).map(lambda power: 10**power),
        "n": st.integers(0, 20).map(lambda half: 2 * half + 1),
    }
)


def test_six_channels_by_hand():
    result = LRN(alpha=1 / 5, beta=0.75, k=1, n=5)(torch.arange(1.0, 7).view(1, 6, 1, 1))
    expected = [0.367420, 0.464736, 0.465302, 0.439536, 0.567435, 0.736238]
    assert result.flatten().tolist() == pytest.approx(expected, abs=1e-6)


@given(SETTINGS, st.integers(1, 24), st.integers(0, 99), st.booleans())
def test_matches_float64_with_channels_of_very_different_size(settings, channels, seed, last):
    random = np.random.default_rng(seed)
    sizes = 10 ** random.uniform(-4, 5, (1, channels, 1, 1))
    batch = torch.tensor(random.normal(size=(2, channels, 3, 4)) * sizes, dtype=torch.float32)
    if last:
        batch = batch.contiguous(memory_format=torch.channels_last)
    untouched = batch.clone()
    np.testing.assert_allclose(LRN(**settings)(batch), oracles.lrn(batch, **settings), rtol=2e-5)
    assert torch.equal(batch, untouched)


@given(SETTINGS)
def test_values_and_gradients_match_pytorch_once_alpha_is_converted(settings):
    torch.manual_seed(0)
    batch = (60 * torch.rand(2, 7, 3, 3, dtype=torch.float64)).requires_grad_()
    alpha, beta, k, n = (settings[name] for name in ("alpha", "beta", "k", "n"))
    ours, theirs = (
        LRN(**settings)(batch),
        functional.local_response_norm(batch, n, alpha * n, beta, k),
    )
    weights = torch.randn_like(ours)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(y, batch, weights) for y in (ours, theirs)))


@given(SETTINGS)
def test_zero_maps_stay_zero(settings):
    assert not LRN(**settings)(torch.zeros(1, 3, 2, 2)).any()


def test_half_precision_does_not_overflow():
    result = LRN(alpha=1, beta=0.5, k=1, n=1)(torch.full((1, 1, 1, 1), 3000.0).half())
    assert (result.dtype, result.item()) == (torch.float16, 1.0)


@pytest.mark.parametrize(
    ("name", "value"),
    [("alpha", v) for v in (-1e-9, math.nan, math.inf, "1", None)]
    + [("beta", -1), ("beta", math.nan), ("k", 0), ("k", -2)]
    + [("n", v) for v in (0, -1, 4, 2.5, True)],
)
def test_settings_outside_the_domain_are_refused_by_name(name, value):
    with pytest.raises(InputError, match=f"^{name} must"):
        LRN(**{name: value})


@pytest.mark.parametrize("size", [1e-30, 1.0, 1e30])
def test_rms_holds_where_squares_leave_fp32(size):
    assert rms(size * torch.tensor([1.0, -7.0])) == pytest.approx(5 * size, rel=1e-6, abs=0)


def test_gain_of_nothing_is_one():
    assert gain(torch.zeros(3), torch.zeros(3)) == 1
