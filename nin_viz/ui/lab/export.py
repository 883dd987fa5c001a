"""Taking a comparison away."""

import streamlit as st

from nin_viz.analysis.stage import Stage
from nin_viz.render import exports
from nin_viz.render.markup import listing
from nin_viz.ui import live, session
from nin_viz.ui.widgets import download, note


def show() -> None:
    stage = session.stage()
    with st.container(horizontal=True):
        download("Slide (PNG)", "nin-viz-compare.png", _slide)
        download("Arrays (.npz)", "nin-viz-compare.npz", exports.arrays_npz)
        download("Statistics (CSV)", "nin-viz-compare.csv", exports.statistics_csv)
    note("This page's address restores every panel. These lines give the same numbers:")
    live.controls("python-lines", listing(exports.python_lines(stage), "the Python lines"))


def _slide(stage: Stage) -> bytes:
    from nin_viz.render.slide import slide_png  # Matplotlib is slow to import

    return slide_png(stage)
