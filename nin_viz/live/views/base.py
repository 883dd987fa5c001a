"""What every view is."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from markupsafe import Markup
from pydantic import NonNegativeInt

from nin_viz.analysis.stage import Stage
from nin_viz.live.frames import Pictures
from nin_viz.records import Record

# From quickest to slowest: `maps` needs the network up to one layer, `classes` all of it.
STREAMS = ("hover", "maps", "classes")


@dataclass(frozen=True)
class Drawing:
    stage: Stage
    pictures: Pictures
    narrow: bool = False  # a phone's screen


class View(Record):
    stream: ClassVar[str]
    enlarged: ClassVar[bool] = False  # follows the scene's input size
    panel: NonNegativeInt | None = None  # None for the active one
    model: str | None = None  # in place of the scene's

    def staged(self, stage: Stage) -> Stage:
        stage = stage.for_model(self.model) if self.model else stage
        return stage.enlarged if self.enlarged else stage

    @abstractmethod
    def draw(self, drawing: Drawing) -> Markup: ...
