"""An ONNX file's graph, nodes and tensors, checked against ONNX's schemas and the bytes present."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from numpy.typing import NDArray
from onnx import TensorProto

from nin_viz.errors import InputError

FLOATS: dict[int, str] = {
    TensorProto.FLOAT16: "<f2",
    TensorProto.FLOAT: "<f4",
    TensorProto.DOUBLE: "<f8",
}
_TYPES = {**FLOATS, TensorProto.INT32: "<i4", TensorProto.INT64: "<i8", TensorProto.BOOL: "?"}
_OLDEST_OPSET = 7  # before it, Add, Gemm and Dropout followed other rules
_DOMAINS = ("", "ai.onnx")


def damaged(cause: str) -> InputError:
    return InputError(f"The ONNX file is truncated or damaged: {cause}.")


def read_graph(path: Path) -> tuple[onnx.GraphProto, int]:
    """The graph, and the version of the operators that it uses."""
    try:
        model = onnx.ModelProto.FromString(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None
    except DecodeError, UnicodeDecodeError:
        raise damaged("it cannot be parsed, and may not be ONNX at all") from None
    opsets = {entry.version for entry in model.opset_import if entry.domain in _DOMAINS}
    if not model.graph.node or len(opsets) != 1:
        raise damaged("it lacks a graph or an opset")
    opset, newest = opsets.pop(), onnx.defs.onnx_opset_version()
    if not _OLDEST_OPSET <= opset <= newest:
        raise InputError(
            f"The file uses ONNX opset {opset}, and only {_OLDEST_OPSET} to {newest} can be read."
        )
    return model.graph, opset


def operator(node: onnx.NodeProto) -> str:
    return str(node.op_type) if node.domain in _DOMAINS else f"{node.domain}.{node.op_type}"


@dataclass
class Node:
    """Readers take the attributes that they understand, so that none is ignored by oversight."""

    operator: str
    name: str
    inputs: list[str]  # "" for each optional one that is left out
    output: str
    given: dict[str, Any]
    defaults: dict[str, Any]

    @classmethod
    def read(cls, node: onnx.NodeProto, opset: int) -> Node:
        kind = operator(node)
        schema = onnx.defs.get_schema(kind, opset)
        inputs = list(node.input)
        declared: dict[str, Any] = schema.attributes
        if not (schema.min_input <= len(inputs) <= schema.max_input and node.output):
            raise damaged(f"a {kind} node has the wrong number of inputs or outputs")
        if not all(inputs[: schema.min_input]):
            raise damaged(f"a {kind} node lacks an input")
        inputs += [""] * (len(schema.inputs) - len(inputs))
        defaults = {
            name: _value(entry.default_value)
            for name, entry in declared.items()
            if entry.default_value.type
        }
        # str(): protobuf gives bytes for a name that is not UTF-8.
        result = cls(kind, str(node.name), inputs, node.output[0], {}, defaults)
        for attribute in node.attribute:
            if attribute.name not in declared or attribute.ref_attr_name:
                raise result.refusal(f"opset {opset} defines no attribute {attribute.name!r}")
            if attribute.type != int(declared[attribute.name].type):
                raise damaged(f"{attribute.name} of a {kind} node has the wrong type")
            result.given[attribute.name] = _value(attribute)
        for name, entry in declared.items():
            if entry.required and name not in result.given:
                raise damaged(f"a {kind} node lacks its {name}")
        return result

    def take(self, name: str, otherwise: Any = None) -> Any:
        return self.given.pop(name, self.defaults.get(name, otherwise))

    def refuse_the_rest(self) -> None:
        for name, value in self.given.items():
            if value != self.defaults.get(name):
                raise self.refusal(f"its attribute {name} is not supported")

    def refusal(self, cause: str) -> InputError:
        where = f"{self.operator} node {self.name or self.output!r}"
        return InputError(f"Cannot import the {where}: {cause}.")


def _value(attribute: onnx.AttributeProto) -> Any:
    value = onnx.helper.get_attribute_value(attribute)
    if isinstance(value, float):
        return float(str(np.float32(value)))  # 0.0001 as it was typed, not 9.9999997e-05
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def read_array(tensor: TensorProto, folder: Path) -> NDArray[Any]:
    if tensor.data_type not in _TYPES:
        names = {number: name for name, number in TensorProto.DataType.items()}
        kind = names.get(tensor.data_type, "unknown")
        raise InputError(f"The tensor {tensor.name!r} is of type {kind}, which is not supported.")
    if len(tensor.dims) > 8 or min(tensor.dims, default=0) < 0:
        raise damaged(f"the tensor {tensor.name!r} has an impossible shape")
    try:
        if tensor.data_location == TensorProto.EXTERNAL:
            return _read_external(tensor, folder)
        return onnx.numpy_helper.to_array(tensor)
    except InputError:
        raise
    except ValueError, TypeError, OverflowError:
        raise damaged(f"the data of the tensor {tensor.name!r} do not fit its shape") from None


def _read_external(tensor: TensorProto, folder: Path) -> NDArray[Any]:
    # Not by onnx's loader, so that each fault gets a message that names it.
    entries = {entry.key: str(entry.value) for entry in tensor.external_data}
    location = entries.get("location", "")
    kind, count = np.dtype(_TYPES[tensor.data_type]), math.prod(tensor.dims)
    offset, length = int(entries.get("offset", 0)), count * kind.itemsize
    if offset < 0 or int(entries.get("length", length)) != length:
        raise ValueError
    try:
        path = (folder / location).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise InputError(f"The weights file {location!r} lies outside the model's own folder.")
        if not path.is_file():
            raise InputError(f"The weights file {location!r} is missing. Put it beside the model.")
        if offset + length > path.stat().st_size:
            raise InputError(f"The weights file {location!r} is truncated or damaged: too short.")
        return np.fromfile(path, kind, count, offset=offset).reshape(tensor.dims)
    except OSError:
        raise InputError(f"The weights file {location!r} cannot be read.") from None
