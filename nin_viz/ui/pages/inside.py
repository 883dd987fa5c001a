"""Inside: the layers, their parameters, the first filters and one mlpconv block."""

import streamlit as st

from nin_viz.analysis.mlpconv import blocks
from nin_viz.live.views.diagram import Diagram
from nin_viz.live.views.inspector import Inspector
from nin_viz.live.views.mlpconv import OpenBlock, opened
from nin_viz.models.catalogue import cards
from nin_viz.render.anatomy import filters_beside_maps, parameter_bars
from nin_viz.ui import live, map_tools, session
from nin_viz.ui.side import beside_the_controls
from nin_viz.ui.widgets import bound, choice, lazy_tabs, note, toolbar


def show() -> None:
    tabs = {
        "Layers": _layers,
        "Parameters": _parameters,
        "First filters": _filters,
        "mlpconv": _block,
    }
    beside_the_controls("inside", lambda: lazy_tabs(tabs))


def _layers() -> None:
    live.view(Diagram())
    note(
        "Click a layer to open it. Each picture is its strongest channel, on its own as-trained "
        "scale. “Sees” is the side of a cell's receptive field, “over” if a normalization "
        "widens it."
    )
    map_tools.feature_maps_with_tools()
    live.view(Inspector())


def _parameters() -> None:
    st.html(parameter_bars([cards()[name] for name in session.scene().model_and_rival]))


def _filters() -> None:
    st.html(filters_beside_maps(session.stage().as_trained))


def _block() -> None:
    stage = session.stage()
    if found := blocks(stage.scene.card):
        block, _, unit = opened(stage)
        labels = (
            stage.scene.card.labels if block[2].relu == stage.scene.card.class_map_layer else None
        )
        with toolbar("block-bar"):
            choice("Block", "block", {index: f"Block {index + 1}" for index in range(len(found))})
            st.selectbox(
                "Output channel",
                range(block[2].conv.outputs),
                format_func=lambda index: f"#{index} {labels[index]}" if labels else f"#{index}",
                filter_mode="contains",
                width=300,
                **bound("unit", unit),
            )
            note("Click the photo to move the patch.")
    live.view(OpenBlock())
