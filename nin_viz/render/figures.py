"""Plotly charts, for what is not mid-drag."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from nin_viz.render.colours import CATEGORY_COLOURS

# Curves are told apart by dash and marker too, not by colour alone.
_DASHES = ("solid", "dash", "dot", "dashdot")
_MARKERS = ("circle", "square", "diamond", "triangle-up", "x", "star")


def curves(
    xs: Sequence[float] | Sequence[str],
    series: Mapping[str, Sequence[float]],
    x_title: str,
    y_title: str,
    *,
    logarithmic: bool = False,
    mark: float | None = None,
    height: int = 300,
    colours: Sequence[str] = CATEGORY_COLOURS,
) -> go.Figure:
    """Shares against `xs`, from 0%. `mark` is where the scene stands now."""
    traces = [
        go.Scatter(
            x=list(xs),
            y=list(ys),
            name=html.escape(name, quote=False),  # Plotly reads tags in names
            mode="lines+markers",
            line={"color": colours[i % len(colours)], "dash": _DASHES[i % len(_DASHES)]},
            marker={"symbol": _MARKERS[i % len(_MARKERS)], "size": 8},
        )
        for i, (name, ys) in enumerate(series.items())
    ]
    frame = layout(x_title, y_title, height)
    if logarithmic:
        frame["xaxis"]["type"] = "log"
    if mark is not None and (mark > 0 or not logarithmic):
        line = {"color": "#888", "dash": "dot", "width": 1.5}
        frame["shapes"] = [
            {
                "type": "line",
                "x0": mark,
                "x1": mark,
                "y0": 0,
                "y1": 1,
                "yref": "paper",
                "line": line,
            }
        ]
    return go.Figure(traces, frame)


def layout(x_title: str, y_title: str, height: int) -> dict[str, Any]:
    shares = {"rangemode": "tozero", "tickformat": ".3~%"}
    return {
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 10, "b": 0},
        "xaxis": {"title": x_title, "fixedrange": True, "exponentformat": "e"},
        "yaxis": {"title": y_title, "fixedrange": True, **shares},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.02, "valign": "middle"},
        "showlegend": True,
        "dragmode": False,  # or a finger on the chart could not scroll the page
    }
