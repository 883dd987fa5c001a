"""A scene with its photo at hand: the runs and the choices that it leaves open."""

from dataclasses import dataclass, replace
from functools import cached_property

from nin_viz.analysis.runs import RUNS
from nin_viz.errors import InputError
from nin_viz.images.decode import Photo
from nin_viz.images.edits import UNEDITED, Edits
from nin_viz.models.catalogue import shared_model
from nin_viz.models.run import Run
from nin_viz.models.settings import Settings
from nin_viz.scene import Panel, Scene


@dataclass(frozen=True)
class Stage:
    scene: Scene
    photo: Photo
    held: tuple[Panel, ...] | None = None  # during a drag, the panels as they were at its start

    @cached_property
    def original(self) -> Run:
        """As trained, on the unedited photo. No slider moves it, so defaults come from it."""
        return self.run_with(Settings(), UNEDITED)

    @cached_property
    def as_trained(self) -> Run:
        return self.run_with(Settings(), self.scene.edits)

    @cached_property
    def still(self) -> "Stage":
        """For scales and orders that follow the settings but must hold still in a drag."""
        update = dict(UNEDITED) | {"panels": self.held or self.scene.panels}
        return replace(self, scene=self.scene.model_copy(update=update), held=None)

    def run(self, panel: int | None = None) -> Run:
        """Of the given panel, or the active one."""
        scene = self.scene
        index = scene.active if panel is None else panel
        if index >= len(scene.panels):
            raise InputError("That panel has been removed.")
        return self.run_with(scene.panels[index].settings(scene.card), scene.edits)

    @cached_property
    def runs(self) -> list[Run]:
        return [self.run(index) for index in range(len(self.scene.panels))]

    def run_with(self, settings: Settings, edits: Edits) -> Run:
        return RUNS.run(shared_model(self.scene.model), self.photo, edits, settings)

    @property
    def target(self) -> int:
        chosen = self.scene.target
        return int(self.original.logits.argmax()) if chosen is None else chosen
