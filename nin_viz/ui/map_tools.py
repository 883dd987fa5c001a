"""The controls that choose which feature maps are shown, and on what scale."""

import streamlit as st

from nin_viz.analysis import feature_maps
from nin_viz.analysis.pairs import ROUNDING, pair_at
from nin_viz.live.views.hover import Hover
from nin_viz.live.views.maps import FeatureMaps
from nin_viz.models.geometry import channel_counts
from nin_viz.ui import live, pickers, session
from nin_viz.ui.widgets import bound, button_group, choice, toolbar

# Half of those shown, so that a phone, which shows that many, skips none.
_STEP = feature_maps.FEW_CHANNELS // 2


def feature_maps_with_tools() -> None:
    with st.container(key="features", gap="xxsmall"):
        with toolbar("maps-bar"):
            pickers.layer_picker()
            channel_tools()
            with button_group():
                st.button("Refit scale", on_click=refit)
                reset_scale_button()
            with st.popover("View"):
                view_options()
        live.view(FeatureMaps())
        live.view(Hover())


def channel_tools() -> None:
    scene = session.scene()
    choice("Channels", "all_channels", {False: "A few", True: "All channels"})
    first = feature_maps.first_place(session.stage())
    last = max(0, channel_counts(scene.card)[scene.shown_layer] - _STEP)
    with button_group():
        for label, side, place in (
            ("Previous", "left", first - _STEP),
            ("Next", "right", first + _STEP),
        ):
            place = min(max(0, place), last)
            st.button(
                label,
                icon=f":material/chevron_{side}:",
                icon_position="left" if side == "left" else "right",
                disabled=scene.all_channels or place == first,
                on_click=session.change,
                kwargs={"channel": place},
            )


def view_options() -> None:
    scene = session.scene()
    st.toggle("Sort channels by how much they changed", **bound("by_change", scene.by_change))
    choice("Zoom", "zoom", {1: "Whole map", 2: "2×", 4: "4×", 8: "8×"})
    st.caption("Zoom centres on the last cell that you clicked.")


def reset_scale_button() -> None:
    scene = session.scene()
    st.button(
        "Reset scale",
        disabled=scene.maps_scale is None and scene.change_scale is None,
        on_click=session.change,
        kwargs={"maps_scale": None, "change_scale": None},
    )


def refit(panel: int | None = None) -> None:
    stage = session.stage()
    pair = pair_at(stage.run(panel), stage.scene.shown_layer)
    channels = feature_maps.shown_channels(stage)
    change = pair.row("change", channels)
    session.change(
        maps_scale=feature_maps.high_value(pair.row("after", channels)),
        # Fitted to a pure rescaling, the scale would blow rounding error up into a pattern.
        change_scale=feature_maps.high_value(change) if pair.pattern_change > ROUNDING else None,
    )
