"""What is trained, on what sizes and how fast."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from nin_viz.models import architectures
from nin_viz.models.layers import Layer


@dataclass(frozen=True)
class Phase:
    until: float  # share of the run's time
    side: int
    smallest_crop: float  # share of the photo's side
    batch: int


# Small photos are cheap, but a network must finish at the size that the app uses.
_GROWING = (
    Phase(until=0.62, side=128, smallest_crop=0.5, batch=96),
    Phase(until=0.84, side=160, smallest_crop=0.6, batch=64),
    Phase(until=1.0, side=224, smallest_crop=0.8, batch=48),
)


@dataclass(frozen=True)
class Recipe:
    title: str
    changes: str  # from the published network, in a sentence for the page
    layers: Callable[[int], tuple[Layer, ...]]
    fit: Literal["whole", "centre"]
    fine_hint: str  # the layer that learns the teacher's fine maps through a throwaway head
    coarse_hint: str | None = None  # likewise, where a dense head leaves no class maps
    phases: tuple[Phase, ...] = _GROWING
    muon_rate: float = 0.022
    adam_rate: float = 1.2e-3

    def phase_at(self, progress: float) -> Phase:
        return next(phase for phase in self.phases if progress <= phase.until)


RECIPES = {
    "nin-imagenet": Recipe(
        title="NIN",
        changes="We added the LRN: no original NIN has any.",
        layers=architectures.nin,
        fit="whole",
        fine_hint="relu3b",
    ),
    "alexnet-imagenet": Recipe(
        title="AlexNet",
        changes="Its dense layers have 768 units, not 4,096.",
        layers=architectures.alexnet,
        fit="centre",
        fine_hint="relu4",
        coarse_hint="relu5",
    ),
}
