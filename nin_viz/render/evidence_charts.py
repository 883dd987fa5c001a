"""The Evidence page's charts. Each shows an interval or the spread over seeds."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

import plotly.graph_objects as go

from nin_viz.analysis.evidence.results import NetworkResults, SmallResults
from nin_viz.analysis.intervals import Estimate, Share
from nin_viz.render import figures
from nin_viz.render.colours import CATEGORY_COLOURS
from nin_viz.render.findings import SYMBOLS
from nin_viz.render.numbers import number

_HEIGHT = 330


def setting_points(net: NetworkResults, parameter: str, keep: bool) -> dict[float, Share]:
    """By rising value, the trained one included."""
    points = {
        point.value: point.top1
        for point in net.settings
        if (point.parameter, point.keep_strength) == (parameter, keep)
    }
    return dict(sorted((points | {net.trained[parameter]: net.as_trained}).items()))


def settings(net: NetworkResults, parameter: str) -> go.Figure:
    """Its second curve has "keep overall strength"."""
    plain, kept = (setting_points(net, parameter, keep) for keep in (False, True))
    figure = _with_intervals(
        list(plain),
        {"as it comes": list(plain.values()), "strength kept": list(kept.values())},
        SYMBOLS[parameter],
        "top-1 accuracy",
        logarithmic=parameter != "beta",
        mark=net.trained[parameter],
    )
    highest = max(share.interval[1] for share in (net.as_trained, *(p.top1 for p in net.settings)))
    return figure.update_yaxes(range=(0, 1.05 * highest))


def contrast_accuracy(networks: Sequence[NetworkResults]) -> go.Figure:
    curves = {
        net.title: dict(
            sorted(({p.contrast: p.top1 for p in net.contrasts} | {1: net.as_trained}).items())
        )
        for net in networks
    }
    series = {title: list(curve.values()) for title, curve in curves.items()}
    contrasts = list(curves[networks[0].title])
    return _with_intervals(contrasts, series, "contrast", "top-1 accuracy", mark=1)


def contrast_features(net: NetworkResults) -> go.Figure:
    points = {point.contrast: (point.moved_in, point.moved_out) for point in net.contrasts}
    points = dict(sorted((points | {1.0: (Estimate(0, 0),) * 2}).items()))
    series = {
        title: [pair[place] for pair in points.values()]
        for place, title in enumerate(("before LRN", "after LRN"))
    }
    title = f"{net.title}'s maps move by"
    # The first two colours stand for the two networks in the chart beside this one.
    colours = CATEGORY_COLOURS[2:]
    return _with_intervals(list(points), series, "contrast", title, mark=1, colours=colours)


def shifts(networks: Sequence[NetworkResults]) -> go.Figure:
    series = {net.title: [point.changed for point in net.shifts] for net in networks}
    pixels = [point.pixels for point in networks[0].shifts]
    title = "photos whose top class changes"
    return _with_intervals(pixels, series, "shift in input pixels", title, logarithmic=True)


def by_seed(
    small: SmallResults,
    titles: Mapping[str, str],
    figure: str,
    y_title: str,
    published: Sequence[float] = (),
) -> go.Figure:
    """A dot for each seed, a bar at their mean, and a star for the paper's own network."""
    ours = [small.of(variant, figure) for variant in titles]
    places = range(len(titles))
    blue, orange = CATEGORY_COLOURS[:2]
    traces = [
        go.Scatter(
            x=[place + 0.08 * (seed - 1) for place in places for seed in range(len(ours[place]))],
            y=[value for values in ours for value in values],
            name="each seed",
            marker={"color": blue, "size": 8, "symbol": "circle-open", "line_width": 2},
        ),
        go.Scatter(
            x=list(places),
            y=[fmean(values) for values in ours],
            name="mean",
            marker={"symbol": "line-ew", "size": 44, "line": {"color": blue, "width": 2}},
        ),
    ]
    if published:
        marker = {"color": orange, "size": 13, "symbol": "star"}
        traces.append(go.Scatter(x=list(places), y=published, name="published", marker=marker))
    chart = go.Figure(traces, figures.layout("", y_title, _HEIGHT))
    chart.update_traces(mode="markers", hovertemplate="%{y:.2%}")
    span = (-0.5, len(titles) - 0.5)
    return chart.update_xaxes(tickvals=list(places), ticktext=list(titles.values()), range=span)


def learning(small: SmallResults, titles: Mapping[str, str], figure: str) -> go.Figure:
    """The mean over seeds of `losses` or `held_out_errors`, with bars from least to most."""
    seeds = {
        title: list(zip(*(getattr(run, figure) for run in small.variants[name].runs), strict=True))
        for name, title in titles.items()
    }
    count = len(next(iter(seeds.values())))
    is_loss = figure == "losses"
    chart = figures.curves(
        [small.size.epochs * (step + 1) / count for step in range(count)],
        {title: list(map(fmean, points)) for title, points in seeds.items()},
        "epoch",
        "training loss" if is_loss else "held-out error",
        height=_HEIGHT,
    )
    _add_bars(chart, ([(min(each), max(each)) for each in points] for points in seeds.values()))
    chart.update_xaxes(rangemode="tozero", nticks=7)
    return chart.update_yaxes(tickformat=".2~f") if is_loss else chart


def _with_intervals(
    xs: Sequence[float],
    series: Mapping[str, Sequence[Share | Estimate]],
    x_title: str,
    y_title: str,
    logarithmic: bool = False,
    mark: float | None = None,
    colours: Sequence[str] = CATEGORY_COLOURS,
) -> go.Figure:
    values = {title: [each.value for each in points] for title, points in series.items()}
    chart = figures.curves(
        xs,
        values,
        x_title,
        y_title,
        logarithmic=logarithmic,
        mark=mark,
        height=_HEIGHT,
        colours=colours,
    )
    _add_bars(chart, ([each.interval for each in points] for points in series.values()))
    if logarithmic:
        chart.update_xaxes(tickvals=list(xs), ticktext=[number(x) for x in xs])
    return chart


def _add_bars(chart: go.Figure, spans: Iterable[Sequence[tuple[float, float]]]) -> None:
    for trace, ends in zip(chart.data, spans, strict=True):
        trace.error_y = {
            "array": [high - y for y, (_, high) in zip(trace.y, ends, strict=True)],
            "arrayminus": [y - low for y, (low, _) in zip(trace.y, ends, strict=True)],
            "thickness": 1,
            "width": 3,
        }
