"""A net's layers in the TEST phase, alike in the old format and the new."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from google.protobuf.unknown_fields import UnknownFieldSet

from nin_viz.errors import InputError
from nin_viz.models.importers.caffe.schema import OLD_TYPES, Message, choice

SOURCES = {"Input", "Data", "ImageData", "MemoryData", "HDF5Data", "WindowData", "DummyData"}
_MOST_LAYERS = 10_000


@dataclass(frozen=True)
class Node:
    name: str
    type: str  # as the new format spells it
    message: Message

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts the layer's name in front of a refusal."""
        try:
            yield
        except InputError as error:
            raise InputError(f"Layer {self.name[:80]!r}: {error}") from None


def all_nodes(net: Message, file: str) -> list[Node]:
    if net.layers and net.layer:
        raise InputError(f"{file} mixes `layers` and `layer`, which Caffe refuses too.")
    if not 0 < len(net.layers or net.layer) <= _MOST_LAYERS:
        count = len(net.layers or net.layer) or "no"
        raise InputError(f"{file} lists {count} layers: it is damaged, or is not a Caffe network.")
    if any(old.HasField("layer") for old in net.layers):
        raise InputError(
            f"{file} is in Caffe's oldest format, V0. Convert it with Caffe's upgrade_net_proto."
        )
    if net.layers:
        return [Node(_text(old.name), OLD_TYPES[choice(old, "type")], old) for old in net.layers]
    return [Node(_text(new.name), _text(new.type), new) for new in net.layer]


def in_test_phase(nodes: list[Node], state: Message) -> list[Node]:
    kept = [node for node in nodes if _included(node.message, state)]
    if any(node.type in SOURCES for node in kept):
        return kept
    # A snapshot holds the training net, whose data layer is the only one that it has.
    return [node for node in nodes if node.type in SOURCES] + kept


def _included(layer: Message, state: Message) -> bool:
    if layer.include:
        return any(_meets(rule, state) for rule in layer.include)
    return not any(_meets(rule, state) for rule in layer.exclude)


def _meets(rule: Message, state: Message) -> bool:
    return (
        (not rule.HasField("phase") or choice(rule, "phase") == "TEST")
        and (not rule.HasField("min_level") or state.level >= rule.min_level)
        and (not rule.HasField("max_level") or state.level <= rule.max_level)
        and set(rule.stage) <= set(state.stage)
        and set(rule.not_stage).isdisjoint(state.stage)
    )


def require_known_fields(message: Message, place: str = "the layer") -> None:
    """Forks of Caffe add fields and enum values, which a binary file gives only by number."""
    if unknown := UnknownFieldSet(message):
        number = unknown[0].field_number
        raise InputError(f"Field {number} of {place} is not supported, or the file is damaged.")
    for field, value in message.ListFields():
        if field.name.endswith("_param"):
            require_known_fields(value, field.name)


def _text(value: str | bytes) -> str:
    """Protobuf gives bytes for a string that is not UTF-8."""
    return value.decode(errors="replace") if isinstance(value, bytes) else value
