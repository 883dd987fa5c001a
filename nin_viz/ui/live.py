"""The components that put live views and their controls on a page."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st

from nin_viz.errors import InputError
from nin_viz.live.views.base import View
from nin_viz.render.markup import Content, joined
from nin_viz.scene import DEPENDENTS, Scene
from nin_viz.ui import session

_LOADER = (Path(__file__).with_name("static") / "loader.js").read_text(encoding="utf-8")
_RESETS = {
    field: {name: Scene.model_fields[name].default for name in names}
    for field, names in DEPENDENTS.items()
}
_COMPONENT = st.components.v2.component("nin_viz_live", js=_LOADER, isolate_styles=False)


def connect() -> None:
    """Give the browser the scene, and take back its edits when a drag ends."""
    data = {
        "scene": session.scene().model_dump(mode="json"),
        "token": session.visitor().token,
        "resets": _RESETS,
        "applied": st.session_state.get("applied_edit", 0),
    }
    _COMPONENT(key="connection", data=_with_root(data), on_report_change=_apply_edits)


def view(shown: View, key: str | None = None) -> None:
    request = shown.model_dump(mode="json")
    key = key or request["kind"] + ("" if shown.panel is None else f"-{shown.panel}")
    _COMPONENT(key=key, data=_with_root({"view": request, "stream": shown.stream}))


def controls(key: str, *content: Content) -> None:
    """Markup whose `data-bind` inputs and `data-set` buttons edit the scene at once."""
    _COMPONENT(key=key, data=_with_root({"markup": str(joined(content))}))


def scrolled_near(key: str) -> bool:
    """Whether this place has come near the screen. The script runs again when it does."""
    marker = _COMPONENT(key=key, data=_with_root({"watch": True}), on_near_change=lambda: None)
    return bool(marker.near)


def on_point(chart_key: str, clicked: Callable[[int, int], None]) -> None:
    """`clicked` gets the place and the curve of each point that is clicked in this chart."""
    key = f"points-{chart_key}"

    def on_change() -> None:
        if point := st.session_state[key].get("point"):
            clicked(point["place"], point["curve"])

    _COMPONENT(key=key, data=_with_root({"chart": chart_key}), on_point_change=on_change)


def lead_to(button_key: str, occasion: int) -> None:
    """Once for each `occasion`, scroll to the page's top and focus this button."""
    _COMPONENT(key="lead", data=_with_root({"lead": button_key, "occasion": occasion}))


def _with_root(data: dict[str, Any]) -> dict[str, Any]:
    base = filter(None, st.get_option("server.baseUrlPath").split("/"))
    return data | {"root": "/".join(["", *base, "live"])}


def _apply_edits() -> None:
    """The browser repeats its edits until it sees them applied, so each has a number."""
    for number, field, value in (st.session_state.connection.get("report") or {}).get("edits", ()):
        if number > st.session_state.get("applied_edit", 0):
            st.session_state.applied_edit = number
            # A widget may have removed the panel or the class in the meantime.
            with suppress(InputError, LookupError):
                session.show(_edited(session.scene(), field, value))


def _edited(scene: Scene, field: str, value: Any) -> Scene:
    """`field` is one of the scene's, or one of a panel's, such as `panels.1.norm`."""
    if field.startswith("panels."):
        _, index, part = field.split(".")
        return scene.with_panel(int(index), **{part: value})
    return scene.changed(**{field: value})
