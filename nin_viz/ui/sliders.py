"""The live controls of a normalization, and other sliders that skip the script rerun."""

from markupsafe import Markup

from nin_viz.analysis.effects import parameters_for
from nin_viz.norms.kinds import Parameter, as_fields
from nin_viz.norms.lrn import OFF
from nin_viz.render.formulas import general_formula
from nin_viz.render.markup import tag
from nin_viz.scene import PANEL_LETTERS, Panel
from nin_viz.ui import live, session

_KEEP_STRENGTH = (
    "Scales each LRN's output back to its as-trained RMS, so that only the competition between "
    "channels reaches the prediction."
)


def norm_controls(index: int | None = None) -> None:
    """In full for the active panel, or compact for one of several."""
    scene = session.scene()
    if not scene.card.norm_layers:
        return
    alone = index is None
    index = scene.active if index is None else index
    panel = scene.panels[index]
    shown = panel.shown_norm(scene.card)
    field = f"panels.{index}.norm"
    suffix = "" if alone else f", panel {PANEL_LETTERS[index]}"
    keep = tag("input", type="checkbox", data_bind={"field": f"panels.{index}.keep_strength"})
    everywhere = {f"panels.{index}.only": None}
    buttons = tag(
        "div.buttons",
        tag("button", "As trained", data_set={field: None} | everywhere),
        tag("button", "LRN off", data_set={field: as_fields(OFF)} | everywhere),
    )
    live.controls(
        f"sliders-{index}-{shown.kind}",
        tag(
            "div.sliders" if alone else "div.sliders.compact",
            tag("p.formula", general_formula(shown)) if alone else None,
            (_parameter(each, field, suffix) for each in parameters_for(session.stage(), index)),
            buttons if alone else None,
            tag("label.check", keep, "Keep overall strength", title=_KEEP_STRENGTH),
            tag("small", f"These settings apply to {panel.only} only.")
            if alone and panel.only
            else None,
            data_unset=as_fields(Panel(only=panel.only).shown_norm(scene.card)),
        ),
    )


def scene_slider(
    field: str, title: str, span: tuple[float, float, float], key: str = "", unit: str = "%"
) -> None:
    binding = {"field": field}
    live.controls(
        key or f"slider-{field}",
        tag(
            "label.inline-slider",
            tag("span", title),
            _range(title, span, binding),
            tag("span.value", data_bind=binding | {"unit": unit}, aria_hidden="true"),
        ),
    )


def opacity_slider() -> None:
    scene_slider("opacity", "Opacity", (0, 1, 0.01))


def _parameter(parameter: Parameter, field: str, suffix: str) -> Markup:
    binding = {"field": field, "part": parameter.name}
    if parameter.form == "switch":
        return tag("label.check", tag("input", type="checkbox", data_bind=binding), parameter.hint)
    symbol = "" if parameter.symbol == parameter.name else f" ({parameter.symbol})"
    name = parameter.name + symbol + suffix
    rules = binding | {"limits": parameter.limits, "form": parameter.form, "rule": parameter.rule}
    return tag(
        "div.parameter",
        tag("span.symbol", parameter.symbol, aria_hidden="true", title=parameter.hint),
        _range(name, parameter.slider, rules),
        tag(
            "input",
            type="text",
            inputmode="decimal",
            autocomplete="off",
            aria_label=f"Exact {name}",
            data_bind=rules,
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
