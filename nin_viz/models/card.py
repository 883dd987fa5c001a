"""The card: everything about a network except its weights."""

from functools import cached_property
from typing import Literal, Self

from pydantic import Field, model_validator

from nin_viz.images.inputs import Preprocessing
from nin_viz.models.layers import Conv, Dense, GlobalAverage, Layer, Normalize
from nin_viz.records import Record


class Accuracy(Record):
    top1: float
    top5: float
    images: int
    data: str


class Training(Record):
    recipe: str
    data: tuple[str, ...]
    teacher: str
    images_seen: int


class Card(Record):
    format: Literal[1] = 1
    title: str
    origin: str
    licence: str
    accuracy: Accuracy | None = None
    training: Training | None = None
    preprocessing: Preprocessing
    layers: tuple[Layer, ...] = Field(min_length=1)
    labels: tuple[str, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if len(set(self.names)) < len(self.names):
            raise ValueError("Two layers have the same name.")
        outputs = [layer.outputs for layer in self.layers if isinstance(layer, Conv | Dense)]
        if outputs and outputs[-1] != len(self.labels):
            raise ValueError(f"There are {len(self.labels)} labels for {outputs[-1]} classes.")
        return self

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(layer.name for layer in self.layers)

    @cached_property
    def norm_layers(self) -> dict[str, Normalize]:
        return {layer.name: layer for layer in self.layers if isinstance(layer, Normalize)}

    @property
    def class_map_layer(self) -> str | None:
        """The layer whose maps average to the logits. A dense head has none."""
        return self.names[-2] if isinstance(self.layers[-1], GlobalAverage) else None
