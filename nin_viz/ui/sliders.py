"""The live controls of a normalization, and other sliders that skip the script rerun."""

import dataclasses
from collections.abc import Sequence

from markupsafe import Markup

from nin_viz.norms.kinds import KINDS, Parameter
from nin_viz.norms.lrn import OFF
from nin_viz.render.markup import tag
from nin_viz.scene import Panel
from nin_viz.ui import live, session

_FORMULA = Markup("after = before / (k + α Σ before²)<sup>β</sup>")
_KEEP_STRENGTH = (
    "Scales each LRN's output back to its as-trained RMS, so that only the competition between "
    "channels reaches the prediction."
)


def norm_controls(panel: int) -> None:
    scene = session.scene()
    shown = scene.panels[panel].shown_norm(scene.card)
    path = ["panels", panel, "norm"]
    live.controls(
        f"sliders-{panel}",
        tag(
            "div.sliders",
            tag("p.formula", _FORMULA),
            (_parameter(each, path) for each in KINDS[shown.kind].parameters),
            tag(
                "div.buttons",
                tag("button", "As trained", data_set=[path, None]),
                tag("button", "LRN off", data_set=[path, dataclasses.asdict(OFF)]),
            ),
            tag(
                "label.check",
                tag(
                    "input", type="checkbox", data_bind={"path": ["panels", panel, "keep_strength"]}
                ),
                "Keep overall strength",
                title=_KEEP_STRENGTH,
            ),
            data_unset=dataclasses.asdict(Panel().shown_norm(scene.card)),
        ),
    )


def scene_slider(field: str, title: str, span: tuple[float, float, float]) -> Markup:
    return tag("label.inline-slider", tag("span", title), _range(title, span, {"path": [field]}))


def _parameter(parameter: Parameter, path: Sequence[object]) -> Markup:
    binding = {"path": path, "part": parameter.name}
    name = (
        parameter.name
        if parameter.symbol == parameter.name
        else f"{parameter.name} ({parameter.symbol})"
    )
    rules = {"limits": parameter.limits, "odd": parameter.odd, "rule": parameter.rule}
    return tag(
        "div.parameter",
        tag("span.symbol", parameter.symbol, aria_hidden="true"),
        _range(name, parameter.slider, binding | {"logarithmic": parameter.logarithmic}),
        tag(
            "input",
            type="text",
            inputmode="decimal",
            autocomplete="off",
            aria_label=f"Exact {name}",
            data_bind=binding | rules,
        ),
        tag("small.hint", parameter.hint),
        tag("small.problem", role="alert"),
    )


def _range(name: str, span: tuple[float, float, float], binding: object) -> Markup:
    lowest, highest, step = span
    return tag(
        "input",
        type="range",
        min=lowest,
        max=highest,
        step=step,
        aria_label=name,
        data_bind=binding,
    )
