"""How a class's probability changes as the photo slides sideways."""

from collections.abc import Iterator

from torch import Tensor

from nin_viz.analysis.runs import per_run
from nin_viz.analysis.stage import Stage
from nin_viz.images.edits import LONGEST_SHIFT, UNEDITED, Edits
from nin_viz.models.card import Card
from nin_viz.models.run import Run
from nin_viz.models.settings import Settings

_POINTS_A_SIDE = 8


def shifts_for(card: Card) -> range:
    """At most a quarter of the input, or little but the mirror image would be left."""
    # At full size the step is 6: 4 would always land on the first stride, and hide its aliasing.
    step = max(1, min(LONGEST_SHIFT, card.preprocessing.size // 4) // _POINTS_A_SIDE)
    return range(-_POINTS_A_SIDE * step, _POINTS_A_SIDE * step + 1, step)


def shift_curve(stage: Stage) -> Iterator[Tensor]:
    """All classes' probabilities at each shift, under the scene's other edits and settings."""
    root = stage.run_with(Settings(), UNEDITED)
    for shift in shifts_for(stage.scene.card):
        edits = stage.scene.edits.model_copy(update={"shift": shift})
        yield _probabilities(root, edits, stage.run().settings)


@per_run
def _probabilities(root: Run, edits: Edits, settings: Settings) -> Tensor:
    return Run(root.network, edits.applied(root.seen)).branch(settings).probabilities
