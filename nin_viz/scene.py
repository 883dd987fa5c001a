"""What is on screen, as names and values only."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, ValidationError, model_validator

from nin_viz.errors import InputError
from nin_viz.images.edits import Edits, Point, Share
from nin_viz.images.samples import samples, some_names
from nin_viz.models.card import Card, inserted_name
from nin_viz.models.catalogue import DEFAULT_MODEL, card_of, cards
from nin_viz.models.geometry import channel_counts, grids
from nin_viz.models.settings import Settings
from nin_viz.norms.kinds import KINDS, Norm, require_offered
from nin_viz.norms.lrn import OFF
from nin_viz.norms.presets import PRESETS
from nin_viz.records import Record, first_problem

DEFAULT_PHOTO = "red-panda"
PANEL_LETTERS = "ABCD"
LONGEST_NAME = 40
MOST_PINS = 6
MOST_INSERTIONS = 3
UPLOAD_NAME = re.compile(r"upload-\d{1,6}")

ScaleEnd = Annotated[float, Field(ge=1e-30, le=1e30)]
Row = Literal["before", "after", "change"]
Reading = Literal["centred", "raw", "softmax"]
Method = Literal["grad-cam", "saliency", "integrated-gradients", "occlusion"]
Cell = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt]  # channel, row, column

_OF_THE_MAPS = ("channel", "maps_scale", "change_scale", "cell", "inspect", "zoom")
# What no longer applies once the field on the left has changed.
DEPENDENTS = {
    "model": (
        *_OF_THE_MAPS,
        "layer",
        "target",
        "rival",
        "method_layer",
        "unit",
        "lrn_after",
        "pins",
        "block",
    ),
    "lrn_after": (*_OF_THE_MAPS, "layer", "method_layer"),
    "photo": (*_OF_THE_MAPS, "target", "rival", "spot", "class_page", *Edits.model_fields),
    "layer": _OF_THE_MAPS,
    "by_change": ("channel",),
    "search": ("class_page",),
    "block": ("unit",),
}


class Panel(Record):
    """One way to normalize. Without `norm`, the network runs as it was trained."""

    norm: Annotated[Norm, Field(discriminator="kind")] | None = None
    only: str | None = None  # one layer, in place of all
    keep_strength: bool = False
    name: str = Field(default="", max_length=LONGEST_NAME)
    preset: str | None = None  # tells apart presets that have the same values

    @model_validator(mode="after")
    def _is_offered(self) -> Self:
        if self.norm:
            require_offered(self.norm)
        if self.preset is not None and self.preset not in PRESETS:
            raise ValueError(f"The presets are {', '.join(PRESETS)}.")
        return self

    @property
    def matching_preset(self) -> str | None:
        matches = [name for name, preset in PRESETS.items() if preset.norm == self.norm]
        return self.preset if self.preset in matches else next(iter(matches), None)

    @property
    def title(self) -> str:
        if preset := self.matching_preset:
            return self.name or PRESETS[preset].title
        return self.name or KINDS[self.norm.kind if self.norm else "lrn"].title

    def settings(self, card: Card) -> Settings:
        norm = {self.only: self.norm} if self.only and self.norm else self.norm
        return Settings.of(card, norm, self.keep_strength)

    def shown_norm(self, card: Card) -> Norm:
        """What this panel's sliders stand at."""
        trained = [
            each.trained for name, each in card.norm_layers.items() if self.only in (None, name)
        ]
        return self.norm or next(iter(trained), OFF)


