"""Explore: one photo and one setting, from the feature maps to the prediction."""

import streamlit as st

from nin_viz.live.views.classes import TopClasses
from nin_viz.live.views.effects import Gains
from nin_viz.live.views.heatmap import ClassHeatmap
from nin_viz.live.views.hover import Hover
from nin_viz.live.views.inspector import Inspector
from nin_viz.live.views.maps import FeatureMaps
from nin_viz.ui import live, map_tools, pickers, sliders, uploads
from nin_viz.ui.widgets import SENSITIVITY, button_group, note, toolbar


def show() -> None:
    with st.container(key="explore"):
        with st.container(key="side"):
            with st.container(key="inputs", gap="xsmall"):
                pickers.model_picker()
                pickers.model_note()
                pickers.photo_picker()
                pickers.photo_credit()
                uploads.photo_sources()
                pickers.edits_note()
            with st.container(key="settings", gap="xsmall"):
                sliders.norm_controls()
                live.view(Gains())
        with st.container(key="main"):
            with st.container(key="features", gap="xxsmall"):
                _features()
            with st.container(key="outcome"):
                _outcome()


def _features() -> None:
    with toolbar("maps-bar"):
        pickers.layer_picker()
        map_tools.channel_tools()
        with button_group():
            st.button("Refit scale", on_click=map_tools.refit)
            map_tools.reset_scale_button()
        with st.popover("View"):
            map_tools.view_options()
    live.view(FeatureMaps())
    live.view(Hover())
    live.view(Inspector())


def _outcome() -> None:
    with st.container(key="heat", gap="xxsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            pickers.class_picker()
            sliders.opacity_slider()
        live.view(ClassHeatmap())
    with st.container(key="prediction", gap="xxsmall"):
        live.view(TopClasses())
        note(SENSITIVITY)
