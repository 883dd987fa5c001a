"""How far each panel's features stay the same as the photo's contrast changes."""

import streamlit as st

from nin_viz.analysis.sweeps import CONTRASTS, contrast_curves
from nin_viz.live.views.effects import ContrastResponse
from nin_viz.live.views.photo import EditedPhoto
from nin_viz.render import figures
from nin_viz.ui import live, session, sliders
from nin_viz.ui.widgets import chart, note


def contrast_slider(key: str = "") -> None:
    sliders.scene_slider("contrast", "Contrast", (0.05, 2, 0.01), key)


def show() -> None:
    stage = session.stage()
    scene = stage.scene
    control, *charts = st.columns(3, gap="medium")
    with control:
        contrast_slider("contrast-in-tab")
        live.view(EditedPhoto())
        live.view(ContrastResponse())
    curves = contrast_curves(stage)
    titles = (f"strength of {scene.shown_layer}", f"how far {scene.shown_layer} has moved")
    for part, (column, title) in enumerate(zip(charts, titles, strict=True)):
        series = {
            scene.panel_title(i): [each[part] for each in curve] for i, curve in enumerate(curves)
        }
        figure = figures.curves(
            CONTRASTS, series, "contrast", title, mark=scene.contrast, height=340
        )
        with column:
            chart(figure, f"contrast-{part}", lambda i, _: session.change(contrast=CONTRASTS[i]))
    note(
        "Both are shares of the same panel's maps at full contrast. Contrast-invariant features "
        "would keep 100% of their strength and move by 0%. Above full contrast, pixels clip."
    )
