"""The signed difference of two panels, and how far it carries."""

import streamlit as st

from nin_viz.analysis.carry import Carry, carry
from nin_viz.live.views.panels import HeatDifference, MapsDifference
from nin_viz.render import figures
from nin_viz.render.numbers import percent
from nin_viz.ui import live, pickers, session
from nin_viz.ui.widgets import chart, note


def show() -> None:
    stage = session.stage()
    first, second = stage.scene.difference
    with st.container(horizontal=True):
        pickers.panel_picker(
            "Panel", "minuend", first, lambda i: session.change(difference=(i, second))
        )
        pickers.panel_picker(
            "minus", "subtrahend", second, lambda i: session.change(difference=(first, i))
        )
    maps, heat = st.columns((2, 1))
    with maps:
        live.view(MapsDifference())
    with heat:
        live.view(HeatDifference())
    st.markdown("**How far the difference carries**")
    # Measuring every layer and loading Plotly should not delay the panels, far above.
    with st.container(key="carry", gap="xxsmall"):
        if live.scrolled_near("near-carry"):
            _show_carry(carry(stage.run(second), stage.run(first)))


def _show_carry(found: Carry) -> None:
    series = {
        "In all": [*found.difference, found.probability_moved],
        "Beyond a plain rescaling": found.pattern_change,
    }
    chart(figures.curves([*found.layers, "prediction"], series, "", "difference"), "carry")
    note(
        "Each layer's difference is a share of the stronger panel's RMS. In the prediction, "
        f"{percent(found.probability_moved)} of the probability goes to other classes."
    )
