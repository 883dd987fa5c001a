"""The blobs that enter a net, and their sizes where the file gives them."""

from collections.abc import Sequence

from nin_viz.errors import InputError
from nin_viz.models.importers.caffe.nodes import SOURCES, Node
from nin_viz.models.importers.caffe.schema import Message

Sides = tuple[int, ...]  # (H, W), or nothing if the file does not say


def input_sides(net: Message, nodes: Sequence[Node]) -> dict[str, Sides]:
    found: dict[str, Sides] = {}
    for index, name in enumerate(net.input):
        found[name] = _sides(net.input_shape, index) or tuple(net.input_dim[4 * index :][2:4])
    for node in nodes:
        if node.type in SOURCES:
            found |= {top: _given(node, index) for index, top in enumerate(node.message.top)}
    return found


def square_size(sides: Sides) -> int | None:
    if not sides:
        return None
    if len(sides) != 2 or sides[0] != sides[1] or sides[0] < 1:
        raise InputError(f"The input is {' × '.join(map(str, sides[:8]))}. It must be a square.")
    return sides[0]


def _given(node: Node, index: int) -> Sides:
    layer = node.message
    if node.type == "Input":
        return _sides(layer.input_param.shape, index)
    if node.type == "DummyData":
        return _sides(layer.dummy_data_param.shape, index)
    images, memory = layer.image_data_param, layer.memory_data_param
    crop = layer.transform_param.crop_size or layer.data_param.crop_size or images.crop_size
    options = (crop, crop), (images.new_height, images.new_width), (memory.height, memory.width)
    return next((sides for sides in options if any(sides)), ())


def _sides(shapes: Sequence[Message], index: int) -> Sides:
    """One shape may stand for all the blobs."""
    return tuple(shapes[min(index, len(shapes) - 1)].dim[2:]) if shapes else ()
