"""What a network is made of: where its parameters are, and its first filters."""

from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup
from torch import Tensor

from nin_viz.analysis.feature_maps import high_value
from nin_viz.models.card import Card
from nin_viz.models.geometry import parameter_count
from nin_viz.models.layers import Conv, Dense, Layer
from nin_viz.models.run import Run
from nin_viz.render import stills
from nin_viz.render.colours import maps_scale
from nin_viz.render.legends import colour_bar
from nin_viz.render.markup import tag

_PUBLISHED_DENSE_WIDTH = 4096


def parameter_bars(cards: Sequence[Card]) -> Markup:
    """The networks side by side, on one scale."""
    largest = max(parameter_count(layer) for card in cards for layer in card.layers)
    return tag(
        "div.parameters",
        (
            tag(
                "div",
                tag("p.chosen", tag("strong", card.title), f"{_total(card.layers):,} parameters"),
                (_bar(layer, largest) for layer in card.layers if parameter_count(layer)),
                tag("p", _head_cost(card)),
            )
            for card in cards
        ),
    )


def filters_beside_maps(run: Run) -> Markup:
    layer = run.network.card.layers[0]
    if not isinstance(layer, Conv) or layer.groups > 1:
        return tag("p", "This network does not start with filters over all three colours.")
    weights = rgb_filters(run, layer)
    maps = run.activations[layer.name]
    scale = maps_scale(high_value(maps), signed=True)
    pairs = (
        tag(
            "div",
            tag("small", str(index)),
            stills.image_tag(stills.filter_picture(weights[index]), f"Filter {index}"),
            stills.image_tag(stills.coloured(maps[index], scale), f"Map {index}"),
        )
        for index in range(len(maps))
    )
    return tag(
        "div.filters",
        tag(
            "p",
            f"Each {layer.kernel}×{layer.kernel} filter of {layer.name}, beside its map before the "
            "ReLU: red where the photo looks like the filter, blue where like its opposite. Each "
            "filter is drawn at full contrast, with grey for 0; the maps share one scale.",
        ),
        colour_bar(scale, scale.clipped_share(scale.indices(maps))),
        tag("div.pairs", pairs),
    )


def rgb_filters(run: Run, layer: Conv) -> Tensor:
    weights = run.network.get_parameter(f"{layer.name}.weight").detach()
    return weights.flip(1) if run.network.card.preprocessing.order == "bgr" else weights


def _total(layers: Sequence[Layer]) -> int:
    return sum(map(parameter_count, layers))


def _bar(layer: Layer, largest: int) -> Markup:
    count = parameter_count(layer)
    kind = f"{layer.kernel}×{layer.kernel}" if isinstance(layer, Conv) else layer.kind
    return tag(
        f"div.bar.{layer.kind}",
        tag("span", f"{layer.name} ", tag("small", kind)),
        tag("i", style=f"width:{count / largest:.1%}"),
        tag("span", f"{count:,}"),
    )


def _head_cost(card: Card) -> str:
    dense = [layer for layer in card.layers if isinstance(layer, Dense)]
    if not dense:
        return "Global average pooling turns the last maps into logits with no parameters at all."
    body = _total(card.layers) - _total(dense)
    share = f"The dense head holds {_total(dense) / _total(card.layers):.0%} of them."
    if card.training is None:  # only our own AlexNet's head is known to be slimmed
        return share
    widths = [dense[0].inputs, *[_PUBLISHED_DENSE_WIDTH] * (len(dense) - 1), dense[-1].outputs]
    published = sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths))
    return (
        f"{share} With the paper's "
        f"{_PUBLISHED_DENSE_WIDTH:,} units a layer it would hold {published / 1e6:.1f} million, "
        f"{published / (published + body):.0%} of the network."
    )
