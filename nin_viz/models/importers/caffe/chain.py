"""A .caffemodel, with or without its .prototxt, as a draft."""

from collections.abc import Sequence
from pathlib import Path

from nin_viz.errors import InputError
from nin_viz.models.importers.caffe.files import parse_binary, read_bytes, read_definition
from nin_viz.models.importers.caffe.inputs import input_sides, square_size
from nin_viz.models.importers.caffe.links import CONVERTERS, Blobs
from nin_viz.models.importers.caffe.nodes import SOURCES, Node, all_nodes, in_test_phase
from nin_viz.models.importers.caffe.schema import Net
from nin_viz.models.importers.caffe.wiring import SCORERS, require_known_types, trace
from nin_viz.models.importers.draft import Draft


def read_caffe(weights: Path, definition: Path | None = None) -> Draft:
    """As in Caffe, a definition decides the layers, and takes their weights by name."""
    net = parse_binary(read_bytes(weights), Net, weights.name)
    nodes = saved = all_nodes(net, weights.name)
    refusal = None
    if definition:
        net, refusal = read_definition(definition)
        nodes = all_nodes(net, definition.name)
    nodes = in_test_phase(nodes, net.state)
    require_known_types(nodes)
    if refusal:
        raise InputError(refusal)
    if not definition:
        _require_ending(saved, weights.name)
    inputs = input_sides(net, nodes)
    source, chain = trace(nodes, inputs)
    links = []
    for node in chain:
        with node.blamed():
            blobs = _blobs_named(node.name, saved) if definition else node.message.blobs
            links.append(CONVERTERS[node.type](node, blobs))
    return Draft(tuple(links), square_size(inputs[source]))


def _blobs_named(name: str, saved: Sequence[Node]) -> Blobs:
    found = [node.message.blobs for node in saved if node.name == name and node.message.blobs]
    if len(found) > 1:
        raise InputError(f"The .caffemodel has weights for {len(found)} layers of that name.")
    return found[0] if found else ()


def _require_ending(saved: Sequence[Node], file: str) -> None:
    """A file that is cut between two layers still parses, but a training net has lost its loss."""
    labelled = any(node.type in SOURCES - {"Input"} and node.message.top[1:] for node in saved)
    if labelled and not any(node.type in SCORERS or node.type == "Softmax" for node in saved):
        raise InputError(
            f"{file} seems truncated: it reads labels, but has no loss. "
            "If it is whole, give its .prototxt too."
        )
