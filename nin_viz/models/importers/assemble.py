"""A draft and the user's answers, made into a network with a card."""

import re
from collections.abc import Sequence

from pydantic import ValidationError

from nin_viz.errors import InputError
from nin_viz.images.inputs import Preprocessing
from nin_viz.models.card import Card
from nin_viz.models.geometry import grids
from nin_viz.models.importers.answers import Answers
from nin_viz.models.importers.draft import Draft, Link
from nin_viz.models.layers import AveragePool, Conv, Dense, GlobalAverage, Residual
from nin_viz.models.network import Network
from nin_viz.models.shapes import output_shapes
from nin_viz.records import first_problem

_UNKNOWN_LICENCE = "The file does not state a licence."
# Attributes of a network, and what the app calls the layer before the first.
_RESERVED = {*dir(Network), "card", "training", "input"}


def assemble(
    draft: Draft, answers: Answers, title: str, origin: str, licence: str = _UNKNOWN_LICENCE
) -> Network:
    """With no answers, the network takes batches but not photos."""
    missing = [] if answers == Answers() else answers.missing(draft.size)
    if missing:
        raise InputError(f"The file does not say: {', '.join(missing)}. Give each, or a preset.")
    links = _with_class_maps(_named(draft.links), answers.size or draft.size)
    weighted = [link.layer for link in links if isinstance(link.layer, Conv | Dense | Residual)]
    if not weighted:
        raise InputError("The file holds no convolution or dense layer.")
    weights = {f"{link.layer.name}.{part}": w for link in links for part, w in link.weights.items()}
    if broken := next((name for name, w in weights.items() if not w.isfinite().all()), None):
        raise InputError(f"{broken} holds NaN or infinity.")
    labels = answers.class_names(weighted[-1].outputs)
    preprocessing, tensors = (
        (None, {}) if answers == Answers() else answers.preprocessing(draft.size)
    )
    try:
        layers = tuple(link.layer for link in links)
        card = Card(
            title=title,
            origin=origin,
            licence=licence,
            preprocessing=preprocessing,
            layers=layers,
            labels=labels,
        )
    except ValidationError as error:
        raise InputError(first_problem(error)) from error
    if preprocessing:
        card = card.replaced(preprocessing=_widest_view(card, preprocessing))
    return Network(card, weights | tensors)


def _named(links: Sequence[Link]) -> list[Link]:
    taken = set(_RESERVED)
    named = []
    for link in links:
        name = re.sub(r"[^\w-]+", "_", link.layer.name).strip("_")[:32].lstrip("_")
        stem, number = name or link.layer.kind, 1
        while not name or name in taken:
            name, number = f"{stem}_{number}", number + 1
        taken.add(name)
        named.append(Link(link.layer.model_copy(update={"name": name}), link.weights))
    return named


def _with_class_maps(links: list[Link], size: int | None) -> list[Link]:
    """The same function, ending in a global average wherever it amounts to that."""
    shapes = output_shapes([link.layer for link in links], size, size) if size else []
    for index in range(1, len(shapes)):
        layer = links[index].layer
        if (
            isinstance(layer, AveragePool)
            and not layer.padding
            and shapes[index - 1][1:] == (layer.kernel,) * 2
        ):
            links[index] = Link(GlobalAverage(name=layer.name))
    if (
        len(links) > 2
        and isinstance(links[-2].layer, GlobalAverage)
        and isinstance(dense := links[-1].layer, Dense)
    ):
        # Both are linear, so the classifier can run at each position before the average.
        conv = Conv(name=dense.name, inputs=dense.inputs, outputs=dense.outputs, kernel=1)
        weights = {**links[-1].weights, "weight": links[-1].weights["weight"][:, :, None, None]}
        links[-2:] = Link(conv, weights), links[-2]
    return links


def _widest_view(card: Card, cropping: Preprocessing) -> Preprocessing:
    """A network that ends in an average sees the whole photo, if a panorama fits through it."""
    grid = grids(card).get(card.class_map_layer or "")
    if grid is None or cropping.tensors or cropping.size % grid.step:
        return cropping
    whole = cropping.model_copy(update={"fit": "whole", "multiple": grid.step})
    try:
        output_shapes(card.layers, whole.side(0), whole.side(0))
    except InputError:
        return cropping
    return whole
