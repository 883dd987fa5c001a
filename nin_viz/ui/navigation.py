"""What every page has: the style, the navigation bar, the notices and the live connection."""

from pathlib import Path

import streamlit as st

from nin_viz.locations import bundled
from nin_viz.ui import live, session, tour
from nin_viz.ui.pages import class_maps, compare, evidence, explore, inside
from nin_viz.ui.widgets import show_notices

# In the order of their names, which decides between equally specific rules.
_STYLE = "".join(
    sheet.read_text(encoding="utf-8")
    for sheet in sorted(Path(__file__).with_name("styles").glob("*.css"))
)


def show_page() -> None:
    st.set_page_config("nin-viz", str(bundled("assets") / "favicon.png"), layout="wide")
    session.start()
    pages = {
        "explore": st.Page(explore.show, title="Explore", default=True),
        "compare": st.Page(compare.show, title="Compare", url_path="compare"),
        "class-maps": st.Page(class_maps.show, title="Class maps", url_path="class-maps"),
        "inside": st.Page(inside.show, title="Inside", url_path="inside"),
        "evidence": st.Page(evidence.show, title="Evidence", url_path="evidence"),
    }
    page = st.navigation(list(pages.values()), position="top")
    if asked_for := st.session_state.pop("next_page", None):
        st.switch_page(pages[asked_for])
    name = page.url_path or "explore"
    session.turn_to(name)
    st.html(f"<style>{_STYLE}</style>")
    session.write_link()
    live.connect()
    show_notices()
    tour.banner(name)
    page.run()
