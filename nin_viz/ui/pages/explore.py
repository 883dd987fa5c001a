"""Explore: one photo and one setting, from the feature maps to the prediction."""

import streamlit as st

from nin_viz.live.views.classes import TopClasses
from nin_viz.live.views.heatmap import ClassHeatmap
from nin_viz.live.views.inspector import Inspector
from nin_viz.ui import live, map_tools, pickers, sliders
from nin_viz.ui.side import beside_the_controls
from nin_viz.ui.widgets import SENSITIVITY, note, toolbar


def show() -> None:
    beside_the_controls("explore", _main)


def _main() -> None:
    map_tools.feature_maps_with_tools()
    with st.container(key="outcome"):
        with st.container(key="heat", gap="xxsmall"):
            with toolbar("class-bar"):
                pickers.class_picker()
                sliders.opacity_slider()
            live.view(ClassHeatmap())
        with st.container(key="prediction", gap="xxsmall"):
            live.view(TopClasses())
            note(SENSITIVITY)
    live.view(Inspector())
