"""An ONNX graph that is one chain, such as AlexNet, VGG or NIN, as our layers."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.models.importers.draft import Draft, Link
from nin_viz.models.importers.onnx_file import (
    FLOATS,
    Node,
    damaged,
    operator,
    read_array,
    read_graph,
)
from nin_viz.models.layers import (
    AveragePool,
    Conv,
    Dense,
    GlobalAverage,
    Layer,
    MaxPool,
    Normalize,
    ReLU,
)
from nin_viz.models.shapes import side_after
from nin_viz.norms.conventions import CONVENTIONS, Numbers


def read_onnx(path: Path) -> Draft:
    graph, opset = read_graph(path)
    known = {name for name in (*_LINKS, *_ASIDES) if onnx.defs.has(name, opset)}
    if unknown := sorted({operator(node) for node in graph.node} - known):
        raise InputError(f"The graph has operators that cannot be imported: {', '.join(unknown)}.")
    chain = _Chain(graph, path.parent)
    size = chain.side
    for node in graph.node:
        chain.read(Node.read(node, opset))
    if (outputs := [output.name for output in graph.output]) != [chain.end]:
        raise InputError(f"The one output must be the chain's end, {chain.end!r}, not {outputs}.")
    if not chain.links:
        raise InputError("The graph has no layers.")
    if chain.flat and chain.channels and chain.features not in (None, chain.channels):
        raise InputError("The graph ends in flattened maps, not in one score for each class.")
    return Draft(tuple(chain.links), size)


class _Chain:
    """The links so far, and what is known of the tensor at their end. None is unknown."""

    def __init__(self, graph: onnx.GraphProto, folder: Path) -> None:
        self.folder = folder
        self.constants = {tensor.name: tensor for tensor in graph.initializer}
        # Old files list their weights among the inputs.
        inputs = [entry for entry in graph.input if entry.name not in self.constants]
        if len(inputs) != 1:
            raise InputError(f"The graph must have one input, not {[i.name for i in inputs]}.")
        self.end, declared = inputs[0].name, inputs[0].type.tensor_type
        shape = [dim.dim_value if dim.dim_value > 0 else None for dim in declared.shape.dim]
        if declared.elem_type not in FLOATS or len(shape) not in (0, 4):
            raise InputError(f"The input {self.end!r} must be floats shaped (N, C, H, W).")
        batch, self.channels, height, width = shape or [None] * 4
        self.batch = batch or 1  # an open one may be any size, so it may be 1
        self.side = height if height == width else None
        self.flat = False
        self.features: int | None = None  # once flat
        self.links: list[Link] = []
        self.passed = {self.end}
        self.sizes: dict[str, list[int | None]] = {}  # what `x.view(x.size(0), -1)` computes
        self.previous = ""  # the last operator that computed something

    def read(self, node: Node) -> None:
        if node.operator == "Identity" and node.inputs[0] in self.constants:
            self.constants[node.output] = self.constants[node.inputs[0]]
        elif node.operator in _ASIDES:
            _ASIDES[node.operator](self, node)
        else:
            if node.operator == "Add" and node.inputs[1] == self.end:
                node.inputs.reverse()
            if node.inputs[0] != self.end:
                raise self.stray(node, node.inputs[0])
            computes = node.operator not in ("Dropout", "Flatten", "Identity", "Reshape")
            if computes and self.previous == "Softmax":
                raise node.refusal("it follows a Softmax, which must come last")
            _LINKS[node.operator](self, node)
            self.end, self.previous = node.output, node.operator if computes else self.previous
            self.passed.add(self.end)
        node.refuse_the_rest()

    def stray(self, node: Node, name: str) -> InputError:
        if name in self.passed:
            return node.refusal(f"the graph branches at {name!r}, and only a chain can be read")
        return node.refusal(f"its input {name!r} is missing or does not belong there")

    def array(self, node: Node, name: str) -> NDArray[Any]:
        if name not in self.constants:
            raise self.stray(node, name)
        return read_array(self.constants[name], self.folder)

    def weights(self, node: Node, name: str, rank: int | None = None, scale: float = 1) -> Tensor:
        array = self.array(node, name)
        if array.dtype.kind != "f" or not array.size or rank not in (None, array.ndim):
            raise node.refusal(f"{name!r} cannot be {array.dtype} shaped {array.shape}")
        values = torch.tensor(array, dtype=torch.float32).mul_(scale)
        if not all(extreme.isfinite() for extreme in values.aminmax()):
            raise damaged(f"{name!r} holds numbers that are not finite")
        return values

    def bias(self, node: Node, name: str, count: int, scale: float = 1) -> Tensor:
        if not name:
            return torch.zeros(count)
        bias = self.weights(node, name, scale=scale)
        if bias.shape not in ((), (1,), (1, 1), (count,), (1, count)):
            raise node.refusal(f"a bias shaped {tuple(bias.shape)} does not fit {count} outputs")
        return bias.flatten().expand(count).clone()

    def integers(self, node: Node, name: str) -> list[int | None]:
        if name in self.sizes:
            return self.sizes[name]
        array = self.array(node, name)
        if array.dtype.kind != "i" or array.size > 4:
            raise node.refusal(f"{name!r} must be at most four whole numbers")
        return [int(value) for value in array.flat]

    def add(self, layer: Layer, **weights: Tensor) -> None:
        self.links.append(Link(layer, weights))

    def require_maps(self, node: Node) -> None:
        if self.flat:
            raise node.refusal("it needs maps, and its input is flat")

    def window(self, node: Node, shape: list[int]) -> tuple[int, int, int, int]:
        """The kernel, the stride, and the padding before and after."""
        self.require_maps(node)
        strides, pads = node.take("strides", [1, 1]), node.take("pads", [0] * 4)
        for name, pair in (("kernel_shape", shape), ("strides", strides)):
            if len(pair) != 2 or pair[0] != pair[1] or pair[0] < 1:
                raise node.refusal(f"{name} {pair} must be two equal positive numbers")
        if (dilations := node.take("dilations", [1, 1])) != [1, 1]:
            raise node.refusal(f"dilations {dilations} are not supported")
        kernel, stride, mode = shape[0], strides[0], node.take("auto_pad")
        if mode != "NOTSET":
            # Otherwise the padding depends on the input's size, or runtimes disagree.
            same = mode in ("SAME_UPPER", "SAME_LOWER") and stride == 1 and kernel % 2
            if not (same or mode == "VALID") or any(pads) or node.given.get("ceil_mode"):
                raise node.refusal(f"auto_pad {mode} is not supported with these settings")
            pads = [kernel // 2 if same else 0] * 4
        if len(pads) != 4 or pads[::2] != pads[1::2] or not 0 <= pads[0] <= pads[2]:
            raise node.refusal(f"pads {pads} are not supported")
        if pads[0] != pads[2] and node.operator != "MaxPool":
            raise node.refusal(f"pads {pads} must be the same on every side")
        return kernel, stride, pads[0], pads[2]

    def slide(self, node: Node, layer: Conv | MaxPool | AveragePool) -> None:
        if self.side:
            self.side = side_after(layer, self.side)
            if self.side < 1:
                raise node.refusal(f"its kernel of {layer.kernel} is larger than its input")

    def conv(self, node: Node) -> None:
        weight, groups = self.weights(node, node.inputs[1], rank=4), node.take("group")
        outputs, each, *shape = weight.shape
        if (declared := node.take("kernel_shape", shape)) != shape:
            raise node.refusal(f"kernel_shape {declared} is not its weights' {shape}")
        if groups < 1 or outputs % groups or self.channels not in (None, each * groups):
            raise node.refusal(
                f"weights {tuple(weight.shape)} with group {groups} do not fit its input"
            )
        kernel, stride, padding, _ = self.window(node, shape)
        layer = Conv(
            name=_name(node),
            inputs=each * groups,
            outputs=outputs,
            groups=groups,
            kernel=kernel,
            stride=stride,
            padding=padding,
        )
        self.add(layer, weight=weight, bias=self.bias(node, node.inputs[2], outputs))
        self.slide(node, layer)
        self.channels = outputs

    def pool(self, node: Node) -> None:
        kernel, stride, before, after = self.window(node, node.take("kernel_shape"))
        round_up = bool(node.take("ceil_mode"))
        if before > kernel // 2 or after >= kernel:
            raise node.refusal(f"pads of {before} and {after} are too wide for its kernel")
        if round_up and before != after:
            raise node.refusal("ceil_mode with uneven pads is not supported")
        shared = {"kernel": kernel, "stride": stride, "padding": before, "round_up": round_up}
        settings: dict[str, Any] = {"name": _name(node), **shared}
        layer = (
            MaxPool(**settings, end_padding=after - before)
            if node.operator == "MaxPool"
            else AveragePool(**settings, counts_padding=bool(node.take("count_include_pad")))
        )
        self.slide(node, layer)
        # An adaptive pool whose input has the size already is exported as a 1×1 average.
        if isinstance(layer, MaxPool) or (kernel, stride) != (1, 1):
            self.add(layer)

    def relu(self, node: Node) -> None:
        self.add(ReLU(name=_name(node)))

    def lrn(self, node: Node) -> None:
        self.require_maps(node)
        convention = CONVENTIONS["onnx"]
        numbers = Numbers(*map(node.take, convention.names))
        try:
            self.add(Normalize(name=_name(node), trained=convention.read(numbers)))
        except InputError as error:
            cause = str(error).removesuffix(".")
            raise node.refusal(f"its size is {numbers.window}. {cause}") from None

    def global_average(self, node: Node) -> None:
        self.require_maps(node)
        self.add(GlobalAverage(name=_name(node)))
        self.side = 1

    def reduce_mean(self, node: Node) -> None:
        stored = any(node.inputs[1:])  # an input since opset 18
        axes = self.integers(node, node.inputs[1]) if stored else node.take("axes", [])
        if len(axes) != 2 or not ({2, -2} & {*axes} and {3, -1} & {*axes}):
            raise node.refusal(f"axes {axes} are not the height and the width")
        node.take("noop_with_empty_axes")
        self.global_average(node)
        if not node.take("keepdims"):
            self.make_flat()

    def make_flat(self) -> None:
        if not self.flat and self.channels and self.side:
            self.features = self.channels * self.side**2
        self.flat = True

    def flatten(self, node: Node) -> None:
        if (axis := node.take("axis")) not in (1, -1 if self.flat else -3):
            raise node.refusal(f"axis {axis} does not give one row for each image")
        self.make_flat()

    def reshape(self, node: Node) -> None:
        shape = self.integers(node, node.inputs[1])
        rows = (self.batch, -1) if node.take("allowzero") else (self.batch, -1, 0)
        self.make_flat()
        width = (shape[1] or 0) if len(shape) == 2 and shape[0] in rows else 0
        if width > 0 and self.features in (None, width):
            self.features = width
        elif width != -1 or shape[0] == -1:
            raise node.refusal(f"the shape {shape} does not give one row for each image")

    def dense(self, node: Node) -> None:
        if not self.flat:
            raise node.refusal("its input has not been flattened")
        weight = self.weights(node, node.inputs[1], rank=2, scale=node.take("alpha", 1))
        weight = weight if node.take("transB") else weight.T.contiguous()
        outputs, inputs = weight.shape
        if self.features not in (None, inputs):
            raise node.refusal(f"it takes {inputs} features and is given {self.features}")
        name = node.inputs[2] if node.operator == "Gemm" else ""
        bias = self.bias(node, name, outputs, node.take("beta", 1))
        self.add(Dense(name=_name(node), inputs=inputs, outputs=outputs), weight=weight, bias=bias)
        self.channels, self.features, self.side = outputs, outputs, 1

    def add_bias(self, node: Node) -> None:
        if node.inputs[1] not in self.constants:
            raise self.stray(node, node.inputs[1])
        if self.previous not in ("Gemm", "MatMul"):
            raise node.refusal("only a dense layer's bias can be added")
        bias = self.links[-1].weights["bias"]
        bias.add_(self.bias(node, node.inputs[1], len(bias)))

    def dropout(self, node: Node) -> None:
        node.take("ratio")
        node.take("seed")
        if any(node.inputs[2:]) and self.array(node, node.inputs[2]).any():
            raise node.refusal("training_mode is on. Export the model in evaluation mode")

    def softmax(self, node: Node) -> None:
        if (axis := node.take("axis")) not in (1, -1 if self.flat else -3):
            raise node.refusal(f"axis {axis} is not that of the classes")
        if self.side not in (None, 1):
            raise node.refusal("its input is whole maps, not one score for each class")

    def constant(self, node: Node) -> None:
        for name in ("value", "value_float", "value_floats", "value_int", "value_ints"):
            if (value := node.take(name)) is not None:
                tensor = value if name == "value" else onnx.numpy_helper.from_array(np.array(value))
                self.constants[node.output] = tensor

    def shape(self, node: Node) -> None:
        if node.inputs[0] not in self.passed:
            raise self.stray(node, node.inputs[0])
        start, end = node.take("start", 0), node.take("end")
        if start != 0 or end not in (None, 1):
            raise node.refusal("only the batch's size can be read from a shape")
        # Only a Gather can use the whole shape: the unknown rest fits no Reshape.
        self.sizes[node.output] = [self.batch] if end else [self.batch, None, None]

    def arrange_sizes(self, node: Node) -> None:
        """Gather, Unsqueeze and Concat, as far as they put the batch's size into a shape."""
        if not self.passed.isdisjoint(node.inputs):
            raise node.refusal("it rearranges maps or joins branches, and only a chain can be read")
        first, *others = (self.integers(node, name) for name in node.inputs)
        axis, axes = node.take("axis", 0), node.take("axes")
        if node.operator == "Concat" and axis == 0 and len(first) == len(others) == 1:
            self.sizes[node.output] = first + others[0]
        elif node.operator != "Concat" and axis == 0 and [0] in (axes, *others):
            self.sizes[node.output] = first[:1] if node.operator == "Gather" else first
        else:
            raise node.refusal("it does more than put the batch's size into a shape")


