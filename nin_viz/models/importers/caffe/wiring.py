"""Follows the blobs from layer to layer, to make sure that the net is one chain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from nin_viz.errors import InputError
from nin_viz.models.importers.caffe.links import CONVERTERS, require_defaults
from nin_viz.models.importers.caffe.nodes import SOURCES, Node, require_known_fields

SCORERS = {
    "Accuracy",
    "SoftmaxWithLoss",
    "EuclideanLoss",
    "HingeLoss",
    "InfogainLoss",
    "MultinomialLogisticLoss",
    "SigmoidCrossEntropyLoss",
}
_DROPPED = {"Dropout", "Split", "Flatten", "Softmax"}
_KNOWN = {*CONVERTERS, *SOURCES, *SCORERS, *_DROPPED, "Silence"}


@dataclass(frozen=True)
class _Value:
    """What a blob holds. A layer that works in place gives an old name a new value."""

    source: str
    depth: int = 0  # how many links have made it
    flat: bool = False
    softmax: bool = False


def require_known_types(nodes: Sequence[Node]) -> None:
    for node in nodes:
        if node.type not in _KNOWN:
            with node.blamed():
                raise InputError(
                    f"Its type, {node.type[:80]!r}, is not supported."
                    if node.type
                    else "Its type is missing or unknown. The file may be damaged."
                )


def trace(nodes: Sequence[Node], inputs: Iterable[str]) -> tuple[str, list[Node]]:
    """The input that the chain starts from, and the layers that compute something."""
    values = {name: _Value(name) for name in inputs}
    chain: list[Node] = []
    exits: list[tuple[Node, _Value]] = []
    source = ""
    for node in nodes:
        if node.type in SOURCES or node.type == "Silence":
            continue
        with node.blamed():
            value = _read(node, values)
            if node.type in SCORERS or node.type == "Softmax":
                exits.append((node, value))
            if node.type in SCORERS:
                continue
            require_known_fields(node.message)
            if node.type in CONVERTERS:
                _require_next(node, value, chain)
                chain.append(node)
                source, value = value.source, replace(value, depth=len(chain))
            elif node.type == "Softmax":
                require_defaults(node.message.softmax_param, "axis")
                value = replace(value, softmax=True)
            elif node.type == "Flatten":
                if hasattr(node.message, "flatten_param"):  # the old format has none
                    require_defaults(node.message.flatten_param, "axis", "end_axis")
                value = replace(value, flat=True)
            values |= dict.fromkeys(node.message.top, value)
    if not chain:
        raise InputError("The network has no layer that computes anything. It may be truncated.")
    for node, value in exits:
        if value.depth != len(chain):
            with node.blamed():
                raise InputError(f"It is on a branch: the chain goes on to {chain[-1].name!r}.")
    return source, chain


def _read(node: Node, values: dict[str, _Value]) -> _Value:
    bottoms = node.message.bottom
    if not bottoms or (len(bottoms) > 1 and node.type not in SCORERS):
        raise InputError(f"It has {len(bottoms)} bottoms. A link of a chain has one.")
    if bottoms[0] not in values:
        raise InputError(
            f"Nothing before it makes its bottom, {bottoms[0][:80]!r}. The file may be damaged."
        )
    return values[bottoms[0]]


def _require_next(node: Node, value: _Value, chain: Sequence[Node]) -> None:
    if value.depth != len(chain):
        raise InputError(f"It starts a branch: it does not follow {chain[-1].name!r}.")
    if len(node.message.top) != 1:
        raise InputError(f"It has {len(node.message.top)} tops. A link of a chain has one.")
    if value.softmax:
        raise InputError("It follows a Softmax, which is supported only at the end.")
    if value.flat and node.type not in ("InnerProduct", "ReLU"):
        raise InputError("It needs maps, but follows a Flatten.")
    if node.type != "ReLU" and node.message.top[0] == node.message.bottom[0]:
        raise InputError(f"It works in place, where Caffe's {node.type} overwrites its own input.")
