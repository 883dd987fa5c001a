"""Explore's view the stock way: `st.slider` and `st.plotly_chart`, on the same cached runs."""

import plotly.express as px
import streamlit as st
import torch

from nin_viz import LRN
from nin_viz.analysis.feature_maps import scale_ends, shown_channels
from nin_viz.analysis.heatmaps import heatmap
from nin_viz.analysis.pairs import pair_at
from nin_viz.analysis.stage import Stage
from nin_viz.images.samples import load_sample
from nin_viz.scene import Scene

torch.set_num_threads(1)
st.set_page_config(layout="wide")
power = st.sidebar.slider("alpha", -7.0, 0.0, -4.0, 0.02)
scene = Scene().with_panel(1, norm=LRN(alpha=10**power))
stage = Stage(scene, load_sample(scene.photo))
run = stage.run()


def plot(figure, key, height):
    st.plotly_chart(figure.update_layout(height=height, margin={"t": 0, "b": 0}), key=key)


def tiles(*rows, **scale):
    maps = torch.cat([pair.row(row, channels) for row in rows]).numpy()
    figure = px.imshow(maps, facet_col=0, facet_col_wrap=len(channels), **scale)
    return figure.update_xaxes(visible=False).update_yaxes(visible=False)


pair, channels = pair_at(run, "norm1"), shown_channels(stage)
top, change = scale_ends(stage)
plot(tiles("before", "after", zmin=0, zmax=top), "maps", 240)
plot(tiles("change", zmin=-change, zmax=change), "change", 120)
cells = heatmap(run, stage.target).values.numpy()
over_photo = px.imshow(run.seen.pixels).add_heatmap(
    z=cells, x0=16, dx=32, y0=16, dy=32, opacity=0.6
)
plot(over_photo, "heatmap", 220)
for chance, index in zip(*run.probabilities.topk(5), strict=True):
    st.sidebar.text(f"{scene.card.labels[index]} {chance:.1%}")
