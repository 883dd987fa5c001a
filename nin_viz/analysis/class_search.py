"""Which classes to show, likeliest first."""

from collections.abc import Sequence
from dataclasses import dataclass

from nin_viz.analysis.stage import Stage
from nin_viz.models.groups import group_named


@dataclass(frozen=True)
class Found:
    classes: list[int]
    group: str = ""
    members: Sequence[int] = ()
    loose: bool = False


def search(stage: Stage) -> Found:
    """A group's members, then the other classes with the query in their name.

    Failing both, the classes that share a word with it: ImageNet's red panda is "lesser panda".
    """
    scene = stage.scene
    order = stage.still.run().logits.argsort(descending=True, stable=True).tolist()
    query = " ".join(scene.search.casefold().split())
    group, members = group_named(scene.card, query) or ("", ())
    named = [i for i in order if i not in members and query in scene.card.labels[i].casefold()]
    if not (members or named):
        words = set(query.split())
        near = [i for i in order if words & set(scene.card.labels[i].casefold().split())]
        return Found(near, loose=bool(near))
    return Found([index for index in order if index in members] + named, group, members)
