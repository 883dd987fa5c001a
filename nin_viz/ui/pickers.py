"""Choosing the model, the photo, the layer and the class."""

from collections.abc import Callable

import streamlit as st

from nin_viz.images.edits import UNEDITED
from nin_viz.images.samples import samples
from nin_viz.models.card import Card
from nin_viz.models.catalogue import cards
from nin_viz.models.geometry import channel_counts
from nin_viz.scene import PANEL_LETTERS
from nin_viz.ui import session
from nin_viz.ui.widgets import bound, note


def model_picker() -> None:
    titles = [card.title for card in cards().values()]
    st.selectbox(
        "Model",
        list(cards()),
        format_func=lambda name: (
            cards()[name].title if titles.count(cards()[name].title) == 1 else name
        ),
        **bound("model", session.scene().model),
    )


def model_note() -> None:
    card = session.scene().card
    note(_accuracy(card), " ", card.origin)


def photo_picker() -> None:
    uploads = session.visitor().uploads
    titles = {name: sample.title for name, sample in samples().items()}
    # Numbered, because two files may have one name.
    titles |= {key: f"{key.split('-')[1]}. {each.photo.name}" for key, each in uploads.items()}
    st.selectbox(
        "Photo",
        list(titles),
        format_func=titles.__getitem__,
        **bound("photo", session.scene().photo),
    )


def upload_stepper() -> None:
    names, current = list(session.visitor().uploads), session.scene().photo
    if len(names) < 2:
        return
    place = names.index(current) if current in names else -1
    with st.container(horizontal=True, wrap=False, gap="xxsmall"):
        for label, step in (("Previous upload", -1), ("Next upload", 1)):
            photo = names[(place + step) % len(names)]
            st.button(label, on_click=session.change, kwargs={"photo": photo}, width="stretch")


def photo_credit() -> None:
    sample = samples().get(session.scene().photo)
    if sample is None:
        note("Your photo stays in memory, seen only by you.")
    else:
        note("Photo: ", sample.credit or "from this server's owner")


def layer_picker() -> None:
    scene = session.scene()
    counts = channel_counts(scene.card)
    st.selectbox(
        "Layer",
        scene.card.names,
        format_func=lambda name: f"{name} · {counts[name]} channels",
        width=236,
        **bound("layer", scene.shown_layer),
    )


def class_picker(label: str = "Class", field: str = "target") -> None:
    labels = session.scene().card.labels
    st.selectbox(
        label,
        range(len(labels)),
        format_func=labels.__getitem__,
        filter_mode="contains",
        **bound(field, getattr(session.stage(), field)),
    )


def panel_picker(label: str, key: str, index: int, apply: Callable[[int], None]) -> None:
    scene = session.scene()
    titles = [scene.panel_title(each) for each in range(len(scene.panels))]
    binding = bound(key, titles[index], lambda title: apply(PANEL_LETTERS.index(title[0])))
    st.selectbox(label, titles, width=280, **binding)


def active_panel_picker(key: str) -> None:
    panel_picker("Panel", key, session.scene().active, lambda index: session.change(active=index))


def edits_note() -> None:
    """For pages that lack the controls that made the edits."""
    if session.scene().edits != UNEDITED:
        st.button(
            "The photo is edited: undo",
            icon=":material/undo:",
            type="primary",
            on_click=session.change,
            kwargs=dict(UNEDITED),
        )


def _accuracy(card: Card) -> str:
    measured = card.accuracy
    if measured is None:
        return "Its accuracy has not been measured."
    scores = f"{measured.top1:.1%} top-1"
    if len(card.labels) > 10:  # among few classes, the top five say nothing
        scores += f", {measured.top5:.1%} top-5"
    return f"{scores} on {measured.images:,} {measured.data}."
