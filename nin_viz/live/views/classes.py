"""The likeliest classes, and how far each has moved from as trained."""

from typing import Literal

from markupsafe import Markup
from pydantic import Field

from nin_viz.images.edits import UNEDITED
from nin_viz.live.views.base import Drawing, View
from nin_viz.render.markup import tag
from nin_viz.render.numbers import probability

_SURE_FROM = 0.2


class TopClasses(View):
    kind: Literal["classes"] = "classes"
    stream = "classes"
    count: int = Field(default=5, ge=1, le=5)

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        now, trained = stage.run(self.panel).probabilities, stage.original.probabilities
        labels, target = stage.scene.card.labels, stage.target
        top = now.topk(min(self.count, len(now))).indices.tolist()
        start = "as trained" if stage.scene.edits == UNEDITED else "as trained, unedited"
        unsure = f"The network is not sure: no class reaches {_SURE_FROM:.0%}."
        return tag(
            "div.classes",
            tag("div.head", tag("strong", "Top classes"), tag("small", f"points from {start}")),
            (_row(i, labels[i], float(now[i]), float(trained[i]), i == target) for i in top),
            tag("p.unsure", unsure if now.amax() < _SURE_FROM else ""),
        )


def _row(index: int, label: str, now: float, trained: float, chosen: bool) -> Markup:
    points = round(100 * (now - trained), 1)
    return tag(
        "button.class",
        tag("span.label", label),
        tag("span.probability", probability(now)),
        tag("span.moved", f"{'▲' if points > 0 else '▼'} {abs(points):.1f}" if points else "±0"),
        style=f"--now:{now:.1%}",
        aria_pressed=str(chosen).lower(),
        data_set={"target": index},
    )
