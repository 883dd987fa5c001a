"""What `nin-viz predict` writes: the classes in three formats, and overlays."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from nin_viz import tables
from nin_viz.analysis.heatmaps import heatmap
from nin_viz.analysis.predictions import Prediction
from nin_viz.images.decode import Photo
from nin_viz.images.photo_files import printable
from nin_viz.models.run import Run
from nin_viz.render import stills
from nin_viz.render.numbers import probability
from nin_viz.render.overlays import Overlay, top_class_scale

OVERLAY_SUFFIX = ".heatmap.jpg"


def as_table(predictions: Sequence[Prediction]) -> bytes:
    rows = [("File", "Class", "Probability")]
    rows += [
        ("" if rank else printable(str(each.file)), printable(g.label), probability(g.probability))
        for each in predictions
        for rank, g in enumerate(each.guesses)
    ]
    return "".join(f"{line}\n" for line in tables.aligned(rows)).encode()


def as_json(predictions: Sequence[Prediction]) -> bytes:
    entries = [
        {"file": str(each.file)}
        | ({"error": each.problem} if each.problem else {"classes": [*map(asdict, each.guesses)]})
        for each in predictions
    ]
    return f"{json.dumps(entries, indent=1)}\n".encode()


def as_csv(predictions: Sequence[Prediction]) -> bytes:
    rows = [
        (printable(str(each.file)), rank, guess.index, guess.label, guess.probability)
        for each in predictions
        for rank, guess in enumerate(each.guesses, 1)
    ]
    return tables.csv_text([("file", "rank", "index", "label", "probability"), *rows]).encode()


FORMATS = {"table": as_table, "json": as_json, "csv": as_csv}


def overlay_path(file: Path) -> Path:
    """Within the overlays' folder. It keeps the photo's path, so that no two photos share one."""
    whole = file.parent.resolve() / (file.name + OVERLAY_SUFFIX)
    return whole.relative_to(Path.cwd() if whole.is_relative_to(Path.cwd()) else whole.anchor)


def overlay_jpeg(photo: Photo, run: Run) -> bytes:
    """The top class's heatmap, at the photo's own size."""
    found = heatmap(run, int(run.logits.argmax()))
    overlay = Overlay(found.values, found.extent, top_class_scale(run))
    return stills.file_bytes(stills.overlaid(photo.pixels, overlay, run.seen.crop), "JPEG")
