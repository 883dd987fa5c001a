"""A network: the chain of layers that a card lists, with their weights."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from nin_viz.errors import InputError
from nin_viz.images.decode import Photo
from nin_viz.images.edits import UNEDITED, Edits
from nin_viz.models import winograd
from nin_viz.models.card import Card
from nin_viz.models.layers import Conv
from nin_viz.models.run import Run
from nin_viz.models.settings import Norms

_SIZES = (160, 1024)


class Network(nn.Module):
    """One network serves all visitors, so settings go to a run and never change it."""

    def __init__(self, card: Card, weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.card = card
        with torch.device("meta"):  # skips drawing random weights
            for layer in card.layers:
                self.add_module(layer.name, layer.build())
        if stated := card.stated_preprocessing:
            for name in stated.tensors:
                self.register_buffer(name, torch.empty(stated.tensor_shape(name), device="meta"))
        self.load_state_dict({key: _for_cpu(value) for key, value in weights.items()}, assign=True)
        self.eval()

    def forward(self, batch: Tensor) -> Tensor:
        """Preprocessed (N, 3, H, W) to logits."""
        for layer in self.children():
            batch = layer(batch)
        return batch.flatten(1)

    def prepare(self, pixels: np.ndarray) -> Tensor:
        """Input-sized RGB pixels, (H, W, 3) or (N, H, W, 3), as the batch that it takes."""
        return self.card.preprocessing.batch(pixels, dict(self.named_buffers(recurse=False)))

    def with_lrn_after(self, *layers: str) -> Network:
        """A network with the same weights, and a neutral LRN named `<layer>+lrn` after each."""
        return Network(self.card.with_lrn_after(*layers), self.state_dict())

    def for_speed(self) -> Network:
        """A copy for inference on a CPU, equal but for rounding. Its weights must not change."""
        quick = Network(self.card, self.state_dict())
        for layer in self.card.layers:
            if isinstance(layer, Conv) and winograd.suits_one_photo(layer):
                quick.add_module(
                    layer.name, winograd.Prepared(layer, self.get_submodule(layer.name))
                )
        return quick

    def run(
        self,
        photo: Photo,
        norm: Norms = None,
        *,
        keep_strength: bool = False,
        edits: Edits = UNEDITED,
        size: int | None = None,
    ) -> Run:
        """Pass a photo through, keeping every layer's output.

        `norm` replaces every normalization layer, or those that a dict names. `keep_strength`
        scales each one's output back to the RMS that it has as trained. `size` replaces the card's
        input size, which only a network that sees whole photos allows.
        """
        if not isinstance(photo, Photo):
            raise InputError(f"run takes a photo from load_image, not a {type(photo).__name__}.")
        if size is not None and (
            self.card.preprocessing.fit != "whole" or not _SIZES[0] <= size <= _SIZES[1]
        ):
            raise InputError(
                f"size must be {_SIZES[0]} to {_SIZES[1]}, and a "
                "network that crops, as for a dense head, takes none."
            )
        as_trained = Run(self, edits.applied(self.card.preprocessing.fitted(photo, size)))
        run = as_trained.with_norm(norm, keep_strength=keep_strength)
        run.output(len(self.card.layers) - 1)
        return run


def _for_cpu(weight: Tensor) -> Tensor:
    layout = torch.channels_last if weight.ndim == 4 else torch.contiguous_format
    return weight.to(torch.float32, memory_format=layout)
