"""LRN's settings as each framework writes them."""

import streamlit as st
from markupsafe import Markup

from nin_viz.errors import InputError
from nin_viz.norms.conventions import CONVENTIONS, Convention, Numbers, translate
from nin_viz.norms.kinds import require_offered
from nin_viz.norms.lrn import LRN
from nin_viz.render.formulas import settings_text
from nin_viz.render.markup import listing, table, tag
from nin_viz.scene import PANEL_LETTERS
from nin_viz.ui import live, pickers, session
from nin_viz.ui.widgets import note


def show() -> None:
    scene = session.scene()
    norm = scene.panels[scene.active].shown_norm(scene.card)
    with st.container(horizontal=True, vertical_alignment="center"):
        pickers.active_panel_picker("conventions")
        source = st.segmented_control(
            "Written as",
            list(CONVENTIONS),
            default="pytorch",
            required=True,
            format_func=lambda name: CONVENTIONS[name].title,
            label_visibility="collapsed",
        )
    convention = CONVENTIONS[source]
    try:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            numbers = _entry(source, norm if isinstance(norm, LRN) else LRN())
            lines = translate(source, numbers)
            obstacle = _apply_button(convention, numbers)
    except InputError as error:
        note(str(error), alert=True)
        return
    if obstacle:
        note(obstacle, alert=True)
    rows = (_row(CONVENTIONS[name].title, *found) for name, found in lines.items())
    live.controls("conventions", tag("dl.conventions", rows))
    _same_numbers(numbers)


def _row(title: str, line: str | None, remark: str | None) -> Markup:
    code = listing(line, f"the line for {title}") if line else None
    return tag("div", tag("dt", title), tag("dd", code, tag("p.quiet", remark) if remark else None))


def _entry(source: str, start: LRN) -> Numbers:
    convention = CONVENTIONS[source]
    texts = [
        # The key holds the panel's values, so that the boxes follow its sliders.
        st.text_input(name, f"{value:.12g}", key=f"{source}-{name}-{start}", width=130)
        for name, value in zip(convention.names, convention.write(start), strict=True)
    ]
    return convention.parse(texts)


def _apply_button(convention: Convention, numbers: Numbers) -> str:
    """Returns why the numbers cannot be applied, if so."""
    panel, lrn, obstacle = session.scene().active, None, ""
    try:
        lrn = convention.read(numbers)
        require_offered(lrn)
    except InputError as error:
        obstacle = str(error)
    st.button(
        f"Apply to panel {PANEL_LETTERS[panel]}",
        type="primary",
        disabled=bool(obstacle),
        on_click=lambda: session.show(session.scene().with_panel(panel, norm=lrn)),
    )
    return obstacle


def _same_numbers(numbers: Numbers) -> None:
    st.markdown("**Why the same numbers disagree**")
    note(
        "PyTorch, Caffe and ONNX divide alpha by n, and TensorFlow and the paper do not. "
        "TensorFlow also takes a radius where the others take the window's size."
    )
    rows = []
    for convention in CONVENTIONS.values():
        try:
            rows.append((convention.title, settings_text(convention.read(numbers))))
        except InputError:
            rows.append(
                (convention.title, f"n = {numbers.window} is even or zero, so has no centre")
            )
    st.html(table(("If typed into", "they mean, in the paper's terms"), rows), width=480)
