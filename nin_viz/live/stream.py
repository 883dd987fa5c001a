"""One connection's frames. What its last frame held is neither drawn nor sent again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from pydantic import Field

from nin_viz.analysis.stage import Stage
from nin_viz.errors import InputError
from nin_viz.live import frames
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.registry import AnyView
from nin_viz.live.visitors import Visitor
from nin_viz.records import Record
from nin_viz.render.markup import tag
from nin_viz.scene import Scene


class Request(Record):
    scene: Scene
    held: Scene | None = None  # during a drag, the scene at its start
    narrow: bool = False
    views: tuple[AnyView, ...] = Field(min_length=1, max_length=24)


@dataclass(frozen=True)
class _Drawn:
    depends_on: object
    markup: str
    blobs: dict[str, bytes]


class Stream:
    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor
        self._last: dict[View, _Drawn] = {}

    def frame(self, request: Request) -> bytes:
        sent = {name for drawn in self._last.values() for name in drawn.blobs}
        # One for all views, which then share its runs. Each reports it if the photo is gone.
        stage = cache(lambda: self._visitor.stage(request.scene, request.held))
        self._last = {view: self._draw(view, request, stage) for view in request.views}
        blobs = {name: data for each in self._last.values() for name, data in each.blobs.items()}
        return frames.encode([self._last[view].markup for view in request.views], blobs, sent)

    def _draw(self, view: View, request: Request, stage: Callable[[], Stage]) -> _Drawn:
        scene, panels = request.scene, request.scene.panels
        if request.held and view.panel is not None:
            # In a drag, what panels share comes from the held scene, so the others do not matter.
            panels = panels[view.panel : view.panel + 1]
        depends_on = scene.model_copy(update={"panels": panels}), request.held, request.narrow
        if (last := self._last.get(view)) and last.depends_on == depends_on:
            return last
        pictures = frames.Pictures()
        try:
            markup = view.draw(Drawing(view.staged(stage()), pictures, request.narrow))
        except InputError as error:
            markup = tag("p.notice", str(error))
        return _Drawn(depends_on, markup, pictures.blobs)