_LINKS: dict[str, Callable[[_Chain, Node], None]] = {
    "Add": _Chain.add_bias,
    "AveragePool": _Chain.pool,
    "Conv": _Chain.conv,
    "Dropout": _Chain.dropout,
    "Flatten": _Chain.flatten,
    "Gemm": _Chain.dense,
    "GlobalAveragePool": _Chain.global_average,
    "Identity": lambda chain, node: None,
    "LRN": _Chain.lrn,
    "MatMul": _Chain.dense,
    "MaxPool": _Chain.pool,
    "ReduceMean": _Chain.reduce_mean,
    "Relu": _Chain.relu,
    "Reshape": _Chain.reshape,
    "Softmax": _Chain.softmax,
}
# These make values beside the chain.
_ASIDES: dict[str, Callable[[_Chain, Node], None]] = {
    "Constant": _Chain.constant,
    "Shape": _Chain.shape,
    **dict.fromkeys(("Concat", "Gather", "Unsqueeze"), _Chain.arrange_sizes),
}


def _name(node: Node) -> str:
    """The author's name for the layer. Empty where there is only an exporter's serial number."""
    weights = str(node.inputs[1]) if node.operator in ("Conv", "Gemm", "MatMul") else ""
    if found := re.fullmatch(r"([a-zA-Z].*)[._](?:w|W|weight)(?:_0)?", weights.split("/")[-1]):
        return found[1]
    return "" if re.match(rf"/|node_|n?\d+$|{node.operator}_\d+$", node.name) else node.name
