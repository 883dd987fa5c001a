"""Accuracy on labelled photos, through the same decoding and runs as the app's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from nin_viz.analysis.intervals import Share
from nin_viz.analysis.variants import Variant
from nin_viz.images.inputs import Box
from nin_viz.images.photo_files import readable_photos
from nin_viz.models.network import Network
from nin_viz.training import pointing


@dataclass(frozen=True)
class Score:
    variant: Variant
    top1: Share
    top5: Share


@dataclass(frozen=True)
class Pointing:
    """How often a point is in a true box, over the photos whose boxes are small."""

    peak: Share
    centre: Share


@dataclass(frozen=True)
class Evaluation:
    scores: tuple[Score, ...]
    images: int
    skipped: tuple[str, ...]
    pointing: Pointing | None = None


def evaluate(
    network: Network,
    folder: Path,
    answers: Mapping[str, int],
    variants: Sequence[Variant],
    boxes: Mapping[str, Sequence[Box]] | None = None,
) -> Evaluation:
    """`answers` gives the class of each photo, by its path within `folder`."""
    settings = [(variant.norms(network.card), variant.keep_strength) for variant in variants]
    ranks, peaks, centres = {}, [], []
    for name, photo in readable_photos(folder, list(answers), "Evaluating"):
        run = network.run(photo)
        ranks[name] = [
            rank(run.with_norm(norms, keep_strength=keep).logits, answers[name])
            for norms, keep in settings
        ]
        if boxes and pointing.are_small(boxes[name]):
            peaks.append(pointing.hits(pointing.peak(run, answers[name]), boxes[name]))
            centres.append(pointing.hits(pointing.CENTRE, boxes[name]))
    scores = tuple(
        Score(variant, _within(1, column), _within(5, column))
        for variant, column in zip(variants, zip(*ranks.values(), strict=True), strict=True)
    )
    skipped = tuple(name for name in answers if name not in ranks)
    pointed = Pointing(Share.of(peaks), Share.of(centres)) if peaks else None
    return Evaluation(scores, len(ranks), skipped, pointed)


def rank(logits: Tensor, answer: int) -> float:
    """1 for the top class. Extreme settings give ties and overflows, which must not score."""
    return int((logits >= logits[answer]).sum()) if logits.isfinite().all() else math.inf


def _within(top: int, ranks: Sequence[float]) -> Share:
    return Share.of([each <= top for each in ranks])
