"""Each Caffe layer that computes something, as one of ours."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.models.importers.caffe.blobs import blob_tensor
from nin_viz.models.importers.caffe.nodes import Node
from nin_viz.models.importers.caffe.schema import Message, choice
from nin_viz.models.importers.draft import Link
from nin_viz.models.layers import AveragePool, Conv, Dense, GlobalAverage, MaxPool, Normalize, ReLU
from nin_viz.norms.conventions import CONVENTIONS, Numbers
from nin_viz.norms.within_channel import WithinChannelLRN

Blobs = Sequence[Message]
_WIDEST = 1024  # no real window comes near it, and a damaged one would exhaust memory


def require_defaults(param: Message, *fields: str) -> None:
    for field in fields:
        if (value := getattr(param, field)) != param.DESCRIPTOR.fields_by_name[field].default_value:
            raise InputError(f"{field}: {value:g} is not supported.")


def _convolution(node: Node, blobs: Blobs) -> Link:
    param = node.message.convolution_param
    require_defaults(param, "axis")
    if set(param.dilation) - {1}:
        raise InputError("A dilation other than 1 is not supported.")
    kernel, stride, padding = _window(param)
    weights = _weights(param, blobs)
    outputs, inputs, *sides = shape = tuple(weights["weight"].shape)
    if outputs != param.num_output or sides != [kernel, kernel]:
        raise InputError(
            f"Its weights are shaped {shape}, which does not fit "
            f"num_output: {param.num_output} and kernel_size: {kernel}."
        )
    if not param.group or outputs % param.group:
        raise InputError(f"group: {param.group} does not divide num_output: {outputs}.")
    layer = Conv(
        name=node.name,
        inputs=inputs * param.group,
        outputs=outputs,
        groups=param.group,
        kernel=kernel,
        stride=stride,
        padding=padding,
    )
    return Link(layer, {"bias": torch.zeros(outputs), **weights})


def _inner_product(node: Node, blobs: Blobs) -> Link:
    param = node.message.inner_product_param
    require_defaults(param, "axis", "transpose")
    weights = _weights(param, blobs)
    *_, outputs, inputs = shape = tuple(weights["weight"].shape)
    if shape[:3] != (1, 1, param.num_output):
        raise InputError(
            f"Its weights are shaped {shape}, which does not fit num_output: {param.num_output}."
        )
    weights["weight"] = weights["weight"][0, 0]
    layer = Dense(name=node.name, inputs=inputs, outputs=outputs)
    return Link(layer, {"bias": torch.zeros(outputs), **weights})


def _pooling(node: Node, _: Blobs) -> Link:
    param = node.message.pooling_param
    method = choice(param, "pool")
    if method == "STOCHASTIC":
        raise InputError("STOCHASTIC pooling is not supported.")
    if param.global_pooling:
        if method == "MAX":
            raise InputError("global_pooling is supported for AVE, but not for MAX.")
        require_defaults(param, "kernel_size", "kernel_h", "kernel_w", "pad", "pad_h", "pad_w")
        return Link(GlobalAverage(name=node.name))
    kernel, stride, padding = _window(param)
    round_up = choice(param, "round_mode") == "CEIL"
    if 2 * padding > kernel:
        raise InputError(f"pad: {padding} is not supported: it is over half of the kernel.")
    if round_up and stride > kernel and not padding:
        # Caffe's last window can then lie wholly outside the map, and torch would leave it out.
        raise InputError(f"stride: {stride} is not supported: it is larger than the kernel.")
    kind = MaxPool if method == "MAX" else AveragePool
    return Link(
        kind(name=node.name, kernel=kernel, stride=stride, padding=padding, round_up=round_up)
    )


def _lrn(node: Node, _: Blobs) -> Link:
    param = node.message.lrn_param
    # The shortest decimals that give the stored floats: what the author typed.
    alpha, beta, k = (float(str(np.float32(value))) for value in (param.alpha, param.beta, param.k))
    n = _bounded("local_size", param.local_size, 1)
    if choice(param, "norm_region") == "ACROSS_CHANNELS":
        across = CONVENTIONS["caffe"].read(Numbers(alpha, beta, k, n))
        return Link(Normalize(name=node.name, trained=across))
    # Caffe divides by the patch's area here, and ignores k.
    lrn = CONVENTIONS["caffe"].read(Numbers(alpha / n, beta, 1.0, n))
    return Link(Normalize(name=node.name, trained=WithinChannelLRN(lrn.alpha, beta, lrn.k, n)))


def _relu(node: Node, _: Blobs) -> Link:
    require_defaults(node.message.relu_param, "negative_slope")
    return Link(ReLU(name=node.name))


CONVERTERS: dict[str, Callable[[Node, Blobs], Link]] = {
    "Convolution": _convolution,
    "InnerProduct": _inner_product,
    "Pooling": _pooling,
    "LRN": _lrn,
    "ReLU": _relu,
}


def _weights(param: Message, blobs: Blobs) -> dict[str, Tensor]:
    if len(blobs) != 1 + param.bias_term:
        raise InputError(
            f"The .caffemodel has {len(blobs)} arrays for it, not {1 + param.bias_term}. "
            "That file is truncated or damaged, or belongs to another definition."
        )
    weights = {"weight": blob_tensor(blobs[0])}
    if param.bias_term:
        weights["bias"] = bias = blob_tensor(blobs[1]).flatten()
        if len(bias) != param.num_output:
            raise InputError(f"Its {len(bias)} biases do not fit num_output: {param.num_output}.")
    return weights


def _window(param: Message) -> tuple[int, int, int]:
    return (
        _bounded("kernel_size", _side(param, "kernel_size", "kernel", 0), 1),
        _bounded("stride", _side(param, "stride", "stride", 1), 1),
        _bounded("pad", _side(param, "pad", "pad", 0), 0),
    )


def _side(param: Message, field: str, stem: str, default: int) -> int:
    """A setting may be given once, once for each axis, or as `stem`_h and `stem`_w."""
    given = {described.name: value for described, value in param.ListFields()}
    value = given.get(field, default)
    sides = [value] if isinstance(value, int) else list(value)
    if f"{stem}_h" in given or f"{stem}_w" in given:
        if field in given:
            raise InputError(f"It sets {field} as well as {stem}_h or {stem}_w.")
        sides = [given.get(f"{stem}_h", 0), given.get(f"{stem}_w", 0)]
    if len(sides) > 2 or sides[0] != sides[-1]:
        shown = " × ".join(map(str, sides[:8]))
        raise InputError(f"A {stem} of {shown} is not supported: it must be a square.")
    return sides[0]


def _bounded(field: str, value: int, least: int) -> int:
    if not least <= value <= _WIDEST:
        raise InputError(f"{field} must be from {least} to {_WIDEST}, not {value}.")
    return value
