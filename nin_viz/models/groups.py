"""Everyday words for sets of ImageNet's classes, which has 118 breeds and no "dog"."""

from collections.abc import Sequence

from nin_viz.models.card import Card


def _span(first: int, last: int) -> tuple[int, ...]:
    return tuple(range(first, last + 1))


_GROUPS = {
    "dog": _span(151, 268),
    "cat": _span(281, 285),
    "big cat": _span(286, 293),
    "bird": _span(7, 24) + _span(80, 100) + _span(127, 146),
    "parrot": _span(87, 90),
    "fish": _span(0, 6) + _span(389, 397),
    "frog": _span(30, 32),
    "turtle": _span(33, 37),
    "lizard": _span(38, 48),
    "snake": _span(52, 68),
    "spider": _span(72, 77),
    "insect": _span(300, 326),
    "butterfly": _span(321, 326),
    "bear": _span(294, 297),
    "ape": _span(365, 369),
    "monkey": _span(370, 382),
    "fruit": _span(948, 957),
    "car": (407, 436, 468, 511, 609, 627, 656, 661, 751, 817),
    "truck": (555, 569, 675, 717, 734, 864, 867),
    "bus": (654, 779, 874),
    "bicycle": (444, 671),
    "boat": (472, 484, 554, 576, 625, 780, 814, 871, 914),
}
_PLURALS = {"butterflies": "butterfly", "buses": "bus", "fishes": "fish"}


def group_named(card: Card, query: str) -> tuple[str, Sequence[int]] | None:
    if len(card.labels) != 1000 or card.labels[0] != "tench":
        return None
    word = " ".join(query.casefold().split())
    names = (word, word.removesuffix("s"), _PLURALS.get(word))
    return next(((name, _GROUPS[name]) for name in names if name in _GROUPS), None)
