"""The loss of a recipe without a teacher: the label alone."""

from torch import Tensor, nn
from torch.nn import functional

from nin_viz.training.batches import Batch
from nin_viz.training.student import Student


class Supervision(nn.Module):
    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student

    def forward(self, batch: Batch, progress: Tensor) -> Tensor:
        return label_loss(self.student(batch.inputs)[0], batch.labels)


def label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """`labels` are classes, where an unlabelled photo counts as zero, or shares of classes."""
    total = functional.cross_entropy(logits, labels, reduction="sum", label_smoothing=0.1)
    return total / len(logits)
