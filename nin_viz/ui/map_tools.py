"""The row of controls above the feature maps."""

import streamlit as st

from nin_viz.analysis import feature_maps
from nin_viz.analysis.feature_maps import FEW_CHANNELS, Pair
from nin_viz.models.geometry import channel_counts
from nin_viz.ui import session
from nin_viz.ui.widgets import bound

# Half of those shown, so that a phone, which shows that many, skips none.
_STEP = FEW_CHANNELS // 2


def channel_tools() -> None:
    scene = session.scene()
    st.segmented_control(
        "Channels",
        ("A few", "All channels"),
        required=True,
        label_visibility="collapsed",
        **bound(
            "grid",
            "All channels" if scene.grid else "A few",
            lambda chosen: session.change(grid="after" if chosen == "All channels" else None),
        ),
    )
    shown = feature_maps.shown_channels(session.stage(), _STEP)
    last = channel_counts(scene.card)[scene.shown_layer] - len(shown)
    with st.container(horizontal=True, wrap=False, width="content", gap="xxsmall"):
        for label, icon, first in (
            ("Lower", ":material/chevron_left:", max(0, shown[0] - _STEP)),
            ("Higher", ":material/chevron_right:", min(last, shown[0] + _STEP)),
        ):
            st.button(
                label,
                icon=icon,
                disabled=first == shown[0],
                on_click=session.change,
                kwargs={"channel": first},
            )


def scale_tools() -> None:
    scene = session.scene()
    with st.container(horizontal=True, wrap=False, width="content", gap="xxsmall"):
        st.button("Refit scale", on_click=_refit)
        st.button(
            "Reset scale",
            disabled=scene.maps_scale is None and scene.change_scale is None,
            on_click=session.change,
            kwargs={"maps_scale": None, "change_scale": None},
        )


def _refit() -> None:
    stage = session.stage()
    pair = Pair.at(stage.run(), stage.scene.shown_layer)
    channels = feature_maps.shown_channels(stage)
    change = pair.row("change", channels)
    session.change(
        maps_scale=feature_maps.high_value(pair.row("after", channels)),
        # Fitted to a pure rescaling, the scale would blow rounding error up into a pattern.
        change_scale=feature_maps.high_value(change) if pair.pattern_change > 1e-5 else None,
    )
