"""One setting over its whole range, as a filmstrip and as curves."""

from collections.abc import Sequence

import streamlit as st
import torch
from markupsafe import Markup

from nin_viz.analysis.effects import parameters_for
from nin_viz.analysis.feature_maps import chosen_cell, scale_ends
from nin_viz.analysis.heatmaps import top_class_peak
from nin_viz.analysis.stage import Stage
from nin_viz.analysis.sweeps import Point, sweep, sweep_values
from nin_viz.norms.kinds import Parameter, as_fields
from nin_viz.render import figures, stills
from nin_viz.render.colours import HEAT, Scale, maps_scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number, probability
from nin_viz.render.overlays import Overlay
from nin_viz.ui import live, pickers, session
from nin_viz.ui.widgets import chart, choice_of, note, with_progress

_RIVALS = 4


def show() -> None:
    stage = session.stage()
    scene = stage.scene
    if not scene.card.norm_layers:
        note("This network has no LRN to sweep. Insert one above.")
        return
    norm = scene.panels[scene.active].shown_norm(scene.card)
    offered = {each.name: each for each in parameters_for(stage, scene.active) if each.symbol}
    with st.container(horizontal=True, vertical_alignment="center"):
        pickers.active_panel_picker("sweep")
        symbols = {name: each.symbol for name, each in offered.items()}
        name = choice_of("Setting to sweep", symbols, f"swept-{norm.kind}")
        note("Click a frame or a point to apply it.")
    parameter = offered[name]
    values = sweep_values(parameter)
    points = with_progress(sweep(stage, scene.active, name, values), len(values), "Sweeping")
    live.controls("filmstrip", _filmstrip(stage, parameter, points))
    _curves(stage, parameter, points, getattr(norm, name))


def _filmstrip(stage: Stage, parameter: Parameter, points: Sequence[Point]) -> Markup:
    scene = stage.scene
    maps = torch.stack([point.feature_map for point in points])
    # Strength varies a hundredfold along a sweep: on one scale, an absent class would glare.
    floor = top_class_peak(stage.original) or 1.0
    heats = torch.stack([100 * each.heatmap.values / max(each.top_peak, floor) for each in points])
    maps_on = maps_scale(scale_ends(stage)[0], bool(maps.amin() < 0))
    heat_on = Scale(100, HEAT)
    step = 1 + scene.card.preprocessing.size // 200
    pixels = stage.as_trained.seen.pixels[::step, ::step]
    frames = []
    for point, shares in zip(points, heats, strict=True):
        heat = Overlay(shares, point.heatmap.extent, heat_on, scene.opacity)
        frames.append(
            tag(
                "button",
                tag("strong", f"{parameter.symbol} = {number(point.value)}"),
                stills.image_tag(stills.coloured(point.feature_map, maps_on)),
                stills.image_tag(stills.overlaid(pixels, heat), cells=False),
                probability(float(point.probabilities[stage.target])),
                data_set={f"panels.{scene.active}.norm": as_fields(point.norm)},
            )
        )
    legends = (
        (f"{scene.shown_layer}, channel {chosen_cell(stage)[0]}", maps_on, maps),
        (f"{scene.card.labels[stage.target]}, in % of each frame's top-class peak", heat_on, heats),
    )
    return tag(
        "div.filmstrip",
        tag("div.frames", frames),
        tag(
            "div.legends",
            (
                tag(
                    "div",
                    tag("small", title),
                    colour_bar(scale, scale.clipped_share(scale.indices(values))),
                )
                for title, scale, values in legends
            ),
        ),
    )


def _curves(stage: Stage, parameter: Parameter, points: Sequence[Point], now: float) -> None:
    chances = torch.stack([point.probabilities for point in points])
    rivals = chances.amax(0).argsort(descending=True)[:_RIVALS].tolist()
    labels = stage.scene.card.labels
    figure = figures.curves(
        [point.value for point in points],
        {labels[index]: chances[:, index].tolist() for index in (stage.target, *rivals)},
        parameter.symbol,
        "probability",
        logarithmic=parameter.form == "logarithmic",
        mark=now,
    )
    norms, panel = [point.norm for point in points], stage.scene.active
    chart(
        figure, "sweep", lambda i, _: session.show(session.scene().with_panel(panel, norm=norms[i]))
    )
