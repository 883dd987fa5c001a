"""Where the app's own routes are."""

import streamlit as st


def live_root() -> str:
    """Streamlit does not put its base path before custom routes."""
    return "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/")), "live"])
