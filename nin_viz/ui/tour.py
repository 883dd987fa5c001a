"""The tour's banner. Leaving the tour brings back the scene from before it."""

import streamlit as st

from nin_viz import tour
from nin_viz.render.markup import tag
from nin_viz.ui import live, session
from nin_viz.ui.widgets import button_group


def start_button() -> None:
    if "tour_step" not in st.session_state:
        st.button(
            "Take the tour", icon=":material/school:", on_click=_go, args=(0,), width="stretch"
        )


def banner(page: str) -> None:
    # Always present, so that the banner does not shift, and so remount, what follows it.
    with st.container(key="tour", horizontal=True, vertical_alignment="center"):
        if (index := st.session_state.get("tour_step")) is None:
            return
        steps = tour.steps()
        step = steps[index]
        heading = tag("strong", f"{index + 1} of {len(steps)} · {step.title}. ")
        st.html(tag("p", heading, step.text, aria_live="polite"))
        with button_group():
            if page != step.page:
                st.button("Show this step", on_click=_go, args=(index,))
            st.button("Back", disabled=index == 0, on_click=_go, args=(index - 1,))
            if index + 1 < len(steps):
                st.button("Next step", "tour-on", type="primary", on_click=_go, args=(index + 1,))
            else:
                st.button("Finish", "tour-on", type="primary", on_click=_end)
            st.button("End tour", on_click=_end)
        live.lead_to("tour-on", st.session_state.tour_moves)


def _go(index: int) -> None:
    st.session_state.setdefault("before_tour", session.scene())
    step = tour.steps()[index]
    st.session_state.tour_step = index
    st.session_state.tour_moves = st.session_state.get("tour_moves", 0) + 1
    session.go_to(step.page)
    session.show(step.scene)


def _end() -> None:
    st.session_state.pop("tour_step", None)
    before = st.session_state.pop("before_tour", session.scene())
    # A photo uploaded during the tour is what the visitor wants to go on with.
    if session.scene().photo not in session.visitor().uploads:
        session.show(before)
