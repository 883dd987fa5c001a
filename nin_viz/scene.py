"""What is on screen, as names and values only."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, ValidationError, model_validator

from nin_viz.errors import InputError
from nin_viz.images.samples import samples
from nin_viz.models.card import Card
from nin_viz.models.catalogue import DEFAULT_MODEL, cards
from nin_viz.models.geometry import channel_counts
from nin_viz.models.settings import Settings
from nin_viz.norms.kinds import Norm, require_offered
from nin_viz.norms.lrn import OFF
from nin_viz.records import Record, first_problem

DEFAULT_PHOTO = "red-panda"
PANEL_LETTERS = "ABCD"
UPLOAD_NAME = re.compile(r"upload-\d{1,6}")

ScaleEnd = Annotated[float, Field(ge=1e-30, le=1e30)]
Row = Literal["before", "after", "change"]

# What no longer applies once the field on the left has changed.
_DEPENDENTS = {
    "model": ("layer", "channel", "maps_scale", "change_scale", "target"),
    "photo": ("channel", "maps_scale", "change_scale", "target"),
    "layer": ("channel", "maps_scale", "change_scale"),
}


class Panel(Record):
    """One way to normalize. Without `norm`, the network runs as it was trained."""

    norm: Norm | None = None
    keep_strength: bool = False

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if self.norm:
            require_offered(self.norm)
        return self

    def settings(self, card: Card) -> Settings:
        return Settings.of(card, self.norm, self.keep_strength)

    def shown_norm(self, card: Card) -> Norm:
        """What this panel's sliders stand at."""
        return self.norm or next((layer.trained for layer in card.norm_layers.values()), OFF)


class Scene(Record):
    """A field left as None is chosen from the as-trained run, so it holds still in a drag."""

    model: str = DEFAULT_MODEL
    photo: str = DEFAULT_PHOTO
    layer: str | None = None
    channel: NonNegativeInt | None = None  # the first of those shown
    grid: Row | None = None  # all channels of one row, in place of a few of all three
    maps_scale: ScaleEnd | None = None
    change_scale: ScaleEnd | None = None
    target: NonNegativeInt | None = None  # the class of the heatmap
    opacity: float = Field(default=0.75, ge=0, le=1)
    panels: tuple[Panel, ...] = Field(
        default=(Panel(norm=OFF), Panel()), min_length=2, max_length=len(PANEL_LETTERS)
    )
    active: NonNegativeInt = 1  # the panel that pages with one set of sliders show

    @property
    def card(self) -> Card:
        return cards()[self.model]

    @property
    def shown_layer(self) -> str:
        return self.layer or next(iter(self.card.norm_layers), self.card.names[0])

    def changed(self, **changes: Any) -> "Scene":
        """A checked copy. Choices that depended on a changed field go back to their defaults."""
        values = dict(self)
        for field, dependents in _DEPENDENTS.items():
            if changes.get(field, values[field]) != getattr(self, field):
                values |= {name: Scene.model_fields[name].default for name in dependents}
        try:
            return Scene.model_validate(values | changes)
        except ValidationError as error:
            raise InputError(first_problem(error)) from error

    def with_panel(self, index: int, **changes: Any) -> "Scene":
        panels: list[object] = list(self.panels)
        panels[index] = dict(self.panels[index]) | changes
        return self.changed(panels=panels)

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        if self.model not in cards():
            raise ValueError(f"The models are {', '.join(cards())}.")
        if self.photo not in samples() and not UPLOAD_NAME.fullmatch(self.photo):
            raise ValueError(f"The photos are {', '.join(samples())}.")
        card = self.card
        if self.shown_layer not in card.names:
            raise ValueError(f"{card.title} has no such layer.")
        _require_below(self.channel, channel_counts(card)[self.shown_layer], "channels")
        _require_below(self.target, len(card.labels), "classes")
        _require_below(self.active, len(self.panels), "panels")
        return self


def _require_below(index: int | None, count: int, things: str) -> None:
    if index is not None and index >= count:
        raise ValueError(f"The {things} are numbered from 0 to {count - 1}.")
