import matplotlib
import numpy as np
import pytest
import torch

from nin_viz.render.colours import DIFFERENCE, HEAT, STRENGTH, Scale
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number, percent, probability


def colours(scale, *values):
    return scale.palette.rgba[scale.indices(torch.tensor(values))].astype(int)


def test_strength_is_viridis_from_zero_to_the_end():
    shares = np.linspace(0, 1, 21)
    expected = matplotlib.colormaps["viridis"](shares, bytes=True)
    assert np.abs(colours(Scale(80, STRENGTH), *(80 * shares)) - expected).max() <= 16


def test_a_difference_is_centred_on_zero_and_marks_both_clips():
    scale = Scale(2, DIFFERENCE)
    indices = scale.indices(torch.tensor([-2.1, -2, -1e-9, 0, 1e-9, 2, 2.1, 1e30]))
    assert indices.tolist() == [0, 1, 127, 127, 127, 253, 254, 254]
    assert scale.clipped_share(indices) == 3 / 8


def test_heat_is_transparent_at_and_below_zero():
    assert colours(Scale(5, HEAT), -9.0, 0.0, 5.0)[:, 3].tolist() == [0, 0, 255]


def test_text_in_markup_stays_text():
    made = tag("p.a.b", "<b>&", [tag("i")], title='"x"', hidden=None)
    assert made == '<p class="a b" title="&quot;x&quot;">&lt;b&gt;&amp;<i></i></p>'


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.27912, "0.279"),
        (-0.0, "0"),
        (999.7, "1,000"),
        (-12345.6, "−12,346"),
        (2e-5, "2e−5"),
        (3e12, "3e12"),
    ],
)
def test_numbers(value, text):
    assert number(value) == text


def test_rounding_claims_neither_none_nor_all():
    assert [percent(0), percent(1e-6), probability(0), probability(1)] == [
        "0.0%",
        "<0.1%",
        "<0.1%",
        ">99.9%",
    ]
