"""Feature maps as a canvas of tiles."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from nin_viz.analysis.feature_maps import chosen_cell
from nin_viz.live.views.base import Drawing
from nin_viz.render.colours import Scale
from nin_viz.render.markup import tag
from nin_viz.render.sheets import Sheet


def tiles_canvas(
    drawing: Drawing,
    title: str,
    sheet: Sheet,
    bands: Sequence[tuple[np.ndarray, Scale]],
    panel: int | None,
) -> Markup:
    """Several bands lie in rows, a channel a column. A single band wraps into a numbered grid."""
    stage = drawing.stage
    scene, run = stage.scene, stage.run(panel)
    layer, channels = scene.shown_layer, sheet.channels
    windows = [range(channel, channel + 1) for channel in channels]
    if layer in scene.card.norm_layers:
        norm, count = run.norm_at(layer), len(run.activations[layer])
        windows = [norm.pooled_channels(channel, count) for channel in channels]
    paint = {
        "painter": "tiles",
        "bands": [drawing.pictures.indexed(indices, scale.palette) for indices, scale in bands],
        "channels": list(channels),
        "windows": [(window[0], window[-1]) for window in windows],
        "origin": [part.start for part in sheet.part],
        "chosen": chosen_cell(stage) if scene.inspect else None,
        "click": {"inspect": True, "inspected": panel},
    }
    which = (
        f"{len(channels)} channels by change"
        if scene.by_change
        else f"channels {channels[0]} to {channels[-1]}"
    )
    label = f"Feature maps of {layer}, {which}: {title}"
    return tag("canvas", role="img", tabindex=0, aria_label=label, data_paint=paint)
