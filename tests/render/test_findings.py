import pytest

from nin_viz.analysis.evidence import results
from nin_viz.analysis.intervals import Estimate, Share
from nin_viz.render import findings


def small(training_error=0.1, **errors):
    def variant(values):
        runs = [
            results.SmallRun(
                seed=0,
                training_error=training_error,
                test_error=each,
                losses=(),
                held_out_errors=(0.5, each, 0.4, 0.3),
            )
            for each in values
        ]
        return results.SmallVariant(recipe_sha256="", parameters=1, runs=runs)

    variants = {name.replace("_", "-"): variant(values) for name, values in errors.items()}
    size = results.Size(width=6, images=1, epochs=1)
    return results.SmallResults(size=size, test_images=1, variants=variants)


def network(changed=10, gained=0):
    return results.NetworkResults(
        title="Net",
        weights_sha256="",
        layer="norm1",
        trained={},
        as_trained=Share(500, 1000),
        settings=[
            results.SettingPoint(
                parameter="beta",
                value=1,
                keep_strength=False,
                top1=Share(100, 1000),
                gained=0,
                lost=400,
            ),
            results.SettingPoint(
                parameter="n",
                value=3,
                keep_strength=True,
                top1=Share(500 + gained, 1000),
                gained=gained,
                lost=0,
            ),
        ],
        contrasts=[
            results.ContrastPoint(
                contrast=0.5,
                top1=Share(400, 1000),
                moved_in=Estimate(0.5, 0.01),
                moved_out=Estimate(0.3, 0.01),
            ),
            results.ContrastPoint(
                contrast=2,
                top1=Share(400, 1000),
                moved_in=Estimate(0.5, 0.1),
                moved_out=Estimate(0.4, 0.1),
            ),
        ],
        shifts=[results.ShiftPoint(pixels=8, changed=Share(changed, 100))],
    )


# A deviation of 1 point in each group gives a margin of 2.776 × √(2/3) = 2.3 points.
@pytest.mark.parametrize(
    ("mean", "verdict", "words"),
    [
        (0.27, "Holds", "3.0 ± 2.3 points in the claim's favour"),
        (0.28, "Within the noise", "2.0 ± 2.3 points, is within the noise"),
        (0.33, "Does not hold", "3.0 ± 2.3 points against the claim"),
    ],
)
def test_a_verdict_follows_the_spread_over_seeds(mean, verdict, words):
    found = findings.generalisation(
        small(base=(0.29, 0.3, 0.31), lrn=(mean - 0.01, mean, mean + 0.01))
    )
    assert found.verdict == verdict
    assert words in found.sentences[0].replace("\xa0", " ")
    assert "\xa0±\xa0" in found.sentences[0]


def test_heads_are_judged_by_their_gap_and_runs_by_their_setbacks():
    runs = small(base=(0.3,) * 3, dense=(0.4,) * 3, dense_dropout=(0.25,) * 3, lrn=(0.45,) * 3)
    assert findings.heads(runs).verdict == "Mixed"
    assert "is 20.0% with global averaging and 30.0%" in findings.heads(runs).sentences[0]
    assert "to 0.0% with LRN and 10.0% without" in findings.steadiness(runs).sentences[0]


@pytest.mark.parametrize(("error", "words"), [(0, "by heart"), (0.02, "is at most 2.0%")])
def test_the_heads_training_error_is_quoted_only_if_there_is_any(error, words):
    runs = small(error, base=(0.3,) * 3, dense=(0.4,) * 3, dense_dropout=(0.25,) * 3)
    assert words in findings.heads(runs).sentences[-1]


def test_networks_differ_only_where_their_intervals_part():
    verdicts = [findings.shifts(network(20), network(other)).verdict for other in (50, 25, 2)]
    assert verdicts == ["Holds", "Within the noise", "Does not hold"]
    assert findings.contrast([network()]).verdict == "Holds in part"


def test_a_better_setting_is_named_only_beyond_luck():
    # Among two settings, 2^-6 is not under 0.025 / 2, but 2^-7 is.
    assert "None beats" in findings.settings([network(gained=6)]).sentences[0]
    assert "luck, with 50.7% (n\xa0=\xa03)" in findings.settings([network(gained=7)]).sentences[0]
