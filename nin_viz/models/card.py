"""The card: everything about a network except its weights."""

from functools import cached_property
from typing import Literal, Self

from pydantic import Field, model_validator

from nin_viz.errors import InputError
from nin_viz.images.inputs import Preprocessing
from nin_viz.models.layers import GlobalAverage, Layer, Normalize, ReLU, Residual
from nin_viz.models.shapes import channels_along, output_shapes
from nin_viz.norms.lrn import OFF
from nin_viz.records import Record


class Accuracy(Record):
    top1: float
    top5: float
    images: int
    data: str


class Training(Record):
    recipe: str
    data: tuple[str, ...]
    teacher: str | None = None
    images_seen: int


def inserted_name(after: str) -> str:
    return f"{after}+lrn"


class Card(Record):
    format: Literal[1] = 1
    title: str
    origin: str
    licence: str
    accuracy: Accuracy | None = None
    training: Training | None = None
    # A bare Caffe or ONNX file does not say how photos are prepared.
    stated_preprocessing: Preprocessing | None = Field(default=None, alias="preprocessing")
    layers: tuple[Layer, ...] = Field(min_length=1)
    labels: tuple[str, ...] = Field(min_length=2)

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if len(set(self.names)) < len(self.names):
            raise ValueError("Two layers have the same name.")
        if (classes := channels_along(self.layers)[-1]) != len(self.labels):
            raise ValueError(f"There are {len(self.labels)} labels for {classes} classes.")
        if stated := self.stated_preprocessing:
            _, rows, columns = output_shapes(self.layers, stated.size, stated.size)[-1]
            if (rows, columns) != (1, 1):
                raise ValueError(
                    f"At {stated.size} px it ends in {columns}×{rows} maps, not in logits. "
                    "Is the size right?"
                )
        return self

    @property
    def preprocessing(self) -> Preprocessing:
        if self.stated_preprocessing is None:
            raise InputError(
                f"{self.title} does not say how photos are prepared for it. Import it with a "
                "preset and labels: `nin-viz import`, or nin_viz.import_model."
            )
        return self.stated_preprocessing

    def replaced(self, **changes: object) -> Card:
        """Unlike `model_copy`, it checks the result and keeps no cached property."""
        fields = {
            field.alias or name: getattr(self, name) for name, field in Card.model_fields.items()
        }
        return Card.model_validate(fields | changes)

    @cached_property
    def insertion_points(self) -> list[str]:
        """The links that end in a ReLU and come before the class maps or the logits."""
        body = self.layers[: -2 if self.class_map_layer else -1]
        return [layer.name for layer in body if isinstance(layer, ReLU | Residual)]

    def with_lrn_after(self, *names: str) -> Card:
        """Each new layer starts neutral."""
        if not names:
            return self
        if unfit := set(names) - set(self.insertion_points):
            points = ", ".join(self.insertion_points)
            raise InputError(f"LRN cannot go after {min(unfit)}. It can go after: {points}.")
        layers: list[Layer] = []
        for layer in self.layers:
            layers.append(layer)
            if layer.name in names:
                layers.append(Normalize(name=inserted_name(layer.name), trained=OFF, inserted=True))
        return self.replaced(layers=layers)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(layer.name for layer in self.layers)

    @cached_property
    def norm_layers(self) -> dict[str, Normalize]:
        return {layer.name: layer for layer in self.layers if isinstance(layer, Normalize)}

    @property
    def first_layer_to_show(self) -> str:
        return (*self.norm_layers, *self.insertion_points, self.names[0])[0]

    @property
    def class_map_layer(self) -> str | None:
        """The layer whose maps average to the logits. A dense head has none."""
        averaged = isinstance(self.layers[-1], GlobalAverage) and len(self.layers) > 1
        return self.names[-2] if averaged else None
