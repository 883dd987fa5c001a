"""Taking the visitor's photos in, and leaving no copy with Streamlit."""

from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from nin_viz.errors import InputError
from nin_viz.images.decode import MAX_BYTES, MAX_PIXELS
from nin_viz.live.visitors import MOST_UPLOADS
from nin_viz.ui import session
from nin_viz.ui.tuning import return_free_memory

LIMITS = f"Up to {MAX_BYTES // 10**6} MB and {MAX_PIXELS // 10**6} megapixels"


def photo_sources() -> None:
    key = f"upload-{st.session_state.get('upload_round', 0)}"
    with st.container(key="sources", horizontal=True, wrap=False, vertical_alignment="center"):
        # Any file name will do: the content decides whether it is a photo.
        st.file_uploader(
            "Upload photos",
            accept_multiple_files=True,
            key=key,
            on_change=lambda: _take(st.session_state[key]),
            label_visibility="collapsed",
            width=84,
        )
        if st.button("Camera", icon=":material/photo_camera:"):
            _camera()
        st.caption(LIMITS)


@st.dialog("Take a photo")
def _camera() -> None:
    key = f"camera-{st.session_state.get('upload_round', 0)}"
    if shot := st.camera_input("Camera", key=key, label_visibility="collapsed"):
        _take([shot], "Camera")
        st.rerun()


def _take(files: Sequence[UploadedFile], name: str = "") -> None:
    session.notices().clear()
    if len(files) > MOST_UPLOADS:
        session.notify(f"Only the first {MOST_UPLOADS} of those {len(files)} files were opened.")
    added = []
    for file in files[:MOST_UPLOADS]:
        try:
            added.append(session.visitor().add(file.getvalue(), name or file.name))
        except InputError as error:
            session.notify(f"“{file.name}” was not opened. {error}")
    if added:
        session.show_upload(added[0])
    # A new key empties the widget.
    st.session_state.upload_round = st.session_state.get("upload_round", 0) + 1
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    return_free_memory()  # a room's uploads come faster than housekeeping does
