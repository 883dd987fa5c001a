"""What came out of each experiment, in words that follow from its results alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from nin_viz.analysis.evidence.results import NetworkResults, SettingPoint, SmallResults
from nin_viz.analysis.intervals import Estimate, Share, chance_of_gaining
from nin_viz.norms.kinds import KINDS
from nin_viz.render.numbers import number, percent

NOISE = "Within the noise"
MARKS = {"Holds": "✓", "Holds in part": "◐", "Mixed": "⇅", "Does not hold": "✗", NOISE: "≈"}
SYMBOLS = {each.name: each.symbol for each in KINDS["lrn"].parameters}
_QUOTED_CONTRAST, _QUOTED_SHIFT = 0.5, 8
_NEGLIGIBLE_ERROR = 0.001


@dataclass(frozen=True)
class Finding:
    verdict: str
    sentences: tuple[str, ...]


def settings(networks: Sequence[NetworkResults]) -> Finding:
    sentences, signs = [], []
    for net in networks:
        plain, kept = (
            min((p for p in net.settings if p.keep_strength == keep), key=lambda p: p.top1.value)
            for keep in (False, True)
        )
        # Among so many settings, one would look better by luck: they share one side of 5%.
        better = [
            point
            for point in net.settings
            if chance_of_gaining(point.gained, point.lost) < 0.025 / len(net.settings)
        ]
        best = max(better, key=lambda point: point.top1.value, default=None)
        signs.append(_below(plain.top1, net.as_trained))
        sentences.append(
            f"{net.title} has {percent(net.as_trained.value)} as trained. The worst setting "
            f"leaves {_scored(plain)}; with overall strength kept, {_scored(kept)}. "
            + (
                f"The best beats the trained one by more than luck, with {_scored(best)}."
                if best
                else "None beats the trained one by more than luck would."
            )
        )
    return Finding(verdict(signs), tuple(sentences))


def contrast(networks: Sequence[NetworkResults]) -> Finding:
    sentences = []
    for net in networks:
        point = next(each for each in net.contrasts if each.contrast == _QUOTED_CONTRAST)
        sentences.append(
            f"At half contrast, the maps that enter {net.title}'s {net.layer} move by "
            f"{point.moved_in.value:.0%} and those that leave it by {point.moved_out.value:.0%}. "
            f"Top-1 goes from {percent(net.as_trained.value)} to {percent(point.top1.value)}."
        )
    signs = [_below(p.moved_out, p.moved_in) for net in networks for p in net.contrasts]
    sentences.append(_tally("The maps move less after LRN", signs, "pairs of network and contrast"))
    return Finding(verdict(signs), tuple(sentences))


def shifts(averaging: NetworkResults, dense: NetworkResults) -> Finding:
    pairs = list(zip(averaging.shifts, dense.shifts, strict=True))
    signs = [_below(ours.changed, theirs.changed) for ours, theirs in pairs]
    ours, theirs = next(pair for pair in pairs if pair[0].pixels == _QUOTED_SHIFT)
    sentences = (
        f"A shift of {_QUOTED_SHIFT} px changes {averaging.title}'s top class on "
        f"{percent(ours.changed.value)} of the photos, and {dense.title}'s on "
        f"{percent(theirs.changed.value)}.",
        _tally(f"{averaging.title} changes less often", signs, "shifts"),
    )
    return Finding(verdict(signs), sentences)


def generalisation(small: SmallResults) -> Finding:
    return _contest(small, "test_error", "Test error is", ("lrn", "with LRN"), ("base", "without"))


def steadiness(small: SmallResults) -> Finding:
    opening = "Along a run, the rises in held-out error add up to"
    return _contest(small, "setbacks", opening, ("lrn", "with LRN"), ("base", "without"))


def mlpconv(small: SmallResults) -> Finding:
    rival = ("linear", "with linear convolutions")
    return _contest(small, "test_error", "Test error is", ("base", "with mlpconv"), rival)


def heads(small: SmallResults) -> Finding:
    opening, average = (
        "The gap between training and test error is",
        ("base", "with global averaging"),
    )
    rivals = (("dense", "with a dense head"), ("dense-dropout", "with a dense head and dropout"))
    found = _contest(small, "gap", opening, average, *rivals)
    names = [name for name, _ in (average, *rivals)]
    training = (
        "Every run learns its training images by heart, so the gap is simply the test error."
        if learns_by_heart(small, names)
        else f"Training error is at most {percent(_worst_training_error(small, names))}."
    )
    return Finding(found.verdict, (*found.sentences, training))


def learns_by_heart(small: SmallResults, variants: Iterable[str]) -> bool:
    return _worst_training_error(small, variants) < _NEGLIGIBLE_ERROR


def verdict(signs: Iterable[int]) -> str:
    """Each sign is 1 for the claim, -1 against it, or 0 within the noise."""
    found = set(signs)
    if 1 in found:
        return "Mixed" if -1 in found else "Holds in part" if 0 in found else "Holds"
    return "Does not hold" if -1 in found else NOISE


def _worst_training_error(small: SmallResults, variants: Iterable[str]) -> float:
    return max(max(small.of(name, "training_error")) for name in variants)


def _contest(
    small: SmallResults,
    figure: str,
    opening: str,
    favoured: tuple[str, str],
    *rivals: tuple[str, str],
) -> Finding:
    """The claim is that the figure is lower for `favoured`."""
    ours, sentences, signs = small.of(favoured[0], figure), [], []
    lead = f"{opening} {percent(fmean(ours))} {favoured[1]} and"
    for variant, phrase in rivals:
        theirs = small.of(variant, figure)
        gain = Estimate.between_seeds(theirs, ours)
        size = f"{100 * abs(gain.value):.1f}\xa0±\xa0{100 * gain.margin:.1f}\xa0points"
        outcome = {
            1: f"That is {size} in the claim's favour.",
            0: f"The difference, {size}, is within the noise.",
            -1: f"That is {size} against the claim, at our scale.",
        }
        signs.append(gain.sign)
        sentences.append(f"{lead} {percent(fmean(theirs))} {phrase}. {outcome[gain.sign]}")
        lead = "It is"
    return Finding(verdict(signs), tuple(sentences))


def _below(first: Share | Estimate, second: Share | Estimate) -> int:
    """1 if the first's interval lies wholly below the second's, -1 if wholly above."""
    return (first.interval[1] < second.interval[0]) - (first.interval[0] > second.interval[1])


def _tally(claim: str, signs: list[int], cases: str) -> str:
    others = {"the opposite holds": signs.count(-1), "it is within the noise": signs.count(0)}
    rest = "".join(f"; {text} in {count}" for text, count in others.items() if count)
    return f"{claim} in {signs.count(1)} of {len(signs)} {cases}{rest}."


def _scored(point: SettingPoint) -> str:
    return f"{percent(point.top1.value)} ({SYMBOLS[point.parameter]}\xa0=\xa0{number(point.value)})"
