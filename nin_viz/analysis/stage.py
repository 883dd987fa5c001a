"""A scene with its photo at hand: the runs and the choices that it leaves open."""

from dataclasses import dataclass
from functools import cached_property

from nin_viz.analysis.runs import RUNS
from nin_viz.errors import InputError
from nin_viz.images.decode import Photo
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
    def as_trained(self) -> Run:
        return self.run_with(Settings())

    def run(self, panel: int | None = None) -> Run:
        """Of the given panel, or the active one."""
        return self.run_with(self._panel(self.scene.panels, panel).settings(self.scene.card))

    def held_run(self, panel: int | None = None) -> Run:
        """For scales that follow the settings but must hold still in a drag."""
        chosen = self._panel(self.held or self.scene.panels, panel)
        return self.run_with(chosen.settings(self.scene.card))

    def run_with(self, settings: Settings) -> Run:
        return RUNS.run(shared_model(self.scene.model), self.photo, settings)

    @property
    def target(self) -> int:
        chosen = self.scene.target
        return int(self.as_trained.logits.argmax()) if chosen is None else chosen

    def _panel(self, panels: tuple[Panel, ...], index: int | None) -> Panel:
        index = self.scene.active if index is None else index
        if index >= len(panels):
            raise InputError("That panel has been removed.")
        return panels[index]
