"""Explore: one photo and one setting, from the feature maps to the prediction."""

import streamlit as st

from nin_viz.live.views.classes import TopClasses
from nin_viz.live.views.gains import Gains
from nin_viz.live.views.heatmap import ClassHeatmap
from nin_viz.live.views.hover import Hover
from nin_viz.live.views.maps import FeatureMaps
from nin_viz.ui import live, map_tools, pickers, session, sliders, uploads
from nin_viz.ui.widgets import note

SENSITIVITY = (
    "The network was trained with one setting. A move shows that it is sensitive, "
    "not that another setting is better."
)


def show() -> None:
    with st.container(key="explore"):
        with st.container(key="side"):
            with st.container(key="inputs", gap="xsmall"):
                pickers.model_picker()
                pickers.model_note()
                pickers.photo_picker()
                pickers.photo_credit()
                uploads.photo_sources()
            with st.container(key="settings", gap="xsmall"):
                sliders.norm_controls(session.scene().active)
                live.view(Gains())
        with st.container(key="main"):
            with st.container(key="features", gap="xxsmall"):
                _features()
            with st.container(key="outcome"):
                _outcome()


def _features() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        pickers.layer_picker()
        map_tools.channel_tools()
        map_tools.scale_tools()
    live.view(FeatureMaps())
    live.view(Hover())


def _outcome() -> None:
    with st.container(key="heat", gap="xxsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            pickers.class_picker()
            live.controls("opacity", sliders.scene_slider("opacity", "Opacity", (0, 1, 0.01)))
        live.view(ClassHeatmap())
    with st.container(key="prediction", gap="xxsmall"):
        live.view(TopClasses())
        note(SENSITIVITY)
