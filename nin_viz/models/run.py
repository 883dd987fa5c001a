"""One photo's pass through a network, with every layer's output."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from nin_viz.images.inputs import NetworkInput
from nin_viz.models.layers import Conv, Dense
from nin_viz.models.settings import Norms, Settings
from nin_viz.norms.kinds import Norm
from nin_viz.norms.strength import gain

if TYPE_CHECKING:
    from nin_viz.models.network import Network


class Run:
    """Layers are computed when first asked for, and threads may share a run.

    A run with other settings takes the layers before its first change from the as-trained run.
    """

    def __init__(
        self,
        network: Network,
        seen: NetworkInput,
        settings: Settings = Settings(),  # noqa: B008 (frozen)
        as_trained: Run | None = None,
    ) -> None:
        self.network = network
        self.seen = seen
        self.settings = settings
        # What "keep overall strength" multiplied each layer by.
        self.rescaling: dict[str, float] = {}
        self._as_trained = as_trained
        names = network.card.names
        self._first_own = names.index(settings.changed[0][0]) if settings.changed else 0
        self._outputs: list[Tensor | None] = [None] * len(names)
        # One lock a layer: a thread that wants early maps never waits for the whole network.
        self._locks = [threading.Lock() for _ in names]

    @property
    def as_trained(self) -> Run:
        return self._as_trained or self

    def with_norm(self, norm: Norms, *, keep_strength: bool = False) -> Run:
        """The same photo under other settings. Earlier layers are not computed again."""
        return self.branch(Settings.of(self.network.card, norm, keep_strength))

    def branch(self, settings: Settings) -> Run:
        if not settings.changed:
            return self.as_trained
        return Run(self.network, self.seen, settings, self.as_trained)

    @property
    def activations(self) -> Mapping[str, Tensor]:
        """Each layer's output, (C, H, W)."""
        return _Activations(self)

    @property
    def logits(self) -> Tensor:
        return self.output(len(self._outputs) - 1).flatten()

    @property
    def probabilities(self) -> Tensor:
        return self.logits.softmax(0)

    @property
    def class_maps(self) -> Tensor | None:
        """(classes, h, w), whose means are the logits. None behind a dense head."""
        layer = self.network.card.class_map_layer
        return None if layer is None else self.activations[layer]

    def input_of(self, name: str) -> Tensor:
        return self.output(self.network.card.names.index(name) - 1)[0]

    def norm_at(self, name: str) -> Norm:
        return dict(self.settings.changed).get(name) or self.network.card.norm_layers[name].trained

    def pools_positions_up_to(self, name: str) -> bool:
        """Whether a normalization at or before this layer reads beyond its own position."""
        card = self.network.card
        so_far = card.names[: card.names.index(name) + 1]
        return any(
            self.norm_at(each).pooled_patch != (1, 1) for each in so_far if each in card.norm_layers
        )

    def output(self, index: int) -> Tensor:
        """The (1, C, H, W) output of the layer at `index`; -1 gives the network's input."""
        if index < 0:
            return self.network.prepare(self.seen.pixels)
        if index < self._first_own:
            return self.as_trained.output(index)
        with self._locks[index]:
            if (maps := self._outputs[index]) is None:
                maps = self._outputs[index] = self._compute(index, self.output(index - 1))
        return maps

    @staticmethod
    @torch.no_grad()
    def finish_together(runs: Sequence[Run]) -> None:
        """Finish runs whose inputs have one shape. In a batch, weights are read once for all."""
        for index, layer in enumerate(runs[0].network.card.layers):
            waiting = [
                run for run in runs if index >= run._first_own and run._outputs[index] is None
            ]
            if waiting and isinstance(layer, Conv | Dense):
                batch = torch.cat([run.output(index - 1) for run in waiting])
                for run, maps in zip(
                    waiting, runs[0]._layer(layer.name)(batch).split(1), strict=True
                ):
                    run._outputs[index] = maps

    def replay(self, batch: Tensor, start: int = 0) -> Tensor:
        """The logits of other maps, entering at the layer `start`, under this run's settings.

        Differentiable. "Keep overall strength" stays at the factors that this photo gave.
        """
        self.output(len(self._outputs) - 1)
        for name in self.network.card.names[start:]:
            batch = self._layer(name)(batch)
            if name in self.rescaling:
                batch = batch * self.rescaling[name]
        return batch.flatten(1)

    def _layer(self, name: str) -> Callable[[Tensor], Tensor]:
        is_norm = name in self.network.card.norm_layers
        return self.norm_at(name) if is_norm else self.network.get_submodule(name)

    @torch.no_grad()
    def _compute(self, index: int, maps: Tensor) -> Tensor:
        card = self.network.card
        name = card.names[index]
        result = self._layer(name)(maps)
        if self.settings.keep_strength and name in card.norm_layers:
            self.rescaling[name] = gain(result, self.as_trained.output(index))
            result.mul_(self.rescaling[name])
        return result


class _Activations(Mapping[str, Tensor]):
    def __init__(self, run: Run) -> None:
        self._run = run
        self._names = run.network.card.names

    def __getitem__(self, name: str) -> Tensor:
        if name not in self._names:
            raise KeyError(f"There is no layer named {name!r}. There are: {', '.join(self)}.")
        return self._run.output(self._names.index(name))[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
