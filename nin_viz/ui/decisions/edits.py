"""Hiding a part of the photo or shifting it, with the networks side by side."""

import streamlit as st
import torch

from nin_viz.analysis.shifts import shift_curve, shifts_for
from nin_viz.images.edits import UNEDITED
from nin_viz.live.views.classes import TopClasses
from nin_viz.live.views.heatmap import ClassHeatmap
from nin_viz.models.catalogue import cards
from nin_viz.render import figures
from nin_viz.render.markup import tag
from nin_viz.render.numbers import probability
from nin_viz.ui import live, session, sliders
from nin_viz.ui.widgets import chart, note, toolbar, with_progress


def show() -> None:
    scene = session.scene()
    models = [name for name in scene.model_and_rival if cards()[name].labels == scene.card.labels]
    longest = shifts_for(scene.card)[-1]
    with toolbar("edit-bar"):
        st.markdown("**Drag on a photo** to hide a part.", width="content")
        sliders.scene_slider("patch_size", "Patch", (0.1, 1, 0.01))
        sliders.scene_slider("shift", "Shift", (-longest, longest, 1), unit=" px")
        st.button(
            "Undo", disabled=scene.edits == UNEDITED, on_click=session.change, kwargs=dict(UNEDITED)
        )
    with st.container(key="networks"):
        for place, name in enumerate(models):
            with st.container(gap="xxsmall"):
                head = "global average" if cards()[name].class_map_layer else "dense head"
                st.html(tag("p", tag("strong", cards()[name].title), f", {head}"))
                live.view(
                    ClassHeatmap(model=name, points="patch", styled=True), f"heatmap-of-{place}"
                )
                live.view(TopClasses(model=name, count=3), f"classes-of-{place}")
    _shift_chart(models)


def _shift_chart(models: list[str]) -> None:
    stage = session.stage()
    shifts = shifts_for(stage.scene.card)
    series, summaries = {}, []
    for name in models:
        chances = torch.stack(
            with_progress(shift_curve(stage.for_model(name)), len(shifts), "Shifting")
        )
        own, tops, title = chances[:, stage.target], chances.argmax(1), cards()[name].title
        series[title] = own.tolist()
        low, high = (probability(float(end)) for end in own.aminmax())
        changes = int((tops != tops[shifts.index(0)]).sum())
        summaries.append(
            f"{title}: {low} to {high}, "
            f"with another top class at {changes} of {len(shifts) - 1} shifts."
        )
    figure = figures.curves(
        shifts, series, "shift in input pixels", "probability", mark=stage.scene.shift, height=200
    )
    chart(figure, "shifts", lambda index, _: session.change(shift=shifts[index]))
    note(" ".join(summaries), " A flat curve is tolerance; one photo is only one case.")
