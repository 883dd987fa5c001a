"""A live PyTorch module whose `forward` is one chain of layers."""

from typing import Any

import torch
from torch import Tensor, fx, nn
from torch.nn import functional
from torchvision.models.resnet import BasicBlock

from nin_viz.errors import InputError
from nin_viz.models.importers.draft import Draft, Link
from nin_viz.models.layers import (
    AveragePool,
    Conv,
    Dense,
    GlobalAverage,
    MaxPool,
    Normalize,
    ReLU,
    Residual,
)
from nin_viz.models.shapes import output_shapes
from nin_viz.norms.conventions import CONVENTIONS, Numbers

_NO_EFFECT = (nn.Dropout, nn.Dropout2d, nn.Identity)
_AS_MODULES: dict[Any, Any] = {
    "relu": nn.ReLU,
    torch.relu: nn.ReLU,
    functional.relu: nn.ReLU,
    functional.max_pool2d: nn.MaxPool2d,
    functional.avg_pool2d: nn.AvgPool2d,
    functional.adaptive_avg_pool2d: nn.AdaptiveAvgPool2d,
    functional.local_response_norm: nn.LocalResponseNorm,
    "flatten": lambda start_dim=0, end_dim=-1: nn.Flatten(start_dim, end_dim),
    torch.flatten: lambda start_dim=0, end_dim=-1: nn.Flatten(start_dim, end_dim),
}


class _Tracer(fx.Tracer):
    def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
        return type(m) is BasicBlock or super().is_leaf_module(m, module_qualified_name)


def read_module(module: nn.Module, size: int | None = None) -> Draft:
    """As it computes in evaluation mode. `size` is needed only to judge an adaptive pool."""
    steps = _steps(module)
    if (
        steps
        and isinstance(last := steps[-1][1], nn.Softmax | nn.LogSoftmax)
        and last.dim in (1, -1)
    ):
        steps.pop()
    links: list[Link] = []
    is_flat = False
    for name, step in steps:
        try:
            if isinstance(step, nn.Flatten):
                _require(
                    (step.start_dim, step.end_dim) in ((1, -1), (1, 3)), "only flattens in part"
                )
                is_flat = True
            elif isinstance(step, nn.BatchNorm2d):
                _require(
                    bool(links) and isinstance(links[-1].layer, Conv), "follows no convolution"
                )
                links[-1] = Link(links[-1].layer, _folded(dict(links[-1].weights), step))
            elif isinstance(step, nn.AdaptiveAvgPool2d) and step.output_size not in (1, (1, 1)):
                _require(size is not None, "adapts to the input's size, so give the size")
                sides = output_shapes([link.layer for link in links], size or 0, size or 0)
                _require(
                    bool(sides) and sides[-1][1] == _square(step, "output_size"),
                    "resizes its maps at this input size",
                )
            elif not isinstance(step, _NO_EFFECT):
                _require(
                    is_flat or not isinstance(step, nn.Linear), "gets maps that were not flattened"
                )
                links.append(_link(name, step))
        except InputError as error:
            raise InputError(
                f"{name} ({type(step).__name__}) cannot be imported: {error}"
            ) from None
    return Draft(tuple(links))


def _steps(module: nn.Module) -> list[tuple[str, nn.Module]]:
    try:
        nodes = list(_Tracer().trace(module).nodes)
    except Exception as error:  # the module's own code runs, and can raise anything
        raise InputError(f"Its forward is not a fixed chain of layers: {error}") from error
    steps = []
    previous = nodes[0]
    for node in nodes[1:]:
        if _is_batch_size(node):
            continue
        inputs = [each for each in node.all_input_nodes if not _is_batch_size(each)]
        if inputs != [previous]:
            raise InputError(
                f"{node.name} does not follow just {previous.name}: branches cannot be imported."
            )
        if node.op != "output":
            steps.append(
                (
                    str(node.target) if node.op == "call_module" else node.name,
                    _as_module(module, node),
                )
            )
        previous = node
    return steps


def _is_batch_size(node: object) -> bool:
    return isinstance(node, fx.Node) and node.target == "size" and node.args[1:] == (0,)


