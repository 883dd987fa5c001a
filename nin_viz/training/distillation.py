"""The loss: the label, the teacher's prediction, and two of the teacher's feature maps."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nin_viz.models.layers import Conv
from nin_viz.training import teacher
from nin_viz.training.batches import Batch
from nin_viz.training.recipes import Recipe
from nin_viz.training.student import Projection, Student
from nin_viz.training.supervision import label_loss

_TEMPERATURE = 2.0


class Distillation(nn.Module):
    def __init__(self, student: Student, recipe: Recipe) -> None:
        super().__init__()
        self.student = student
        self._recipe = recipe
        assert recipe.fine_hint
        # The teacher saw no mirrored photos, so those get their own half of this head.
        self.fine_head = self._head(recipe.fine_hint, 2 * teacher.FINE_SHAPE[0])
        if recipe.coarse_hint:
            self.coarse_head = self._head(recipe.coarse_hint, teacher.COARSE_SHAPE[0])

    def forward(self, batch: Batch, progress: Tensor) -> Tensor:
        student = self.student
        logits, features, outputs = student(batch.inputs)
        target = batch.under_cells(batch.coarse, batch.coarse.shape[-1]).mean((1, 2))
        taught = functional.linear(target, student.class_weight, student.class_bias)
        soft = functional.kl_div(
            (logits / _TEMPERATURE).log_softmax(1),
            (taught / _TEMPERATURE).softmax(1),
            reduction="batchmean",
        )
        loss = 0.3 * label_loss(logits, batch.labels) + _TEMPERATURE**2 * soft

        straight, mirrored = self.fine_head(outputs[self._recipe.fine_hint]).chunk(2, -1)
        fine = torch.where(batch.flipped.view(-1, 1, 1, 1), mirrored, straight)
        loss = loss + 6 * (1 - progress) * _map_error(fine, batch, batch.fine)
        if self._recipe.coarse_hint is None:
            return loss + 10 * _map_error(features, batch, batch.coarse)
        pooled = functional.avg_pool2d(outputs[self._recipe.coarse_hint], 3, 2, 1)
        loss = loss + 6 * _map_error(self.coarse_head(pooled), batch, batch.coarse)
        return loss + 6 * _relative_error(features.flatten(1), target)

    def _head(self, after: str, outputs: int) -> Projection:
        layers = self.student.layers
        before = layers[: [layer.name for layer in layers].index(after)]
        head = Projection([item for item in before if isinstance(item, Conv)][-1].outputs, outputs)
        nn.init.zeros_(head.weight)
        return head


def _map_error(predicted: Tensor, batch: Batch, maps: Tensor) -> Tensor:
    return _relative_error(predicted, batch.under_cells(maps, predicted.shape[1]))


def _relative_error(predicted: Tensor, target: Tensor) -> Tensor:
    return functional.mse_loss(predicted, target) / target.var()
