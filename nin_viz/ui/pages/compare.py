"""Compare: several settings side by side, and the tools to see why they differ."""

import streamlit as st

from nin_viz.analysis.heatmaps import heatmap
from nin_viz.live.views.classes import TopClasses
from nin_viz.live.views.effects import Effects, Pooling
from nin_viz.live.views.heatmap import ClassHeatmap
from nin_viz.live.views.hover import Hover
from nin_viz.live.views.inspector import Inspector
from nin_viz.live.views.panels import PanelMaps
from nin_viz.render.markup import tag
from nin_viz.render.readings import description
from nin_viz.scene import Panel
from nin_viz.ui import live, map_tools, model_tools, panel_tools, pickers, session, sliders, uploads
from nin_viz.ui.lab import contrast, conventions, difference, export, sweep
from nin_viz.ui.widgets import SENSITIVITY, bound, choice, lazy_tabs, note, toolbar

_TABS = {
    "Difference": difference.show,
    "Sweep": sweep.show,
    "Contrast": contrast.show,
    "Conventions": conventions.show,
    "Export": export.show,
}


def show() -> None:
    stage = session.stage()
    with st.container(key="compare", gap="xsmall"):
        _toolbars()
        with st.container(key="insertion"):
            model_tools.insertion_picker()
        with st.container(key="panels"):
            for index in range(len(stage.scene.panels)):
                with st.container(key=f"panel-{index}", gap="xxsmall"):
                    _panel(index)
        note(description(heatmap(stage.original, stage.target), stage.original), " ", SENSITIVITY)
        live.view(Inspector(any_panel=True))
        lazy_tabs(_TABS)


def _toolbars() -> None:
    scene = session.scene()
    with toolbar("sources-bar"):
        pickers.model_picker()
        pickers.photo_picker()
        uploads.photo_sources()
        pickers.class_picker()
        contrast.contrast_slider()
    with toolbar("maps-bar"):
        pickers.layer_picker()
        choice(
            "Maps to show",
            "row",
            {"before": "Before", "after": "After", "change": "Gain-free change"},
        )
        map_tools.channel_tools()
        with st.popover("View"):
            map_tools.view_options()
            sliders.opacity_slider()
            st.toggle(
                "Give each heatmap its own scale", **bound("own_heat_scale", scene.own_heat_scale)
            )
            map_tools.reset_scale_button()
        pickers.edits_note()
        st.button(
            "Add panel",
            icon=":material/add:",
            disabled=panel_tools.is_full(),
            on_click=panel_tools.add_panel,
            args=(Panel(),),
        )
        below = tag("button.link", "↓ ", ", ".join(_TABS), data_scroll_to=".st-key-compare .stTabs")
        live.controls("to-tabs", below)


def _panel(index: int) -> None:
    with st.container(key=f"pair-head-{index}"):
        panel_tools.panel_header(index)
    sliders.norm_controls(index)
    live.view(PanelMaps(panel=index))
    live.view(Hover(panel=index))
    with st.container(key=f"pair-outcome-{index}"):
        live.view(ClassHeatmap(panel=index))
        live.view(TopClasses(panel=index))
    with st.container(key=f"pair-effects-{index}"):
        live.view(Effects(panel=index))
        live.view(Pooling(panel=index))
