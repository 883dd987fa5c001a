"""How far a difference between two runs carries through the network."""

from dataclasses import dataclass

from nin_viz.analysis.pairs import pair_between
from nin_viz.models.run import Run
from nin_viz.norms.strength import rms


@dataclass(frozen=True)
class Carry:
    layers: tuple[str, ...]
    difference: list[float]  # RMS of the difference, as a share of the stronger run's RMS
    pattern_change: list[float]
    probability_moved: float  # the share that went to other classes


def carry(first: Run, second: Run) -> Carry:
    layers = first.network.card.names
    pairs = [pair_between(first, second, layer) for layer in layers]
    return Carry(
        layers,
        [rms(p.after - p.before) / (max(rms(p.before), rms(p.after)) or 1.0) for p in pairs],
        [pair.pattern_change for pair in pairs],
        float((first.probabilities - second.probabilities).abs().sum() / 2),
    )
