"""What is trained, on what sizes and how fast."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from nin_viz.models import architectures
from nin_viz.models.layers import Layer
from nin_viz.training.smooth_basis import FOR_11_PX, Frequencies


@dataclass(frozen=True)
class Phase:
    until: float  # share of the run
    side: int
    smallest_crop: float  # share of the photo's side
    batch: int


# Small photos are cheap, but a network must finish at the size that the app uses.
_GROWING = (
    Phase(until=0.62, side=128, smallest_crop=0.5, batch=96),
    Phase(until=0.84, side=160, smallest_crop=0.6, batch=64),
    Phase(until=1.0, side=224, smallest_crop=0.8, batch=48),
)
# Early layers learn soonest and cost most, so freezing them leaves more time for the rest.
_EARLY_BLOCKS = (("pool1", 0.3), ("pool2", 0.62))
_IMAGENET_TERMS = "Non-commercial research and education only, by the terms of ImageNet's photos."
_OURS = "We trained these weights; they are not the authors'."


@dataclass(frozen=True)
class Recipe:
    """With a `fine_hint`, it learns ImageNet's classes from the teacher; without, sub-folders'."""

    title: str
    origin: str  # for the card
    layers: Callable[[int], tuple[Layer, ...]]
    fit: Literal["whole", "centre"]
    licence: str = _IMAGENET_TERMS
    side: int = 224
    fine_hint: str | None = None  # the layer that learns the teacher's fine maps
    coarse_hint: str | None = None  # likewise, where a dense head leaves no class maps
    base: str | None = None  # the model whose hidden layers it starts from
    dropout_after: str | None = None  # the layer that loses half of its outputs in training
    frequencies: Frequencies = FOR_11_PX  # that the first filters may hold
    held_out_one_in: int = 50
    phases: tuple[Phase, ...] = _GROWING
    # The layers before each named one end their schedule, and freeze, at that share of the run.
    early_ends: tuple[tuple[str, float], ...] = ()
    muon_rate: float = 0.008
    adam_rate: float = 1.2e-3

    @property
    def has_teacher(self) -> bool:
        return self.fine_hint is not None

    def phase_at(self, progress: float) -> Phase:
        return next(phase for phase in self.phases if progress <= phase.until)


@dataclass(frozen=True)
class LongRecipe(Recipe):
    """For a GPU's many passes. Photos are mixed, or the network would learn them by heart."""

    mixed_until: float = 0.94  # it ends on plain photos, which is what the app shows


def _long(recipe: Recipe, phases: tuple[Phase, ...], muon_rate: float) -> LongRecipe:
    return replace(LongRecipe(**vars(recipe)), phases=phases, muon_rate=muon_rate, early_ends=())


RECIPES = {
    "nin-imagenet": Recipe(
        title="NIN",
        origin=f"{_OURS} We added the LRN: no original NIN has any.",
        layers=architectures.nin,
        fit="whole",
        fine_hint="relu3b",
        early_ends=_EARLY_BLOCKS,
    ),
    "alexnet-imagenet": Recipe(
        title="AlexNet",
        origin=f"{_OURS} Its dense layers have 768 units, not 4,096.",
        layers=architectures.alexnet,
        fit="centre",
        fine_hint="relu4",
        coarse_hint="relu5",
        early_ends=_EARLY_BLOCKS,
    ),
    "nin-cifar10": Recipe(
        title="NIN for CIFAR-10",
        origin=f"{_OURS} The layers are the paper's. It sees 32 px and knows ten classes.",
        layers=architectures.cifar_nin,
        fit="centre",
        licence="CIFAR-10 states no licence. Its authors ask that Krizhevsky (2009) be cited.",
        side=32,
        frequencies=(4.1, 1.5, 1.1),
        phases=(
            Phase(until=0.55, side=24, smallest_crop=0.7, batch=64),
            Phase(until=1.0, side=32, smallest_crop=0.85, batch=64),
        ),
        muon_rate=0.015,
        adam_rate=8e-3,
    ),
    "nin-own-classes": Recipe(
        title="NIN for your classes",
        origin="Trained on its owner's classes, from nin-imagenet. Not the NIN authors' weights.",
        layers=architectures.nin,
        fit="whole",
        licence=f"{_IMAGENET_TERMS} The terms of its owner's photos apply too.",
        base="nin-imagenet",
        held_out_one_in=10,
        phases=(
            Phase(until=0.6, side=160, smallest_crop=0.6, batch=16),
            Phase(until=1.0, side=224, smallest_crop=0.8, batch=16),
        ),
        muon_rate=0.002,
        adam_rate=4e-3,
    ),
}

_LONG_GROWING = (
    Phase(until=0.62, side=160, smallest_crop=0.4, batch=640),
    Phase(until=1.0, side=224, smallest_crop=0.6, batch=384),
)
RECIPES |= {
    "nin-imagenet-long": _long(RECIPES["nin-imagenet"], _LONG_GROWING, muon_rate=0.007),
    "alexnet-imagenet-long": _long(RECIPES["alexnet-imagenet"], _LONG_GROWING, muon_rate=0.007),
    "nin-cifar10-long": _long(
        RECIPES["nin-cifar10"],
        (Phase(until=1.0, side=32, smallest_crop=0.7, batch=512),),
        muon_rate=0.012,
    ),
}
