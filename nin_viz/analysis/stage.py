"""A scene with its photo at hand: the runs and the choices that it leaves open."""

from dataclasses import dataclass, field, replace

from nin_viz.analysis.runs import RUNS
from nin_viz.errors import InputError
from nin_viz.images.decode import Photo
from nin_viz.images.edits import UNEDITED, Edits
from nin_viz.models.catalogue import shared_model
from nin_viz.models.run import Run
from nin_viz.models.settings import Settings
from nin_viz.scene import Scene


@dataclass(frozen=True)
class Stage:
    scene: Scene
    photo: Photo
    held: Scene | None = None  # during a drag, the scene as it was at its start
    size: int | None = None  # of the input, in place of the card's
    lasting: bool = False  # its runs are needed until a drag ends
    # Shared with its copies. In a full room, others evict a run from the cache within a frame.
    _used: dict[object, Run] = field(default_factory=dict, repr=False, compare=False)

    @property
    def original(self) -> Run:
        """As trained, on the unedited photo. No slider moves it, so defaults come from it."""
        return self.run_with(Settings(), UNEDITED)

    @property
    def as_trained(self) -> Run:
        return self.run_with(Settings(), self.scene.edits)

    @property
    def still(self) -> Stage:
        """For scales and orders that follow the settings but must hold still in a drag."""
        if self.held is None:
            return self
        update = dict(self.held.edits) | {"panels": self.held.panels}
        return replace(self, scene=self.scene.model_copy(update=update), held=None, lasting=True)

    @property
    def enlarged(self) -> Stage:
        """At the scene's larger input size, if the network allows one. The class stays."""
        scene = self.scene
        if scene.enlarge == 1 or scene.card.preprocessing.fit != "whole":
            return self
        same_class = scene.model_copy(update={"target": self.target, "rival": self.rival})
        return replace(
            self, scene=same_class, size=round(scene.enlarge * scene.card.preprocessing.size)
        )

    def for_model(self, name: str) -> Stage:
        """The same photo, class and settings in another network with the same labels."""
        return replace(
            self,
            scene=self.scene.changed(model=name, target=self.target),
            held=self.held and self.held.changed(model=name),
        )

    def run(self, panel: int | None = None) -> Run:
        """Of the given panel, or the active one."""
        scene = self.scene
        index = scene.active if panel is None else panel
        if index >= len(scene.panels):
            raise InputError("That panel has been removed.")
        return self.run_with(scene.panels[index].settings(scene.card), scene.edits)

    @property
    def runs(self) -> list[Run]:
        return [self.run(index) for index in range(len(self.scene.panels))]

    def run_with(self, settings: Settings, edits: Edits) -> Run:
        network = shared_model(self.scene.model, self.scene.lrn_after)
        wanted = network, self.photo, self.size, edits, settings
        if (key := (wanted, self.lasting)) not in self._used:
            self._used[key] = RUNS.run(*wanted, lasting=self.lasting)
        return self._used[key]

    @property
    def target(self) -> int:
        chosen = self.scene.target
        return int(self.original.logits.argmax()) if chosen is None else chosen

    @property
    def rival(self) -> int:
        """The class to set against the target: by default the likeliest other one."""
        if self.scene.rival is not None and self.scene.rival != self.target:
            return self.scene.rival
        first, second = self.original.logits.topk(2).indices.tolist()
        return int(second if first == self.target else first)
