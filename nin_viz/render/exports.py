"""A comparison as arrays, as a table, and as Python that gives the same numbers."""

import dataclasses
import io
import json
from collections.abc import Sequence

import numpy as np

from nin_viz.analysis.effects import Effect, effect
from nin_viz.analysis.heatmaps import heatmap
from nin_viz.analysis.pairs import pair_at
from nin_viz.analysis.stage import Stage
from nin_viz.images.samples import samples
from nin_viz.norms.kinds import parameter_values
from nin_viz.scene import PANEL_LETTERS, Panel
from nin_viz.tables import csv_text


def arrays_npz(stage: Stage) -> bytes:
    scene = stage.scene
    arrays = {
        "input": stage.as_trained.seen.pixels,
        "labels": np.array(scene.card.labels),
        "scene": np.array(scene.model_dump_json()),
    }
    for letter, run in zip(PANEL_LETTERS, stage.runs, strict=False):
        pair = pair_at(run, scene.shown_layer)
        parts = {"before": pair.before, "after": pair.after, "logits": run.logits}
        parts["heatmap"] = heatmap(run, stage.target).values
        arrays |= {f"{letter}_{name}": values.numpy() for name, values in parts.items()}
    return npz(arrays)


def npz(arrays: dict[str, np.ndarray]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def statistics_csv(stage: Stage) -> bytes:
    """A row for each panel and normalization layer."""
    figures = [field.name for field in dataclasses.fields(Effect)]
    heads = ["panel", "name", "layer", "kind", "settings", "keep_strength"]
    rows: list[Sequence[object]] = [[*heads, *figures, "top_class", "top_probability"]]
    for letter, panel, run in zip(PANEL_LETTERS, stage.scene.panels, stage.runs, strict=False):
        chance, top = run.probabilities.max(0)
        for layer in stage.scene.card.norm_layers:
            norm = run.norm_at(layer)
            settings = " ".join(f"{name}={value}" for name, value in parameter_values(norm).items())
            about = [letter, panel.title, layer, norm.kind, settings, panel.keep_strength]
            outcome = [stage.scene.card.labels[top], float(chance)]
            rows.append([*about, *dataclasses.astuple(effect(run, layer)), *outcome])
    return csv_text(rows).encode("utf-8-sig")  # without the mark, Excel misreads α


def python_lines(stage: Stage) -> str:
    scene = stage.scene
    if scene.photo in samples() and samples()[scene.photo].credit:
        photo = f"nin_viz.load_sample({json.dumps(scene.photo)})"
    else:
        photo = f"nin_viz.load_image({stage.photo.name!r})"
    changes = ", ".join(
        f"{k}={v!r}" for k, v in scene.edits.model_dump(exclude_defaults=True).items()
    )
    edits = f", edits=nin_viz.Edits({changes})" if changes else ""
    insertion = (
        f".with_lrn_after({', '.join(map(repr, scene.lrn_after))})" if scene.lrn_after else ""
    )
    lines = [
        "import nin_viz",
        "",
        f"model = nin_viz.load_model({scene.model!r}){insertion}.for_speed()",
        f"trained = model.run({photo}{edits})",
        "runs = {",
        *(
            f'    "{letter}": {_branch(panel)},'
            for letter, panel in zip(PANEL_LETTERS, scene.panels, strict=False)
        ),
        "}",
        "for panel, run in runs.items():",
        f"    maps = run.activations[{json.dumps(scene.shown_layer)}]",
        "    chance, top = run.probabilities.max(0)",
        '    print(panel, model.card.labels[top], f"{chance:.1%}", maps.shape)',
    ]
    return "\n".join(lines) + "\n"


def _branch(panel: Panel) -> str:
    if panel.norm is None:
        return "trained"
    norm = f"nin_viz.{panel.norm!r}"
    if panel.only:
        norm = f"{{{json.dumps(panel.only)}: {norm}}}"
    return f"trained.with_norm({norm}{', keep_strength=True' if panel.keep_strength else ''})"
