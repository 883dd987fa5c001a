"""The frame of the pages that have one photo and one set of sliders."""

from collections.abc import Callable

import streamlit as st

from nin_viz.live.views.effects import Gains
from nin_viz.ui import live, model_tools, pickers, sliders, tour, uploads


def beside_the_controls(key: str, main: Callable[[], None]) -> None:
    with st.container(key=f"frame-{key}"):
        with st.container(key="side"):
            with st.container(key="inputs", gap="xsmall"):
                with st.container(horizontal=True, wrap=False, gap="xxsmall"):
                    pickers.model_picker()
                    model_tools.more_models_button()
                pickers.model_note()
                pickers.photo_picker()
                pickers.photo_credit()
                uploads.photo_sources()
                pickers.upload_stepper()
            with st.container(key="settings", gap="xsmall"):
                model_tools.insertion_picker()
                sliders.norm_controls()
                live.view(Gains())
                pickers.edits_note()
                tour.start_button()
        with st.container(key="main"):
            main()
