import pytest

from nin_viz.analysis.intervals import Share
from nin_viz.analysis.variants import variants
from nin_viz.models.folders import read_network
from nin_viz.training.answers import from_folders
from nin_viz.training.evaluation import evaluate
from tests.training.stand_ins import write_colour_model, write_colour_photos


@pytest.mark.parametrize(
    ("correct", "total", "interval"),
    [
        (0, 10, (0, 3.8415 / 13.8415)),  # z² / (n + z²)
        (10, 10, (10 / 13.8415, 1)),
        (50, 100, (0.5 - 0.98 / 103.8415**0.5, 0.5 + 0.98 / 103.8415**0.5)),  # z / 2√(n + z²)
        (1, 4, (0.04559, 0.69936)),  # the roots of (p − ¼)² = z² p (1 − p) / 4
    ],
)
def test_wilson_interval(correct, total, interval):
    assert Share(correct, total).interval == pytest.approx(interval, abs=1e-5)


@pytest.mark.parametrize(
    ("fixed", "keep_strength", "top1", "top5"),
    [
        ({"k": 10}, False, 0, 2),  # 200 falls to 20, below two of the constants
        ({"k": 10}, True, 2, 3),
        ({"k": 1e-30, "beta": 5}, False, 0, 0),  # overflows
    ],
)
def test_counts_under_other_settings(tmp_path, fixed, keep_strength, top1, top5):
    network = read_network(write_colour_model(tmp_path / "model"))
    folder = write_colour_photos(tmp_path / "photos")
    answers = from_folders(folder, network.card.labels)
    trained, changed = evaluate(network, folder, answers, variants(fixed, [], keep_strength)).scores
    assert (trained.top1, trained.top5) == (Share(2, 4), Share(3, 4))
    assert (changed.top1, changed.top5) == (Share(top1, 4), Share(top5, 4))


def test_sweeps_make_a_grid_around_the_fixed_values():
    assert [str(v) for v in variants({"k": 3, "n": None}, ["alpha=0, 1e-3", "n=3,5"], False)] == [
        "as trained",
        "k=3 alpha=0 n=3",
        "k=3 alpha=0 n=5",
        "k=3 alpha=0.001 n=3",
        "k=3 alpha=0.001 n=5",
    ]