def _as_module(root: nn.Module, node: fx.Node) -> nn.Module:
    if node.op == "call_module":
        return root.get_submodule(str(node.target))
    arguments = node.args[1:]
    if (
        node.target in ("view", "reshape")
        and len(arguments) == 2
        and (_is_batch_size(arguments[0]) or arguments[0] == -1)
    ):
        return nn.Flatten()
    if node.target not in _AS_MODULES:
        raise InputError(f"{node.name} cannot be imported: it is not a layer that we compute.")
    step: nn.Module = _AS_MODULES[node.target](*arguments, **node.kwargs)
    return step


def _link(name: str, step: Any) -> Link:
    # Exact types: a subclass or a hook could compute anything.
    _require(not (step._forward_hooks or step._forward_pre_hooks), "has a hook")
    match type(step):
        case nn.Conv2d:
            _require(step.padding_mode == "zeros", f"has padding_mode {step.padding_mode}")
            sizes = {
                "inputs": step.in_channels,
                "outputs": step.out_channels,
                "groups": step.groups,
            }
            return Link(Conv(name=name, **sizes, **_window(step)), _weights(step))
        case nn.Linear:
            return Link(
                Dense(name=name, inputs=step.in_features, outputs=step.out_features), _weights(step)
            )
        case nn.ReLU:
            return Link(ReLU(name=name))
        case nn.MaxPool2d:
            return Link(MaxPool(name=name, round_up=step.ceil_mode, **_window(step)))
        case nn.AvgPool2d:
            _require(step.divisor_override is None, "has a divisor_override")
            rules = {"round_up": step.ceil_mode, "counts_padding": step.count_include_pad}
            return Link(AveragePool(name=name, **rules, **_window(step)))
        case nn.AdaptiveAvgPool2d:
            return Link(GlobalAverage(name=name))
        case nn.LocalResponseNorm:
            numbers = Numbers(step.alpha, step.beta, step.k, step.size)
            return Link(Normalize(name=name, trained=CONVENTIONS["pytorch"].read(numbers)))
    _require(type(step) is BasicBlock, "is not a layer that we compute")
    pairs = {"conv1": (step.conv1, step.bn1), "conv2": (step.conv2, step.bn2)}
    pairs |= {"shortcut": tuple(step.downsample)} if step.downsample else {}
    layer = Residual(
        name=name,
        inputs=step.conv1.in_channels,
        outputs=step.conv1.out_channels,
        stride=step.stride,
    )
    folded = {part: _folded(_weights(conv), norm) for part, (conv, norm) in pairs.items()}
    return Link(
        layer, {f"{part}.{key}": w for part, each in folded.items() for key, w in each.items()}
    )


def _window(step: Any) -> dict[str, Any]:
    _require(not hasattr(step, "dilation") or _square(step, "dilation") == 1, "has a dilation")
    kernel = _square(step, "kernel_size")
    named = {"valid": 0, "same": kernel // 2 if kernel % 2 else None}
    padding = named[step.padding] if isinstance(step.padding, str) else _square(step, "padding")
    _require(padding is not None, "pads unevenly")
    return {"kernel": kernel, "stride": _square(step, "stride"), "padding": padding}


def _square(step: Any, attribute: str) -> int:
    value = getattr(step, attribute)
    sides = set(value) if isinstance(value, tuple | list) else {value}
    _require(len(sides) == 1 and None not in sides, f"has a {attribute} that is not square")
    return int(sides.pop())


def _weights(step: Any) -> dict[str, Tensor]:
    weight = step.weight.detach().cpu().float().clone()
    bias = (
        torch.zeros(len(weight)) if step.bias is None else step.bias.detach().cpu().float().clone()
    )
    return {"weight": weight, "bias": bias}


def _folded(conv: dict[str, Tensor], norm: Any) -> dict[str, Tensor]:
    _require(getattr(norm, "running_mean", None) is not None, "keeps no running statistics")
    state = {key: value.cpu().float() for key, value in norm.state_dict().items()}
    factor = state.get("weight", 1) * (state["running_var"] + norm.eps).rsqrt()
    return {
        "weight": conv["weight"] * factor.view(-1, 1, 1, 1),
        "bias": (conv["bias"] - state["running_mean"]) * factor + state.get("bias", 0),
    }


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise InputError(f"it {otherwise}.")
