"""Every kind of normalization, and the ranges in which the app offers its parameters."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from nin_viz.errors import InputError
from nin_viz.norms.batch import BatchNorm
from nin_viz.norms.group import GroupNorm
from nin_viz.norms.local_context import LocalContextNorm
from nin_viz.norms.local_contrast import LocalContrastNorm
from nin_viz.norms.lrn import LRN
from nin_viz.norms.within_channel import WithinChannelLRN

Norm = LRN | WithinChannelLRN | LocalContrastNorm | LocalContextNorm | GroupNorm | BatchNorm

_USUAL_STRENGTH = 60  # the RMS that the α slider is laid out for
_FORMS = {"whole": "a whole number", "odd": "an odd whole number", "switch": "a switch"}


@dataclass(frozen=True)
class Parameter:
    name: str
    symbol: str
    hint: str
    slider: tuple[float, float, float]  # lowest, highest and step; powers of ten if logarithmic
    limits: tuple[float, float]  # of a typed value: within them, fp32 stays finite
    form: Literal["linear", "logarithmic", "whole", "odd", "switch"] = "linear"
    unswept: float = 0  # the top of the slider that a sweep leaves out

    @property
    def rule(self) -> str:
        form = _FORMS.get(self.form, "a number")
        return f"{self.name} must be {form} from {self.limits[0]:g} to {self.limits[1]:,.0f}."


@dataclass(frozen=True)
class Kind:
    title: str
    pools: str
    build: type[Norm]
    parameters: tuple[Parameter, ...]


_ALPHA = Parameter(
    "alpha", "α", "How much loud neighbours count.", (-7.02, 0, 0.02), (0, 1e6), "logarithmic", 2
)
_BETA = Parameter(
    "beta", "β", "How hard the division bites. At 0, not at all.", (0, 2, 0.01), (0, 2)
)
_K = Parameter(
    "k", "k", "A floor. The higher, the less neighbours matter.", (0.1, 10, 0.05), (0.001, 100)
)
_N = Parameter("n", "n", "How many adjacent channels compete.", (1, 31, 2), (1, 99), "odd")
_SCALE = Parameter(
    "scale", "γ", "Multiplies the result.", (-1, 2.5, 0.02), (0.001, 1000), "logarithmic"
)
_EPS = Parameter(
    "eps", "ε", "A floor under the variance.", (-5, 5, 0.05), (1e-8, 1e6), "logarithmic"
)
_GROUP = Parameter("group", "g", "How many channels form a group.", (1, 32, 1), (1, 1024), "whole")
_ACROSS = Parameter("across_channels", "", "Pool across all channels", (0, 1, 1), (0, 1), "switch")


def _side(name: str, symbol: str, hint: str) -> Parameter:
    return Parameter(name, symbol, hint, (1, 63, 2), (1, 999), "odd")


KINDS = {
    "lrn": Kind(
        "LRN",
        "Neighbours are adjacent channel numbers at one position, not nearby pixels.",
        LRN,
        (_ALPHA, _BETA, _K, _N),
    ),
    "within-channel": Kind(
        "Within-channel LRN",
        "Neighbours are nearby cells of the same channel.",
        WithinChannelLRN,
        (_ALPHA, _BETA, _K, replace(_N, hint="The side of the patch that competes.")),
    ),
    "local-contrast": Kind(
        "Local contrast norm",
        "Pools a Gaussian window, in all channels or in one.",
        LocalContrastNorm,
        (_side("size", "n", "The side of the window."), _SCALE, _EPS, _ACROSS),
    ),
    "local-context": Kind(
        "Local context norm",
        "Pools a window in each channel of a group.",
        LocalContextNorm,
        (
            _side("rows", "p", "The window's height."),
            _side("columns", "q", "The window's width."),
            _GROUP,
            _SCALE,
            _EPS,
        ),
    ),
    "group": Kind(
        "Group norm",
        "Pools the whole maps of a group of channels, in this photo.",
        GroupNorm,
        (_GROUP, _SCALE, _EPS),
    ),
    "batch": Kind(
        "Batch norm",
        "Pools one channel over the training photos, as trained; not this photo.",
        BatchNorm,
        (_SCALE, _EPS),
    ),
}


def suited(parameter: Parameter, strength: float) -> Parameter:
    """For maps of this RMS. What α does depends on α · RMS², so its range moves to match."""
    if parameter.name != "alpha" or not strength:
        return parameter
    lowest, highest, step = parameter.slider
    decades = min(
        round(2 * math.log10(_USUAL_STRENGTH / strength)), int(math.log10(parameter.limits[1]))
    )
    return replace(parameter, slider=(round(lowest + decades, 2), highest + decades, step))


def parameter_values(norm: Norm) -> dict[str, float]:
    return {each.name: getattr(norm, each.name) for each in KINDS[norm.kind].parameters}


def as_fields(norm: Norm) -> dict[str, object]:
    """As a scene holds it in JSON."""
    return {"kind": norm.kind, **parameter_values(norm)}


def require_offered(norm: Norm) -> None:
    for parameter in KINDS[norm.kind].parameters:
        lowest, highest = parameter.limits
        if not lowest <= getattr(norm, parameter.name) <= highest:
            raise InputError(parameter.rule)
