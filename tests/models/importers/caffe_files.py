"""Writes small Caffe files."""

from dataclasses import dataclass

import numpy as np
from google.protobuf import text_format

from nin_viz.models.importers.caffe.schema import OLD_TYPES, Blob, Net

DEPLOY = 'input: "data" input_dim: 1 input_dim: 3 input_dim: {0} input_dim: {0}'


@dataclass(frozen=True)
class Spec:
    """One layer. By default it reads the last one's top, and its own top is its name."""

    name: str
    type: str
    text: str = ""
    blobs: tuple = ()
    bottoms: tuple | None = None
    tops: tuple | None = None


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def conv(name, inputs, outputs, kernel, more="", *, group=1, bias=True, **wiring):
    text = f"num_output: {outputs} kernel_size: {kernel} group: {group} bias_term: {bias} {more}"
    blobs = (noise(outputs, inputs // group, kernel, kernel), noise(outputs))[: 1 + bias]
    return Spec(name, "Convolution", f"convolution_param {{ {text} }}", blobs, **wiring)


def dense(name, inputs, outputs, more="", *, bias=True, **wiring):
    text = f"inner_product_param {{ num_output: {outputs} bias_term: {bias} {more} }}"
    return Spec(
        name, "InnerProduct", text, (noise(outputs, inputs), noise(outputs))[: 1 + bias], **wiring
    )


def pool(name, text, **wiring):
    return Spec(name, "Pooling", f"pooling_param {{ {text} }}", **wiring)


def lrn(name, text):
    return Spec(name, "LRN", f"lrn_param {{ {text} }}")


def small_alexnet():
    """Takes 12 × 12 pixels, and gives 5 classes."""
    return [
        conv("conv1", 3, 4, 3, "pad: 1 stride: 2"),
        Spec("relu1", "ReLU", tops=("conv1",)),
        lrn("norm1", "local_size: 3 alpha: 0.03 k: 2"),
        pool("pool1", "pool: MAX kernel_size: 3 stride: 2"),
        conv("conv2", 4, 6, 2, group=2, bias=False),
        Spec("drop", "Dropout", "dropout_param { dropout_ratio: 0.3 }", tops=("conv2",)),
        Spec("flat", "Flatten"),
        dense("fc", 24, 5),
        Spec("prob", "Softmax"),
    ]


def prototxt(specs, header, old=False):
    old_names = {new: name for name, new in OLD_TYPES.items()}
    lines, last = [header], "data"
    for spec in specs:
        bottoms = (last,) if spec.bottoms is None else spec.bottoms
        tops = (spec.name,) if spec.tops is None else spec.tops
        last = tops[0] if tops else last
        wires = [f'bottom: "{name}"' for name in bottoms] + [f'top: "{name}"' for name in tops]
        start = (
            f"layers {{ type: {old_names[spec.type]}" if old else f'layer {{ type: "{spec.type}"'
        )
        lines.append(f'{start} name: "{spec.name}" {" ".join(wires)} {spec.text} }}')
    return "\n".join(lines) + "\n"


def blob(array, old=False):
    message = Blob()
    if old:
        message.num, message.channels, message.height, message.width = (1, 1, 1, *array.shape)[-4:]
    else:
        message.shape.dim.extend(array.shape)
    (message.double_data if array.dtype == np.float64 else message.data).append(array.tobytes())
    return message


def write_model(folder, specs, *, size=12, header=None, old=False):
    """The paths of a .caffemodel and its .prototxt. `header` replaces the input's declaration."""
    text = prototxt(specs, DEPLOY.format(size) if header is None else header, old)
    net = text_format.Parse(text, Net(), allow_unknown_field=True)
    for layer, spec in zip((net.layers or net.layer)[-len(specs) :], specs, strict=True):
        layer.blobs.extend(blob(array, old) for array in spec.blobs)
    weights, definition = folder / "net.caffemodel", folder / "net.prototxt"
    weights.write_bytes(net.SerializeToString())
    definition.write_text(text, encoding="utf-8")
    return weights, definition


def write_mean(path, array, old=True):
    path.write_bytes(blob(array, old).SerializeToString())
    return path
