import numpy as np
import pytest
from scipy import stats

from nin_viz.analysis.intervals import Estimate, chance_of_gaining


@pytest.mark.parametrize("seed", range(20))
def test_a_difference_between_seeds_has_students_interval(seed):
    first, second = np.random.default_rng(seed).normal([[seed / 4], [2]], size=(2, 3))
    found, wanted = (
        Estimate.between_seeds(list(first), list(second)),
        stats.ttest_ind(first, second),
    )
    assert found.interval == pytest.approx(tuple(wanted.confidence_interval()), abs=1e-5)
    assert found.sign == (np.sign(wanted.statistic) if wanted.pvalue < 0.05 else 0)


@pytest.mark.parametrize(("gained", "lost"), [(0, 3), (5, 0), (30, 18), (700, 600)])
def test_the_sign_test_is_the_binomial_one(gained, lost):
    wanted = stats.binomtest(gained, gained + lost, alternative="greater").pvalue
    assert chance_of_gaining(gained, lost) == pytest.approx(wanted)


def test_a_means_margin_is_about_two_standard_errors():
    assert Estimate.mean([0, 2] * 50 + [1]).interval == pytest.approx((0.805, 1.195), abs=1e-3)
