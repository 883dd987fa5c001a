"""The likeliest classes, and how far each has moved from as trained."""

from typing import Literal

from markupsafe import Markup

from nin_viz.live.views.base import Drawing, View
from nin_viz.render.markup import tag
from nin_viz.render.numbers import probability

_SHOWN = 5
_SURE_FROM = 0.2


class TopClasses(View):
    kind: Literal["classes"] = "classes"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        stage = drawing.stage
        now, trained = stage.run(self.panel).probabilities, stage.as_trained.probabilities
        labels, target = stage.scene.card.labels, stage.target
        top = now.topk(min(_SHOWN, len(now))).indices.tolist()
        unsure = f"The network is not sure: no class reaches {_SURE_FROM:.0%}."
        return tag(
            "div.classes",
            tag("div.head", tag("strong", "Top classes"), tag("small", "points from as trained")),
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
