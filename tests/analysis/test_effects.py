import re

import numpy as np
import pytest
import torch

from nin_viz import LRN, GroupNorm
from nin_viz.analysis.carry import carry
from nin_viz.analysis.effects import effect, peakedness, remarks
from tests import oracles


@pytest.mark.parametrize("keep_strength", [False, True])
def test_figures_match_a_float64_reading(nin, photo, keep_strength):
    run = nin.run(photo, LRN(3e-4, 0.75, 2, 5), keep_strength=keep_strength)
    before = run.activations["relu1b"].double().numpy()
    after = oracles.lrn(before, 3e-4, 0.75, 2, 5)
    gains = after[before > 0] / before[before > 0]
    found = effect(run, "norm1")
    assert found.rms_gain == pytest.approx(np.linalg.norm(after) / np.linalg.norm(before), rel=1e-4)
    assert found.mean_gain == pytest.approx(gains.mean(), rel=1e-4)
    assert found.neighbour_share == pytest.approx((1 - 2 * gains ** (1 / 0.75)).mean(), rel=1e-4)


def test_peakedness_skips_silent_positions():
    maps = torch.tensor([[[3.0, 0, -1]], [[1.0, 0, 1]]])
    assert peakedness(maps) == (3 / 4 + 1 / 2) / 2
    assert peakedness(torch.zeros(2, 2, 2)) == 0


@pytest.mark.parametrize(
    ("norm", "said"),
    [
        (LRN(beta=0), "does nothing"),
        (LRN(alpha=0, k=1), "Overdriven"),
        (LRN(alpha=0), "still divides everything by k^β = 1.68"),
        (LRN(alpha=1e-8), "k swamps"),
        (LRN(alpha=1), "Silenced"),
        (GroupNorm(), "negative values"),
    ],
)
def test_remarks_give_the_cause(nin, photo, norm, said):
    assert said in " ".join(remarks(nin.run(photo, norm)))


def test_a_large_strength_is_written_in_full(nin, photo):
    # With α = 0 and β = 1, a tenth of k gives ten times the strength.
    said = [remarks(nin.run(photo, {"norm2": LRN(0, 1, k)}))[-1] for k in (0.1, 0.01)]
    low, high = (float(re.search(r"get ([\d.]+)×", each)[1]) for each in said)
    assert high == pytest.approx(10 * low)
    assert high > 100


def test_k_is_said_to_swamp_only_if_it_does_in_every_layer(nin, photo):
    weak = LRN(alpha=1e-6)
    assert "k swamps" in remarks(nin.run(photo, {"norm1": weak}))[0]
    everywhere = nin.run(photo, weak)
    assert effect(everywhere, "norm2").pattern_change > 0.05
    assert "k swamps" not in " ".join(remarks(everywhere))


@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_milder_change_of_strength_is_named_unless_it_is_put_back(nin, photo, factor):
    # Multiplying α and k by c divides the output by c^β.
    c = factor ** (-1 / 0.75)
    norm = {"norm2": LRN(alpha=1e-4 * c, k=2 * c)}
    assert remarks(nin.run(photo, norm))[0].startswith(f"Rescaled: later layers get {factor}×")
    assert remarks(nin.run(photo, norm, keep_strength=True)) == []


def test_an_ordinary_setting_needs_no_remark(nin, photo):
    assert remarks(nin.run(photo, LRN(k=2.2))) == []


def test_halving_the_maps_differs_by_half_and_only_from_there_on(nin, photo):
    runs = [nin.run(photo, {"norm2": LRN(alpha=0, beta=1, k=k)}) for k in (1, 2)]
    found = carry(*runs)
    at = found.layers.index("norm2")
    assert found.difference[: at + 1] == pytest.approx([0] * at + [0.5])
    assert found.pattern_change[at] < 1e-6 < found.pattern_change[at + 2]
