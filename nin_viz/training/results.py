"""An evaluation written out: as a table, as JSON, or into the model's card."""

import json
from pathlib import Path

from nin_viz.analysis.intervals import Share
from nin_viz.models import catalogue, folders
from nin_viz.models.card import Accuracy
from nin_viz.tables import aligned
from nin_viz.training.evaluation import Evaluation


def as_table(model: str, evaluation: Evaluation) -> str:
    rows = [("Settings", "Top-1 (95% interval)", "Top-5 (95% interval)")]
    rows += [(str(s.variant), _cell(s.top1), _cell(s.top5)) for s in evaluation.scores]
    lines = aligned(rows)
    if pointing := evaluation.pointing:
        lines += [
            f"Photos whose boxes cover under a quarter of the picture: {pointing.peak.total:,}",
            f"The true class's peak is in a box: {_cell(pointing.peak)}",
            f"The photo's centre is in a box:    {_cell(pointing.centre)}",
        ]
    skipped = f", {len(evaluation.skipped):,} skipped" if evaluation.skipped else ""
    return "\n".join([f"Model: {model}", f"Photos: {evaluation.images:,}{skipped}", *lines])


def as_json(model: str, evaluation: Evaluation) -> str:
    results = [
        {
            "settings": dict(score.variant.changes),
            "keep_strength": score.variant.keep_strength,
            "top1": _fields(score.top1),
            "top5": _fields(score.top5),
        }
        for score in evaluation.scores
    ]
    about = {"model": model, "images": evaluation.images, "skipped": evaluation.skipped}
    if pointing := evaluation.pointing:
        in_box = {"peak": _fields(pointing.peak), "centre": _fields(pointing.centre)}
        about["in_box"] = {"images": pointing.peak.total, **in_box}
    return json.dumps({**about, "results": results}, indent=1)


def record(model: str | Path, evaluation: Evaluation, data: str) -> Path:
    """Write the as-trained accuracy into the model's card, and return the card's path."""
    score = next(score for score in evaluation.scores if not score.variant.changes)
    top1, top5 = round(score.top1.value, 4), round(score.top5.value, 4)
    accuracy = Accuracy(top1=top1, top5=top5, images=evaluation.images, data=data)
    folder = catalogue.model_folder(model)
    folders.write_card(folder, folders.read_card(folder).model_copy(update={"accuracy": accuracy}))
    return folder / folders.CARD


def _cell(share: Share) -> str:
    low, high = share.interval
    return f"{share.value:6.1%} ({low:.1%} to {high:.1%})"


def _fields(share: Share) -> dict[str, object]:
    return {"accuracy": share.value, "correct": share.correct, "interval": share.interval}
