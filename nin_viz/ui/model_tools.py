"""Downloading a published network, and inserting LRN where there was none."""

from functools import partial

import streamlit as st

from nin_viz.errors import InputError
from nin_viz.models import catalogue
from nin_viz.models.downloads import DOWNLOADS
from nin_viz.scene import MOST_INSERTIONS
from nin_viz.ui import hosting, session
from nin_viz.ui.widgets import bound, note


def more_models_button() -> None:
    if st.button("More", help="Published networks, and your own"):
        _more_models()


def insertion_picker() -> None:
    scene = session.scene()
    card = catalogue.cards()[scene.model]
    if card.norm_layers or not card.insertion_points:
        return
    st.multiselect(
        "It was trained without LRN. Insert one after",
        card.insertion_points,
        max_selections=MOST_INSERTIONS,
        placeholder="Choose a layer",
        **bound(
            "lrn_after",
            list(scene.lrn_after),
            lambda names: session.show(session.scene().with_lrn_after(names)),
        ),
    )


@st.dialog("More networks", width="medium")
def _more_models() -> None:
    allowed = hosting.may_download()
    for name, offer in DOWNLOADS.items():
        about, action = st.columns((3, 1), vertical_alignment="center")
        with about:
            st.markdown(f"**{offer.title}**, about {offer.megabytes} MB")
            note(offer.origin, " Licence: ", offer.licence)
        is_here = name in catalogue.cards()
        label = "Open" if is_here else "Download"
        usable = is_here or allowed
        # Checked again, since a client can report a click on a disabled button.
        if action.button(label, key=f"get-{name}", disabled=not usable, width="stretch") and usable:
            _get(name)
    if not allowed:
        note("On a shared server, only its owner can download networks.")
    st.markdown(
        "**Your own:** run `nin-viz import FILE --out FOLDER`, then `nin-viz --models FOLDER`."
    )


def _get(name: str) -> None:
    slot = st.empty()
    try:
        if name not in catalogue.cards():
            catalogue.download(name, partial(slot.progress, text="Downloading"))
    except InputError as error:
        with slot:
            note(str(error), alert=True)
    else:
        session.change(model=name)
        st.rerun()
