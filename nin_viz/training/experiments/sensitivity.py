"""How a trained network answers to other LRN settings, to contrast and to shifts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from nin_viz.analysis.evidence import results
from nin_viz.analysis.intervals import Estimate, Share
from nin_viz.analysis.variants import Variant
from nin_viz.errors import InputError
from nin_viz.images.edits import Edits
from nin_viz.images.photo_files import readable_photos
from nin_viz.models.folders import read_network
from nin_viz.models.run import Run
from nin_viz.models.settings import Settings
from nin_viz.norms.strength import distance
from nin_viz.training.evaluation import rank

SETTINGS = {
    "alpha": (1e-6, 1e-5, 3e-5, 3e-4, 1e-3),
    "beta": (0.25, 0.5, 0.65, 0.85, 1.0),
    "k": (0.5, 1.0, 4.0, 10.0),
    "n": (1, 3, 9, 15),
}
CONTRASTS = (0.1, 0.25, 0.5, 1.5, 2.0)
SHIFTS = (1, 2, 4, 8, 16, 32)
_VARIANTS = [
    Variant({name: value}, keep)
    for name, values in SETTINGS.items()
    for keep in (False, True)
    for value in values
]
_TOGETHER = 6


@dataclass(frozen=True)
class _Outcome:
    """Of one photo."""

    as_trained: bool
    settings: list[bool]
    contrasts: list[tuple[bool, float, float]]
    shifts: list[bool]


def measure(model: Path, folder: Path, answers: Mapping[str, int]) -> results.NetworkResults:
    network = read_network(model).for_speed()
    card = network.card
    changed = [Settings.of(card, each.norms(card), each.keep_strength) for each in _VARIANTS]
    layer = next(iter(card.norm_layers.values()))
    outcomes = [
        _outcome(network.run(photo), answers[name], layer.name, changed)
        for name, photo in readable_photos(folder, list(answers), "Measuring")
    ]
    if len(outcomes) < 2:
        raise InputError("An interval needs at least two photos.")
    before = [each.as_trained for each in outcomes]
    settings = zip(_VARIANTS, *(each.settings for each in outcomes), strict=True)
    contrasts = zip(CONTRASTS, *(each.contrasts for each in outcomes), strict=True)
    shifts = zip(SHIFTS, *(each.shifts for each in outcomes), strict=True)
    return results.NetworkResults(
        title=card.title,
        weights_sha256=results.weights_digest(model),
        layer=layer.name,
        trained={name: getattr(layer.trained, name) for name in SETTINGS},
        as_trained=Share.of(before),
        settings=tuple(_setting_point(variant, before, after) for variant, *after in settings),
        contrasts=tuple(_contrast_point(contrast, found) for contrast, *found in contrasts),
        shifts=tuple(results.ShiftPoint(pixels=px, changed=Share.of(each)) for px, *each in shifts),
    )


def _outcome(run: Run, answer: int, layer: str, changed: list[Settings]) -> _Outcome:
    def edited(edits: Edits) -> Run:
        return Run(run.network, edits.applied(run.seen))

    def is_right(each: Run) -> bool:
        return rank(each.logits, answer) == 1

    settings = [run.branch(each) for each in changed]
    contrasts = [edited(Edits(contrast=contrast)) for contrast in CONTRASTS]
    shifts = [edited(Edits(shift=pixels)) for pixels in SHIFTS]
    others = [*settings, *contrasts, *shifts]
    for start in range(0, len(others), _TOGETHER):
        Run.finish_together(others[start : start + _TOGETHER])
    return _Outcome(
        is_right(run),
        [is_right(each) for each in settings],
        [
            (
                is_right(each),
                distance(each.input_of(layer), run.input_of(layer)),
                distance(each.activations[layer], run.activations[layer]),
            )
            for each in contrasts
        ],
        [bool(each.logits.argmax() != run.logits.argmax()) for each in shifts],
    )


def _setting_point(variant: Variant, before: list[bool], after: list[bool]) -> results.SettingPoint:
    ((parameter, value),) = variant.changes.items()
    pairs = list(zip(before, after, strict=True))
    return results.SettingPoint(
        parameter=parameter,
        value=value,
        keep_strength=variant.keep_strength,
        top1=Share.of(after),
        gained=pairs.count((False, True)),
        lost=pairs.count((True, False)),
    )


def _contrast_point(
    contrast: float, found: list[tuple[bool, float, float]]
) -> results.ContrastPoint:
    right, moved_in, moved_out = zip(*found, strict=True)
    return results.ContrastPoint(
        contrast=contrast,
        top1=Share.of(right),
        moved_in=Estimate.mean(moved_in),
        moved_out=Estimate.mean(moved_out),
    )
