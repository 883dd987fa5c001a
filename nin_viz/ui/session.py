"""This visitor and their scene, which outlives page switches and is mirrored in the URL."""

import time
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nin_viz import links
from nin_viz.analysis.stage import Stage
from nin_viz.errors import InputError
from nin_viz.live.visitors import VISITORS, Visitor
from nin_viz.models import catalogue
from nin_viz.scene import DEFAULT_PHOTO, Scene
from nin_viz.ui import hosting

_ASK_FOR_PHOTO = (
    "These settings were made on an uploaded photo that is not here: a link never holds one. "
    "Upload it to see the same picture; until then they apply to a sample."
)


def _mark_departure(visitor: Visitor) -> None:
    visitor.left_at = time.monotonic()


# Streamlit releases this when the connection drops, and runs it again if it comes back.
@st.cache_resource(scope="session", on_release=_mark_departure, show_spinner=False)
def visitor() -> Visitor:
    found = VISITORS.arrive(st.session_state.get("token"))
    st.session_state.token = found.token
    return found


def start() -> None:
    if "scene" not in st.session_state:
        st.session_state.notices = []
        st.session_state.scene = _read_link()
        if hosting.is_private():  # they name paths on the server
            notices().extend(catalogue.listing().problems)
    elif (run := get_script_run_ctx()) and run.is_history_navigation:  # Back or Forward
        _leave_page()
        show(_read_link())
    try:
        catalogue.shared_model(scene().model)
    except InputError as error:
        notify(str(error) if hosting.is_private() else "That network's files are damaged.")
        change(model=catalogue.DEFAULT_MODEL)
    if not visitor().has(scene().photo):
        # Not through `changed`, which would forget the link's channels and scales.
        st.session_state.scene = scene().model_copy(update={"photo": DEFAULT_PHOTO})
        st.session_state.awaits_photo = True
        notify(_ASK_FOR_PHOTO)
    try:
        stage()
    except InputError as error:
        notify(str(error))
        change(photo=DEFAULT_PHOTO)


def _read_link() -> Scene:
    query = {key: value for key, value in st.query_params.items() if not key.startswith("utm_")}
    found, problems = links.from_query(query)
    notices().extend(f"In this link, {problem}" for problem in problems)
    return found


def scene() -> Scene:
    current: Scene = st.session_state.scene
    return current


def stage() -> Stage:
    return visitor().stage(scene())


def show(new: Scene) -> None:
    if new.photo != scene().photo:
        st.session_state.pop("awaits_photo", None)
    st.session_state.scene = new


def change(**changes: Any) -> None:
    show(scene().changed(**changes))


def show_upload(photo: str) -> None:
    """The photo that a link asked for gets all of the link's scene. Others start afresh."""
    if st.session_state.pop("awaits_photo", False):
        show(scene().model_copy(update={"photo": photo}))
    else:
        change(photo=photo)


def go_to(page: str) -> None:
    """For callbacks, which cannot switch pages themselves. It opens on the scene's tab."""
    st.session_state.next_page = st.session_state.shown_page = page


def turn_to(page: str) -> None:
    """Pages have tabs of the same name, so each keeps its own."""
    if st.session_state.get("shown_page", page) != page:
        _leave_page()
        change(tab=st.session_state.tabs_left.get(page, ""))
    st.session_state.shown_page = page


def _leave_page() -> None:
    left = st.session_state.pop("shown_page", None)
    st.session_state.setdefault("tabs_left", {})[left] = scene().tab


def notices() -> list[str]:
    current: list[str] = st.session_state.notices
    return current


def notify(text: str) -> None:
    notices().append(text)


def write_link() -> None:
    query = links.to_query(scene())
    if st.query_params.to_dict() != query:
        st.query_params.from_dict(query)
