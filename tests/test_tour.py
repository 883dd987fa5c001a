"""What the tour says must be what the bundled networks show."""

from nin_viz.analysis.effects import remarks
from nin_viz.analysis.heatmaps import heatmap
from nin_viz.analysis.pairs import ROUNDING, pair_at
from nin_viz.live.visitors import Visitors
from nin_viz.tour import steps


def stage_of(title):
    return (
        Visitors()
        .arrive()
        .stage(next(step.scene for step in steps() if step.title.startswith(title)))
    )


def test_lrn_dims_the_maps_and_the_opened_cell_is_active():
    stage = stage_of("Neighbours")
    pair = pair_at(stage.run(), "norm1")
    assert pair.before[stage.scene.cell] > 2 * pair.after[stage.scene.cell] > 10


def test_only_the_trained_panel_has_competition_and_loud_cells_lose():
    plain, trained = (pair_at(run, "norm1") for run in stage_of("Shrinking").runs)
    assert plain.pattern_change < ROUNDING
    change, before = trained.row("change"), trained.before
    assert change[before > 250].mean() < 0 < change[(before > 0) & (before < 50)].mean()


def test_switching_off_overdrives_and_moves_the_prediction():
    stage = stage_of("The network expects")
    assert "Overdriven" in " ".join(remarks(stage.run()))
    assert (stage.run().probabilities - stage.original.probabilities).abs().sum() > 0.05


def test_the_two_objects_light_their_own_halves():
    stage = stage_of("Each class")
    first, second = (heatmap(stage.run(), index).values for index in (stage.target, stage.rival))
    middle = first.shape[1] // 2
    assert first.amax(0).argmax() < middle < second.amax(0).argmax()
    assert (first - second)[:, :middle].mean() > 0 > (first - second)[:, middle + 1 :].mean()
