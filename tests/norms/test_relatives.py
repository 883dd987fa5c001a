"""Each against a cell-by-cell reading of its definition."""

import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from nin_viz import (
    BatchNorm,
    GroupNorm,
    InputError,
    LocalContextNorm,
    LocalContrastNorm,
    WithinChannelLRN,
)
from nin_viz.norms.kinds import KINDS

ODD = st.sampled_from([1, 3, 5, 15])
MAPS = st.builds(
    lambda seed, *shape: np.random.default_rng(seed).uniform(0, 200, shape).astype(np.float32),
    st.integers(0, 99),
    *[st.integers(1, 5)] * 3,
)


def around(centre, size):
    return slice(max(0, centre - size // 2), centre + size // 2 + 1)


def cellwise(maps, value_at):
    return np.reshape([value_at(*cell) for cell in np.ndindex(maps.shape)], maps.shape)


def check(norm, maps, expected):
    np.testing.assert_allclose(norm(torch.tensor(maps)[None])[0], expected, rtol=2e-5, atol=1e-5)


@given(MAPS, ODD)
def test_within_channel_lrn(maps, n):
    a = maps.astype(float)

    def value(c, y, x):
        return a[c, y, x] / (1.5 + 1e-3 * (a[c, around(y, n), around(x, n)] ** 2).sum()) ** 0.75

    check(WithinChannelLRN(1e-3, 0.75, 1.5, n), maps, cellwise(a, value))


@given(MAPS, ODD, ODD, st.integers(1, 6))
def test_local_context(maps, rows, columns, group):
    a = maps.astype(float)

    def value(c, y, x):
        window = a[c // group * group :][:group, around(y, rows), around(x, columns)]
        return 3 * (a[c, y, x] - window.mean()) / np.sqrt(window.var() + 1e-5)

    check(
        LocalContextNorm(rows=rows, columns=columns, group=group, scale=3), maps, cellwise(a, value)
    )


@given(MAPS, ODD, st.booleans())
def test_local_contrast(maps, size, across):
    def average(values):
        def value(c, y, x):
            channels, ys, xs = np.indices(values.shape)
            weights = np.exp(-((ys - y) ** 2 + (xs - x) ** 2) / (2 * (size / 4) ** 2))
            inside = np.maximum(abs(ys - y), abs(xs - x)) <= size // 2
            return np.average(values, weights=weights * inside * (across | (channels == c)))

        return cellwise(values, value)

    centred = maps - average(maps.astype(float))
    sigma = np.sqrt(np.maximum(average(centred**2), 1e-5))
    expected = centred / np.maximum(sigma, sigma.mean((1, 2), keepdims=True))
    check(LocalContrastNorm(size=size, across_channels=across), maps, expected)


@pytest.mark.parametrize("norm", [GroupNorm(group=3), LocalContextNorm(rows=9, columns=9, group=3)])
def test_a_window_over_the_whole_map_is_pytorchs_group_norm(norm):
    batch = 50 * torch.rand(2, 6, 4, 5, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(norm(batch), functional.group_norm(batch, 2))


def test_batch_norm_uses_the_cards_statistics_not_the_photos(model, photo):
    run, layer = model.run(photo, BatchNorm()), model.card.norm_layers["norm2"]
    stored = torch.tensor(layer.mean), torch.tensor(layer.variance)
    expected = functional.batch_norm(run.input_of("norm2")[None], *stored)[0]
    torch.testing.assert_close(run.activations["norm2"], expected)
    with pytest.raises(InputError, match="stored mean"):
        BatchNorm()(torch.ones(1, 2, 1, 1))


@pytest.mark.parametrize("norm", [GroupNorm(), LocalContextNorm(), LocalContrastNorm()])
def test_a_loud_flat_map_gives_zero(norm):
    assert norm(torch.full((1, 4, 20, 20), 1234.567)).abs().max() < 1e-6


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"batch", "local-contrast"}))
def test_the_marked_window_is_what_the_result_depends_on(kind):
    norm = KINDS[kind].build()
    batch = torch.rand(1, 12, 20, 20, dtype=torch.float64).requires_grad_()
    (gradient,) = torch.autograd.grad(norm(batch)[0, 9, 10, 10], batch)
    channels, rows, columns = (sorted(set(axis.tolist())) for axis in gradient[0].nonzero().T)
    assert channels == list(norm.pooled_channels(9, 12))
    assert (len(rows), len(columns)) == tuple(min(20, side) for side in norm.pooled_patch)


def test_within_channel_gradients():
    batch = (40 * torch.rand(1, 2, 4, 4, dtype=torch.float64)).requires_grad_()
    assert torch.autograd.gradcheck(WithinChannelLRN(alpha=1e-3), batch)


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"lrn"}))
def test_the_controls_extremes_stay_finite(nin, photo, kind):
    parameters, trained = KINDS[kind].parameters, nin.run(photo)
    for ends in itertools.islice(
        itertools.product(*(each.limits for each in parameters)), 0, None, 3
    ):
        norm = KINDS[kind].build(
            **{each.name: end for each, end in zip(parameters, ends, strict=True)}
        )
        assert trained.with_norm(norm).logits.isfinite().all(), norm
