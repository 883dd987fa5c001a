"""The training loop. It runs for a given time, and resumes from its checkpoint."""

import json
import pickle
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from tqdm import tqdm

from nin_viz.errors import InputError
from nin_viz.training.batches import UNLABELLED, Photos
from nin_viz.training.distillation import Distillation
from nin_viz.training.muon import Muon
from nin_viz.training.recipes import Recipe
from nin_viz.training.student import Student

CHECKPOINT = "checkpoint.pt"
_WARM_UP_STEPS = 20
_HOLD_UNTIL = 0.3
_CHECKPOINT_SECONDS = 120
_VALIDATIONS = 10


@dataclass
class Position:
    progress: float = 0.0
    steps: int = 0
    photos_seen: int = 0


class Trainer:
    def __init__(self, student: Student, recipe: Recipe, photos: Photos, folder: Path) -> None:
        self._recipe = recipe
        self._photos = photos
        self._checkpoint = folder / CHECKPOINT
        self._curve = folder / "curve.jsonl"
        self._loss = Distillation(student, recipe)
        filters = {layer.filters: None for layer in student.normalized_layers().values()}
        others = [tensor for tensor in self._loss.parameters() if tensor not in filters]
        self._optimizers = (
            Muon(list(filters), recipe.muon_rate),
            torch.optim.AdamW(others, recipe.adam_rate, (0.9, 0.99), weight_decay=0.0, fused=True),
        )
        self.position = Position()
        self.data: tuple[str, ...] = ()
        folder.mkdir(parents=True, exist_ok=True)
        if self._checkpoint.exists():
            self._restore()

    def credit(self, data: Iterable[str]) -> None:
        """Add to the names of what the network has learnt from, which the checkpoint keeps."""
        self.data = tuple(dict.fromkeys((*self.data, *data)))

    def run(self, minutes: float) -> None:
        """Spread what remains of the schedule over `minutes`."""
        position = self.position
        started = saved = time.monotonic()
        done_before = position.progress
        with tqdm(total=100, initial=int(100 * done_before), unit="%", mininterval=10) as bar:
            while position.progress < 1:
                loss = self.step()
                previous, now = position.progress, time.monotonic()
                share = (now - started) / (60 * minutes)
                position.progress = min(1.0, done_before + (1 - done_before) * share)
                bar.set_postfix(loss=loss, photos=position.photos_seen, refresh=False)
                bar.update(int(100 * position.progress) - bar.n)
                if int(_VALIDATIONS * position.progress) > int(_VALIDATIONS * previous):
                    self._validate(self._recipe.phase_at(previous).side)
                if now - saved > _CHECKPOINT_SECONDS or position.progress == 1:
                    self.save()
                    saved = now

    def step(self) -> float:
        position = self.position
        phase = self._recipe.phase_at(position.progress)
        batch = self._photos.next_batch(
            position.photos_seen, phase.batch, phase.side, phase.smallest_crop
        )
        loss = self._loss.train()(batch, position.progress)
        loss.backward()
        position.steps += 1
        position.photos_seen += phase.batch
        rate = min(1, position.steps / _WARM_UP_STEPS, (1 - position.progress) / (1 - _HOLD_UNTIL))
        # Smaller batches give noisier gradients.
        rate *= (phase.batch / self._recipe.phases[0].batch) ** 0.5
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * rate
            optimizer.step()
            optimizer.zero_grad()
        return float(loss.detach())

    @torch.no_grad()
    def _validate(self, side: int) -> None:
        held_out = self._photos.held_out
        student = self._loss.student.eval()
        right = labelled = 0
        for start in range(0, len(held_out), 32):
            batch = self._photos.whole(held_out[start : start + 32], side)
            right += int((student(batch.inputs)[0].argmax(1) == batch.labels).sum())
            labelled += int((batch.labels != UNLABELLED).sum())
        top1 = right / labelled if labelled else None
        point = {**asdict(self.position), "side": side, "held_out_top1": top1}
        with self._curve.open("a") as curve:
            print(json.dumps(point), file=curve)

    def save(self) -> None:
        state = {
            "position": asdict(self.position),
            "data": self.data,
            "network": self._loss.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
        }
        # Renamed into place, so that a kill cannot leave half a checkpoint.
        partial = self._checkpoint.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self._checkpoint)

    def _restore(self) -> None:
        try:
            state = torch.load(self._checkpoint, weights_only=True)
            self.position = Position(**state["position"])
            self.credit(state.get("data", ()))
            self._loss.load_state_dict(state["network"])
            for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
                optimizer.load_state_dict(saved)
        except (OSError, EOFError, RuntimeError, LookupError, pickle.UnpicklingError) as error:
            raise InputError(
                f"{self._checkpoint} is damaged, or is not this recipe's checkpoint."
            ) from error
