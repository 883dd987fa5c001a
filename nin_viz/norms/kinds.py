"""Every kind of normalization, and the ranges in which the app offers its parameters."""

from dataclasses import dataclass

from nin_viz.errors import InputError
from nin_viz.norms.lrn import LRN

Norm = LRN


@dataclass(frozen=True)
class Parameter:
    name: str
    symbol: str
    hint: str
    slider: tuple[float, float, float]  # lowest, highest and step; powers of ten if logarithmic
    limits: tuple[float, float]  # of a typed value: within them, fp32 stays finite
    logarithmic: bool = False  # and its lowest position means 0
    odd: bool = False

    @property
    def rule(self) -> str:
        kind = "an odd whole number" if self.odd else "a number"
        return f"{self.name} must be {kind} from {self.limits[0]:g} to {self.limits[1]:g}."


@dataclass(frozen=True)
class Kind:
    title: str
    build: type[Norm]
    parameters: tuple[Parameter, ...]


_ALPHA = Parameter(
    "alpha", "α", "How much loud neighbours count.", (-7.02, 0, 0.02), (0, 10), logarithmic=True
)
_BETA = Parameter(
    "beta", "β", "How hard the division bites. At 0, not at all.", (0, 2, 0.01), (0, 2)
)
_K = Parameter(
    "k", "k", "A floor. The higher, the less neighbours matter.", (0.1, 10, 0.05), (0.001, 100)
)
_N = Parameter("n", "n", "How many adjacent channels compete.", (1, 31, 2), (1, 99), odd=True)

KINDS = {"lrn": Kind("LRN", LRN, (_ALPHA, _BETA, _K, _N))}


def require_offered(norm: Norm) -> None:
    for parameter in KINDS[norm.kind].parameters:
        lowest, highest = parameter.limits
        if not lowest <= getattr(norm, parameter.name) <= highest:
            raise InputError(parameter.rule)
