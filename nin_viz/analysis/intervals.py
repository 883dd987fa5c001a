"""Measured shares and means, with their 95% intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev, variance

SEEDS = 3
_Z = NormalDist().inv_cdf(0.975)
_T_OF_SEEDS = 2.776445  # Student's t for two groups of SEEDS: 4 degrees of freedom


@dataclass(frozen=True)
class Share:
    correct: int
    total: int

    @classmethod
    def of(cls, outcomes: Sequence[bool]) -> Share:
        return cls(sum(outcomes), len(outcomes))

    @property
    def value(self) -> float:
        return self.correct / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which stays sound for few photos and near 0 or 1."""
        spread = _Z * math.sqrt(self.correct * (1 - self.value) + _Z**2 / 4)
        centre, total = self.correct + _Z**2 / 2, self.total + _Z**2
        return max(0.0, (centre - spread) / total), min(1.0, (centre + spread) / total)


@dataclass(frozen=True)
class Estimate:
    value: float
    margin: float

    @classmethod
    def mean(cls, values: Sequence[float]) -> Estimate:
        """Of many values, such as one for each photo."""
        return cls(fmean(values), _Z * stdev(values) / math.sqrt(len(values)))

    @classmethod
    def between_seeds(cls, first: Sequence[float], second: Sequence[float]) -> Estimate:
        """The first group's mean less the second's."""
        assert len(first) == len(second) == SEEDS
        error = math.sqrt((variance(first) + variance(second)) / SEEDS)
        return cls(fmean(first) - fmean(second), _T_OF_SEEDS * error)

    @property
    def interval(self) -> tuple[float, float]:
        return self.value - self.margin, self.value + self.margin

    @property
    def sign(self) -> int:
        """0 where the interval holds zero: within the noise."""
        return (self.value > self.margin) - (self.value < -self.margin)


def chance_of_gaining(gained: int, lost: int) -> float:
    """That so many more photos turn right than wrong by luck: the sign test, on one side."""
    changed: int = gained + lost
    ways = sum(math.comb(changed, count) for count in range(gained, changed + 1))
    return ways / (1 << changed)
