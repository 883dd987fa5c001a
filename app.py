"""Start with `streamlit run app.py`."""

import streamlit as st

from nin_viz.ui import server

app = st.App(server.page, routes=server.routes(), lifespan=server.lifespan)
