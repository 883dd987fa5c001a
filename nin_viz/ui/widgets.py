"""Streamlit's widgets, tied to the scene, and text that stays text."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from nin_viz.render.markup import Content, tag
from nin_viz.ui import session


def bound(key: str, value: object, apply: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """Arguments that make a widget show `value` and, by default, change the scene's field `key`."""
    state_key = f"pick-{key}"
    st.session_state[state_key] = value

    def on_change() -> None:
        chosen = st.session_state[state_key]
        if apply:
            apply(chosen)
        else:
            session.change(**{key: chosen})

    return {"key": state_key, "on_change": on_change}


def note(*content: Content) -> None:
    """Small print. Unlike `st.caption`, it reads no Markdown into names and labels."""
    st.html(tag("p.quiet", content))


def show_notices() -> None:
    # Always present, so that a notice does not shift, and so remount, what follows it.
    with st.container(key="notices", horizontal=True, wrap=False, vertical_alignment="center"):
        if notices := session.notices():
            st.html(tag("div", (tag("p", text) for text in notices), role="alert"))
            st.button("Dismiss", on_click=notices.clear, size="small")