class Scene(Edits):
    """A field left as None is chosen from the as-trained run, so it holds still in a drag.

    A link is read in the order of these fields, so each must follow those that it depends on.
    """

    model: str = DEFAULT_MODEL
    lrn_after: tuple[str, ...] = Field(default=(), max_length=MOST_INSERTIONS)
    photo: str = DEFAULT_PHOTO
    layer: str | None = None
    by_change: bool = False  # the order of the channels
    channel: NonNegativeInt | None = None  # the first of those shown, counted in that order
    all_channels: bool = False
    row: Row = "after"  # where there is room for only one
    maps_scale: ScaleEnd | None = None
    change_scale: ScaleEnd | None = None
    zoom: int = Field(default=1, ge=1, le=8)  # around `cell`
    cell: Cell | None = None
    inspect: bool = False
    target: NonNegativeInt | None = None  # the class of the heatmap
    opacity: Share = 0.75
    own_heat_scale: bool = False  # for each panel, in place of one for all
    panels: tuple[Panel, ...] = Field(
        default=(Panel(norm=OFF), Panel()), min_length=2, max_length=len(PANEL_LETTERS)
    )
    active: NonNegativeInt = 1  # the panel that pages with one set of sliders show
    inspected: NonNegativeInt | None = None  # the panel on Compare; None for the active one
    difference: tuple[NonNegativeInt, NonNegativeInt] = (1, 0)  # the first minus the second
    tab: str = Field(default="", max_length=LONGEST_NAME)

    # Class maps
    reading: Reading = "centred"
    cells: bool = False  # true cells, in place of smoothing
    threshold: Share = 0.0
    boxed: bool = False
    enlarge: float = Field(default=1.0, ge=1, le=2)  # the input's size
    search: str = Field(default="", max_length=LONGEST_NAME)
    class_page: NonNegativeInt = 0
    pins: tuple[NonNegativeInt, ...] = Field(default=(), max_length=MOST_PINS)
    rival: NonNegativeInt | None = None
    spot: Point | None = None
    methods: tuple[Method, ...] = Field(default=("grad-cam", "saliency"), max_length=4)
    method_layer: str | None = None

    # Inside
    block: NonNegativeInt = 0
    unit: NonNegativeInt | None = None  # an output channel of that block

    @property
    def card(self) -> Card:
        return card_of(self.model, self.lrn_after)

    @property
    def shown_layer(self) -> str:
        return self.layer or self.card.first_layer_to_show

    @property
    def model_and_rival(self) -> list[str]:
        """This network and, to set beside it, the first with the other kind of head."""
        has_maps = self.card.class_map_layer is not None
        others = [
            name for name, card in cards().items() if (card.class_map_layer is None) == has_maps
        ]
        return [self.model, *others[:1]]

    @property
    def edits(self) -> Edits:
        names = (name for name in Edits.model_fields if self.patch or name != "patch_size")
        return Edits(**{name: getattr(self, name) for name in names})

    def panel_title(self, index: int) -> str:
        return f"{PANEL_LETTERS[index]} · {self.panels[index].title}"

    def changed(self, **changes: Any) -> Scene:
        """A checked copy. Choices that depended on a changed field go back to their defaults."""
        values = dict(self)
        for field, dependents in DEPENDENTS.items():
            if changes.get(field, values[field]) != getattr(self, field):
                values |= {name: Scene.model_fields[name].default for name in dependents}
        if any(
            changes.get(field, values[field]) != getattr(self, field)
            for field in ("model", "lrn_after")
        ):
            card = cards().get(str(changes.get("model", self.model)))
            places = card.norm_layers if card else {}
            values["panels"] = [
                panel if panel.only in places else dict(panel) | {"only": None}
                for panel in self.panels
            ]
        try:
            return Scene.model_validate(values | changes)
        except ValidationError as error:
            raise InputError(first_problem(error)) from error

    def with_panel(self, index: int, **changes: Any) -> Scene:
        panels: list[object] = list(self.panels)
        panels[index] = dict(self.panels[index]) | changes
        return self.changed(panels=panels)

    def with_lrn_after(self, layers: Sequence[str]) -> Scene:
        """Shows the newest one, with the sliders back at neutral."""
        newest = inserted_name(layers[-1]) if layers else None
        return self.changed(lrn_after=tuple(layers), layer=newest).with_panel(
            self.active, norm=None
        )

    def without_panel(self, index: int) -> Scene:
        def moved(other: int) -> int:
            return max(0, other - (other >= index))

        first, second = map(moved, self.difference)
        return self.changed(
            panels=self.panels[:index] + self.panels[index + 1 :],
            active=moved(self.active),
            inspected=None,
            difference=(1, 0) if first == second else (first, second),
        )

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        if self.model not in cards():
            raise ValueError(f"The models are {', '.join(cards())}.")
        if self.photo not in samples() and not UPLOAD_NAME.fullmatch(self.photo):
            raise ValueError(f"The photos are {some_names()}.")
        card = self.card
        off_the_grid = self.method_layer is not None and self.method_layer not in grids(card)
        if off_the_grid or self.shown_layer not in card.names:
            raise ValueError(f"{card.title} has no such layer.")
        if any(panel.only not in (None, *card.norm_layers) for panel in self.panels):
            raise ValueError(f"{card.title} normalizes at {', '.join(card.norm_layers)}.")
        channels = channel_counts(card)[self.shown_layer]
        _require_below(channels, "channels", self.channel, self.cell[0] if self.cell else None)
        _require_below(len(card.labels), "classes", self.target, self.rival, *self.pins)
        _require_below(len(self.panels), "panels", self.active, self.inspected, *self.difference)
        return self


def _require_below(count: int, things: str, *indices: int | None) -> None:
    if any(index is not None and index >= count for index in indices):
        raise ValueError(f"The {things} are numbered from 0 to {count - 1}.")
