"""Streamlit's widgets, tied to the scene, and text that stays text."""

import mimetypes
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nin_viz.analysis.stage import Stage
from nin_viz.errors import InputError
from nin_viz.render.markup import Content, tag
from nin_viz.ui import live, session

_QUICK_SECONDS = 0.1
SENSITIVITY = (
    "The network was trained with one setting. A move shows that it is sensitive, "
    "not that another setting is better."
)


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


def choice(label: str, field: str, titles: Mapping[Any, str]) -> None:
    """A row of buttons for the values of one of the scene's fields."""
    values = {title: value for value, title in titles.items()}
    current = titles.get(getattr(session.scene(), field))
    binding = bound(field, current, lambda title: session.change(**{field: values[title]}))
    st.segmented_control(
        label, list(values), required=True, label_visibility="collapsed", **binding
    )


def choice_of(label: str, titles: Mapping[str, str], key: str | None = None) -> str:
    """A row of buttons for a choice that the scene does not hold."""
    return st.segmented_control(
        label,
        list(titles),
        default=next(iter(titles)),
        required=True,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        key=key,
    )


def toolbar(key: str) -> DeltaGenerator:
    return st.container(key=key, horizontal=True, vertical_alignment="center", gap="xsmall")


def button_group() -> DeltaGenerator:
    return st.container(horizontal=True, wrap=False, width="content", gap="xxsmall")


def tab_name(title: str) -> str:
    """As the scene holds it."""
    return title.lower().replace(" ", "-")


def lazy_tabs(tabs: Mapping[str, Callable[[], None]]) -> None:
    """Only the open tab is computed. The scene names it, so a link opens it too."""
    names = {title: tab_name(title) for title in tabs}
    current = next(
        (title for title in tabs if names[title] == session.scene().tab), next(iter(tabs))
    )
    binding = bound(
        f"tabs-{next(iter(tabs))}", current, lambda title: session.change(tab=names[title])
    )
    for title, tab in zip(tabs, st.tabs(list(tabs), **binding), strict=True):
        if title == current:
            with tab:
                try:
                    tabs[title]()
                except InputError as error:
                    note(str(error), alert=True)


def with_progress[Item](items: Iterable[Item], count: int, title: str) -> list[Item]:
    """Any click ends the script run between two items. A quick list shows no bar."""
    slot, started = st.empty(), time.monotonic()
    done = []
    for item in items:
        done.append(item)
        if time.monotonic() - started > _QUICK_SECONDS:
            slot.progress(len(done) / count, title)
    slot.empty()
    return done


def chart(figure: go.Figure, key: str, on_click: Callable[[int, int], None] | None = None) -> None:
    """`on_click` gets the clicked point's place along the x axis, and its curve's number."""
    key = f"chart-{key}"
    if on_click:
        live.on_point(key, on_click)
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})


def download(label: str, file_name: str, export: Callable[[Stage], bytes]) -> None:
    """The file is made only when it is asked for."""
    # Streamlit keeps this function after the visitor has gone, so it must not hold their photo.
    visitor, scene = session.visitor(), session.scene()

    def make() -> bytes:
        return export(visitor.stage(scene))

    mime = mimetypes.guess_type(file_name)[0] or "application/octet-stream"
    st.download_button(label, make, file_name, mime, icon=":material/download:", on_click="ignore")


def note(*content: Content, alert: bool = False) -> None:
    """Small print. Unlike `st.caption`, it reads no Markdown into names and labels."""
    st.html(tag("p.notice" if alert else "p.quiet", content))


def show_notices() -> None:
    # Always present, so that a notice does not shift, and so remount, what follows it.
    with st.container(key="notices", horizontal=True, wrap=False, vertical_alignment="center"):
        if notices := session.notices():
            st.html(tag("div", (tag("p", text) for text in notices), role="alert"))
            st.button("Dismiss", on_click=notices.clear, size="small")
