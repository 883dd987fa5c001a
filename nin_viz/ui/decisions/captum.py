"""Captum's estimates beside the exact map."""

from functools import partial

import streamlit as st
from markupsafe import Markup
from torch import Tensor
from torch.nn import functional

from nin_viz.analysis import attribution
from nin_viz.analysis.attribution import INPUT, METHODS, PATH_STEPS, Estimate
from nin_viz.analysis.feature_maps import round_up
from nin_viz.analysis.heatmaps import extent_of, heatmap
from nin_viz.analysis.stage import Stage
from nin_viz.images.inputs import Box
from nin_viz.models.geometry import grids
from nin_viz.render import stills
from nin_viz.render.colours import HEAT, SIGNED_HEAT, Scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number
from nin_viz.render.overlays import Overlay
from nin_viz.ui import session
from nin_viz.ui.widgets import bound, note, toolbar

_USUAL = "Each method's usual"
# Single pixels' gradients are too speckled to read.
_PIXELS_POOLED = 4


def show() -> None:
    stage = session.stage()
    scene = stage.scene
    with toolbar("captum-bar"):
        st.pills(
            "Methods",
            list(METHODS),
            selection_mode="multi",
            format_func=lambda name: METHODS[name].title,
            label_visibility="collapsed",
            **bound(
                "methods", list(scene.methods), lambda names: session.change(methods=tuple(names))
            ),
        )
        st.selectbox(
            "Taken at",
            (_USUAL, *grids(scene.card)),
            width=270,
            **bound(
                "method_layer",
                scene.method_layer or _USUAL,
                lambda name: session.change(method_layer=None if name == _USUAL else name),
            ),
        )
        # Here it stays put: one beside each progress bar would move away under a click.
        stop = st.empty()
        if any(METHODS[name].slow for name in scene.methods):
            stop.button("Stop", key="stop-estimates", on_click=_drop_slow_methods)
    with st.container(key="estimates"):
        if scene.card.class_map_layer:
            st.html(_exact_card(stage))
        # Emptied first, so that no picture of earlier settings waits for its turn.
        slots = {name: st.empty() for name in METHODS if name in scene.methods}
    note(
        "Each is for the class's logit under the current settings. "
        "Their units differ, so each has its own scale."
    )
    for name, slot in slots.items():
        usual = attribution.last_feature_layer(scene.card) if name == "grad-cam" else INPUT
        layer = scene.method_layer or usual
        bar = slot.progress(0.0, METHODS[name].title)
        # Any click ends this script run at the next step of the bar.
        found = attribution.estimate(
            stage.run(), name, stage.target, layer, partial(bar.progress, text=METHODS[name].title)
        )
        slot.html(_estimate_card(stage, name, layer, found))
    stop.empty()


def _drop_slow_methods() -> None:
    session.change(
        methods=tuple(name for name in session.scene().methods if not METHODS[name].slow)
    )


def _exact_card(stage: Stage) -> Markup:
    found = heatmap(stage.run(), stage.target, "raw")
    return _card(
        stage, "The exact map", found.values, found.extent, False, "Raw. Its mean is the logit."
    )


def _estimate_card(stage: Stage, name: str, layer: str, found: Estimate) -> Markup:
    run, method, values = stage.run(), METHODS[name], found.values
    text = f"{method.meaning} Taken at {layer}."
    if not values.any():
        text += " It is zero everywhere."
    if found.rise is not None:
        total, rise = number(float(values.sum())), number(found.rise)
        text += f" Over {PATH_STEPS} steps it sums to {total}; the logit rose by {rise}."
    headline = "estimate"
    if run.class_maps is not None:
        score = attribution.agreement(values, run.class_maps[stage.target])
        headline = (
            "no agreement to measure" if score is None else f"correlation {number(round(score, 2))}"
        )
        if name == "grad-cam" and layer == stage.scene.card.class_map_layer:
            # Grad-CAM ends in a ReLU, which an imported network's last maps may lack.
            part = "'s positive part" if run.class_maps[stage.target].amin() < 0 else ""
            text += (
                f" Here it is the exact map{part} divided by {values.numel()}: the logit is "
                "that map's mean, so each of its cells has the same gradient, and no other map "
                "has any."
            )
    if layer == INPUT:
        values, extent = (
            functional.avg_pool2d(values[None], _PIXELS_POOLED, ceil_mode=True)[0],
            Box(),
        )
    else:
        extent = extent_of(run, layer)
    return _card(stage, method.title, values, extent, method.signed, text, headline)


def _card(
    stage: Stage,
    title: str,
    values: Tensor,
    extent: Box,
    signed: bool,
    text: str,
    headline: str = "",
) -> Markup:
    scale = Scale(round_up(float(values.abs().quantile(0.998))), SIGNED_HEAT if signed else HEAT)
    overlay = Overlay.styled(stage.scene, values, extent, scale)
    return tag(
        "div.estimate",
        tag("p.chosen", tag("strong", title), tag("span", headline)),
        stills.image_tag(stills.overlaid(stage.run().seen.pixels, overlay), title, cells=False),
        colour_bar(scale, overlay.clipped_share),
        tag("p.quiet", text),
    )
