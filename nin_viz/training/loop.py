"""The training loop. It runs for a given time or number of epochs, and resumes where it stopped."""

import json
import pickle
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import torch
from torch import Tensor
from tqdm import tqdm

from nin_viz.errors import InputError
from nin_viz.training.batches import Photos
from nin_viz.training.devices import best_device, compiled, half_precision
from nin_viz.training.distillation import Distillation
from nin_viz.training.live import LiveBatches
from nin_viz.training.muon import Muon
from nin_viz.training.recipes import LongRecipe, Phase, Recipe
from nin_viz.training.student import Student
from nin_viz.training.supervision import Supervision
from nin_viz.training.teacher import Teacher

CHECKPOINT, CURVE = "checkpoint.pt", "curve.jsonl"
_WARM_UP_STEPS = 20
_WARM_BY, _HOLD_UNTIL = 0.1, 0.3
_CHECKPOINT_SECONDS = 30
_VALIDATIONS = 10


@dataclass
class Position:
    progress: float = 0.0
    steps: int = 0
    photos_seen: int = 0


class Trainer:
    """It moves the student to the GPU, if there is one."""

    def __init__(
        self,
        student: Student,
        recipe: Recipe,
        photos: Photos,
        folder: Path,
        guide: Teacher | None = None,
    ) -> None:
        self._recipe = recipe
        self._photos = photos
        self._checkpoint = folder / CHECKPOINT
        self._curve = folder / CURVE
        self.device = best_device()
        self._loss = Distillation(student, recipe) if recipe.has_teacher else Supervision(student)
        self._loss.to(self.device)
        self._live = None
        if isinstance(recipe, LongRecipe):
            self._live = LiveBatches(photos, recipe, guide, self.device)
            self._compiled_loss = compiled(self._loss, self.device)
        self._optimizers = _optimizers(self._loss, recipe)
        self.position = Position()
        self.data: tuple[str, ...] = ()
        folder.mkdir(parents=True, exist_ok=True)
        if self._checkpoint.exists():
            self._restore()

    def credit(self, data: Iterable[str]) -> None:
        """Add to the names of what the network has learnt from, which the checkpoint keeps."""
        self.data = tuple(dict.fromkeys((*self.data, *data)))

    def run(self, minutes: float | None = None, epochs: float | None = None) -> None:
        """Spread what remains of the schedule over `minutes`, or all of it over `epochs`."""
        position, losses = self.position, []
        started = saved = time.monotonic()
        done_before = position.progress
        bar = tqdm(total=100, initial=int(100 * done_before), unit="%", mininterval=10)
        with bar, _without_denormals(), _deferred_stops() as stops:
            while position.progress < 1:
                previous, phase = position.progress, self._recipe.phase_at(position.progress)
                losses.append(self.step())
                now = time.monotonic()
                if epochs:
                    reached = previous + phase.batch / (epochs * len(self._photos.training))
                else:
                    assert minutes
                    reached = done_before + (1 - done_before) * (now - started) / (60 * minutes)
                position.progress = min(1.0, reached)
                bar.set_postfix(loss=losses[-1], refresh=False)
                bar.update(int(100 * position.progress) - bar.n)
                if int(_VALIDATIONS * position.progress) > int(_VALIDATIONS * previous):
                    self._validate(phase.side, fmean(losses))
                    losses.clear()
                if stops or now - saved > _CHECKPOINT_SECONDS or position.progress == 1:
                    self.save()
                    saved = now
                if stops:
                    bar.write("Saved. Run the same command again to go on.", sys.stderr)
                    raise KeyboardInterrupt

    def step(self) -> float:
        position = self.position
        phase = self._recipe.phase_at(position.progress)
        groups = [(one, group) for one in self._optimizers for group in one.param_groups]
        for _, group in groups:
            for tensor in group["params"]:
                tensor.requires_grad_(position.progress < group["end"])
        loss = self._next_loss(phase)
        loss.backward()
        position.steps += 1
        position.photos_seen += phase.batch
        # A run on a few photos is over in about as many steps as the warm-up has.
        warmth = max(position.steps / _WARM_UP_STEPS, position.progress / _WARM_BY)
        # Smaller batches give noisier gradients.
        batch_factor = (phase.batch / self._recipe.phases[0].batch) ** 0.5
        for optimizer, group in groups:
            rate = min(1, warmth, (1 - position.progress / group["end"]) / (1 - _HOLD_UNTIL))
            group["lr"] = optimizer.defaults["lr"] * (rate * batch_factor)
        for optimizer in self._optimizers:
            optimizer.step()
            optimizer.zero_grad()
        return float(loss.detach())

    def _next_loss(self, phase: Phase) -> Tensor:
        seen = self.position.photos_seen
        # A tensor, since each new number would be compiled anew.
        progress = torch.tensor(self.position.progress, device=self.device)
        self._loss.train()
        if self._live:
            batch = self._live.next_batch(seen, self.position.progress)
            with half_precision(self.device):
                loss = self._compiled_loss(batch, progress)
        else:
            batch = self._photos.next_batch(seen, phase.batch, phase.side, phase.smallest_crop)
            loss = self._loss(batch.to(self.device), progress)
        return cast(Tensor, loss)

    def _validate(self, side: int, loss: float) -> None:
        student, photos = self._loss.student.eval(), self._photos
        found = photos.top1(lambda batch: student(batch.to(self.device))[0], photos.held_out, side)
        top1 = found.value if found.total else None
        point = {**asdict(self.position), "side": side, "loss": loss, "held_out_top1": top1}
        with self._curve.open("a") as curve:
            print(json.dumps(point), file=curve)

    def save(self) -> None:
        state = {
            "position": asdict(self.position),
            "data": self.data,
            "labels": self._photos.classes.labels,
            "network": self._loss.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
        }
        # Renamed into place, so that a kill cannot leave half a checkpoint.
        partial = self._checkpoint.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self._checkpoint)

    def _restore(self) -> None:
        labels = self._photos.classes.labels
        try:
            state = torch.load(self._checkpoint, "cpu", weights_only=True)
            if state.get("labels", labels) != labels:
                raise InputError(f"{self._checkpoint} is for other classes. Use another --work.")
            self.position = Position(**state["position"])
            self.credit(state.get("data", ()))
            self._loss.load_state_dict(state["network"])
            for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
                # Only its memory: the groups and their schedules are the recipe's.
                optimizer.load_state_dict(optimizer.state_dict() | {"state": saved["state"]})
        except (OSError, EOFError, RuntimeError, LookupError, pickle.UnpicklingError) as error:
            raise InputError(
                f"{self._checkpoint} is damaged, or is not this recipe's checkpoint."
            ) from error


