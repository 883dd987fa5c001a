"""How a class's probability changes as the photo slides sideways."""

from collections.abc import Iterator

from torch import Tensor

from nin_viz.analysis.runs import per_run
from nin_viz.analysis.stage import Stage
from nin_viz.images.edits import LONGEST_SHIFT, UNEDITED, Edits
from nin_viz.models.run import Run
from nin_viz.models.settings import Settings

# A step of 4 would always land on the first layer's stride, and hide its aliasing.
SHIFTS = tuple(range(-LONGEST_SHIFT, LONGEST_SHIFT + 1, 6))


def shift_curve(stage: Stage) -> Iterator[Tensor]:
    """All classes' probabilities at each of SHIFTS, under the scene's other edits and settings."""
    root = stage.run_with(Settings(), UNEDITED)
    for shift in SHIFTS:
        edits = stage.scene.edits.model_copy(update={"shift": shift})
        yield _probabilities(root, edits, stage.run().settings)


@per_run
def _probabilities(root: Run, edits: Edits, settings: Settings) -> Tensor:
    return Run(root.network, edits.applied(root.seen)).branch(settings).probabilities
