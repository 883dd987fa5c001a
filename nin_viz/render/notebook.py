"""A run's maps and overlays as images, which a notebook displays as they are."""

import difflib
import io
import math
from collections.abc import Sequence

from matplotlib.figure import Figure
from PIL import Image

from nin_viz.analysis.feature_maps import high_value
from nin_viz.analysis.heatmaps import heatmap
from nin_viz.analysis.pairs import pair_at
from nin_viz.errors import InputError
from nin_viz.models.run import Run
from nin_viz.render import paper, stills
from nin_viz.render.colours import Scale, maps_scale
from nin_viz.render.numbers import probability
from nin_viz.render.overlays import Overlay, top_class_scale


def show_maps(
    run: Run, layer: str | None = None, channels: Sequence[int] | None = None
) -> Image.Image:
    """Of the first 16 channels by default. On the as-trained scale, so that settings compare."""
    layer = layer or run.network.card.first_layer_to_show
    pair = pair_at(run, layer) if layer in run.activations else None
    if pair is None:
        raise InputError(f"The layers are {', '.join(run.activations)}, not {layer!r}.")
    channels = range(len(pair.after))[:16] if channels is None else channels
    if not len(channels) or not all(0 <= channel < len(pair.after) for channel in channels):
        raise InputError(f"Name some of the channels from 0 to {len(pair.after) - 1}.")
    scale = maps_scale(high_value(pair_at(run.as_trained, layer).before), pair.signed)
    pictures = [(f"{layer}, {c}", stills.coloured(pair.after[c], scale)) for c in channels]
    return _sheet(pictures, scale, "activation", inches=1.3, columns=8)


def show_heatmaps(run: Run, *classes: int | str) -> Image.Image:
    """Of classes given by index or label, or else the top four, on the top class's scale."""
    labels = run.network.card.labels
    chosen = [_index(labels, each) for each in classes] or run.logits.argsort(descending=True)[
        :4
    ].tolist()
    scale = top_class_scale(run)
    pictures = []
    for index in chosen:
        found = heatmap(run, index)
        image = stills.overlaid(run.seen.pixels, Overlay(found.values, found.extent, scale))
        pictures.append((f"{labels[index]} {probability(float(run.probabilities[index]))}", image))
    return _sheet(pictures, scale, paper.heat_units(run.class_maps is not None), 2.6, columns=4)


def _index(labels: Sequence[str], wanted: int | str) -> int:
    if not isinstance(wanted, str):
        if not 0 <= wanted < len(labels):
            raise InputError(f"The classes are numbered from 0 to {len(labels) - 1}.")
        return int(wanted)
    folded = [label.casefold() for label in labels]
    if wanted.casefold() not in folded:
        near = ", ".join(difflib.get_close_matches(wanted, labels, cutoff=0))
        raise InputError(f"There is no class named {wanted!r}. The nearest are: {near}.")
    return folded.index(wanted.casefold())


def _sheet(
    pictures: Sequence[tuple[str, Image.Image]],
    scale: Scale,
    units: str,
    inches: float,
    columns: int,
) -> Image.Image:
    columns = min(columns, len(pictures))
    rows = math.ceil(len(pictures) / columns)
    width, height = columns * inches + 1, max(2.4, rows * inches)
    figure = Figure((width, height))
    across, down = inches / width, 1 / rows
    for place, (title, image) in enumerate(pictures):
        row, column = divmod(place, columns)
        axes = figure.add_axes(
            (column * across + 0.005, 1 - (row + 1) * down, 0.95 * across, 0.82 * down)
        )
        axes.imshow(image, interpolation="nearest")
        axes.set_title(title, fontsize=10, pad=3, parse_math=False)
        axes.set_axis_off()
    bar = figure.add_axes((1 - 0.9 / width, 0.06, 0.14 / width, 0.86))
    paper.draw_colour_bar(figure, bar, scale, units)
    return Image.open(io.BytesIO(paper.png_bytes(figure))).convert("RGB")