def _optimizers(
    loss: Distillation | Supervision, recipe: Recipe
) -> tuple[torch.optim.Optimizer, ...]:
    """Each group of parameters has an `end`: the share of the run at which it stops learning."""
    student = loss.student
    ends = dict.fromkeys(loss.parameters(), 1.0)
    for name, end in reversed(recipe.early_ends):
        for early in list(student.body)[: list(student.body).index(name)]:
            ends |= dict.fromkeys(student.body[early].parameters(), end)
    filters = {layer.filters for layer in student.normalized_layers().values()}

    def groups(of_filters: bool) -> list[dict[str, Any]]:
        chosen = [tensor for tensor in ends if (tensor in filters) == of_filters]
        return [
            {"params": [tensor for tensor in chosen if ends[tensor] == end], "end": end}
            for end in sorted(set(ends.values()))
        ]

    return (
        Muon(groups(of_filters=True), recipe.muon_rate),
        torch.optim.AdamW(
            groups(of_filters=False), recipe.adam_rate, (0.9, 0.99), weight_decay=0.0, fused=True
        ),
    )


@contextmanager
def _without_denormals() -> Iterator[None]:
    """They slow a processor down many times over."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def _deferred_stops() -> Iterator[list[int]]:
    """Collects Ctrl-C and `kill`, so that the step can end and be saved first."""
    stops: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: stops.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield stops
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
