"""What a live module computes, step by step, whether it uses modules or functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

_KINDS = {
    "conv2d": "conv",
    "linear": "dense",
    "relu": "relu",
    "relu_": "relu",
    "max_pool2d": "max-pool",
    "avg_pool2d": "average-pool",
    "adaptive_avg_pool2d": "global-average",
    "local_response_norm": "normalize",
}


@dataclass(frozen=True)
class Step:
    kind: str  # as our layers name theirs
    name: str
    output: Tensor  # (C, H, W)


class _Recorder(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self.steps: list[Step] = []
        self.inside: list[str] = []

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        name = getattr(func, "__name__", "")
        if name not in _KINDS or not args:
            return func(*args, **(kwargs or {}))
        self.notice(args[0])
        result = func(*args, **(kwargs or {}))
        self._add(_KINDS[name], self.inside[-1] or name, result)
        return result

    def notice(self, value: Tensor) -> None:
        """Hand-written code, most often LRN, shows only as a change between two known steps."""
        last = self.steps[-1].output if self.steps else None
        if last is not None and not (
            last.numel() == value.numel() and torch.equal(last.flatten(), value.flatten())
        ):
            self._add("normalize", f"code after {self.steps[-1].name}", value)

    def _add(self, kind: str, name: str, batch: Tensor) -> None:
        maps = batch[0] if batch.ndim == 4 else batch.reshape(-1, 1, 1)
        # Copied, because an in-place ReLU may follow.
        self.steps.append(Step(kind, name, maps.detach().clone()))


def trace(module: nn.Module, batch: Tensor) -> tuple[list[Step], str]:
    """Its steps in evaluation mode, and the error that ended them, if any.

    The module is left as it was.
    """
    recorder = _Recorder()
    modes = {part: part.training for part in module.modules()}

    def leave(*_: object) -> None:
        recorder.inside.pop()

    hooks = []
    for name, part in module.named_modules():
        hooks.append(
            part.register_forward_pre_hook(lambda *_, name=name: recorder.inside.append(name))
        )
        hooks.append(part.register_forward_hook(leave))
    try:
        with torch.no_grad(), recorder:
            output = module.eval()(batch)
        if isinstance(output, Tensor):
            recorder.notice(output)
    except RuntimeError as error:
        # A slip in the shapes often crashes a later layer, and the steps so far still show it.
        return recorder.steps, str(error)
    finally:
        for hook in hooks:
            hook.remove()
        for part, training in modes.items():
            part.training = training
    return recorder.steps, ""
