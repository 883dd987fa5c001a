"""A class's overlay at the photo's own size, and the maps as arrays."""

from dataclasses import replace

import numpy as np
from PIL import Image

from nin_viz.analysis.heatmaps import heatmap
from nin_viz.analysis.stage import Stage
from nin_viz.images.decode import Photo
from nin_viz.images.edits import UNEDITED
from nin_viz.render import stills
from nin_viz.render.exports import npz
from nin_viz.render.readings import class_overlay, difference_overlay

DIFFERENCE_TAB = "why-a-and-not-b"
PLAIN_TABS = ("hide-and-shift", "captum")  # always the usual input size and the centred reading


def overlay_png(stage: Stage, full_size: Photo) -> bytes:
    stage = _as_shown(stage)
    overlay = (
        difference_overlay(stage)
        if stage.scene.tab == DIFFERENCE_TAB
        else class_overlay(stage, stage.target)
    )
    seen, pixels = stage.run().seen, full_size.pixels
    if stage.scene.edits != UNEDITED:  # edits exist only at the input's size
        image = Image.fromarray(pixels)
        left, top, width, height = seen.crop.in_pixels(*image.size)
        image.paste(Image.fromarray(seen.pixels).resize((width, height)), (left, top))
        pixels = np.asarray(image)
    return stills.file_bytes(stills.overlaid(pixels, overlay, seen.crop))


def maps_npz(stage: Stage) -> bytes:
    stage = _as_shown(stage)
    run = stage.run()
    found = heatmap(run, stage.target, stage.scene.reading)
    arrays = {
        "heatmap": found.values.numpy(),
        "target": np.array(stage.target),
        "extent": np.array(found.extent.within(run.seen.crop)),
        "logits": run.logits.numpy(),
        "labels": np.array(stage.scene.card.labels),
        "scene": np.array(stage.scene.model_dump_json()),
    }
    return npz(
        arrays if run.class_maps is None else arrays | {"class_maps": run.class_maps.numpy()}
    )


def _as_shown(stage: Stage) -> Stage:
    if stage.scene.tab in PLAIN_TABS:
        return replace(stage, scene=stage.scene.changed(enlarge=1.0, reading="centred"))
    return stage.enlarged
