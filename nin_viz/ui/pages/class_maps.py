"""Class maps: where each class's score comes from."""

from functools import partial

import streamlit as st

from nin_viz.analysis.stage import Stage
from nin_viz.live.views.class_focus import ClassFocus
from nin_viz.live.views.class_grid import ClassGrid
from nin_viz.live.views.rivals import WhyNot, Winners
from nin_viz.live.visitors import Visitor
from nin_viz.models.card import Card
from nin_viz.models.groups import group_named
from nin_viz.render import class_exports, readings
from nin_viz.scene import LONGEST_NAME
from nin_viz.ui import live, pickers, session, sliders
from nin_viz.ui.decisions import captum, edits
from nin_viz.ui.side import beside_the_controls
from nin_viz.ui.widgets import bound, choice, download, lazy_tabs, toolbar


def show() -> None:
    beside_the_controls("class-maps", _main)


def _main() -> None:
    with toolbar("class-bar"):
        pickers.class_picker()
        sliders.opacity_slider()
        with st.popover("View"):
            _view_options()
        with st.popover("Export"):
            what = "Difference" if session.scene().tab == class_exports.DIFFERENCE_TAB else "Class"
            overlay = partial(_overlay, session.visitor())
            download(f"{what} overlay (PNG, full size)", "nin-viz-overlay.png", overlay)
            download("Maps (.npz)", "nin-viz-maps.npz", class_exports.maps_npz)
    tabs = {
        "Maps": _maps,
        "Winners": lambda: live.view(Winners()),
        "Why A and not B": _why_not,
        "Hide and shift": edits.show,
        "Captum": captum.show,
    }
    lazy_tabs(tabs)


def _view_options() -> None:
    card = session.scene().card
    choice("Drawing", "cells", {False: "Smooth", True: "True cells"})
    sliders.scene_slider("threshold", "Threshold", (0, 0.95, 0.01))
    choice("Mark the threshold with", "boxed", {False: "Outline", True: "Box"})
    if card.preprocessing.fit == "whole" and session.scene().tab not in class_exports.PLAIN_TABS:
        st.caption(
            "A larger input gives a finer map, at a size that the network was not trained on."
        )
        size = card.preprocessing.size
        choice("Input size", "enlarge", {each: f"{each * size:g} px" for each in (1.0, 1.5, 2.0)})


def _examples(card: Card) -> str:
    return "dog, bird, car, koala" if group_named(card, "car") else ", ".join(card.labels[:3])


def _maps() -> None:
    scene = session.scene()
    with toolbar("reading-bar"):
        if scene.card.class_map_layer:
            choice("Reading", "reading", readings.TITLES)
        st.text_input(
            "Search the classes",
            placeholder=f"Search: {_examples(scene.card)}…",
            icon=":material/search:",
            max_chars=LONGEST_NAME,
            label_visibility="collapsed",
            **bound("search", scene.search),
        )
    live.view(ClassFocus())
    live.view(ClassGrid())


def _why_not() -> None:
    pickers.class_picker("And not", "rival")
    live.view(WhyNot())


def _overlay(visitor: Visitor, stage: Stage) -> bytes:
    return class_exports.overlay_png(stage, visitor.full_size(stage.scene.photo))
