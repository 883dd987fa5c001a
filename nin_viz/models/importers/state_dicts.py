"""Bare weights, for an architecture that we know. No code in the file is ever run."""

import pickle
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torchvision.models import get_model

from nin_viz.errors import InputError
from nin_viz.models import architectures
from nin_viz.models.importers.draft import Draft, Link
from nin_viz.models.importers.modules import read_module

_OURS = {"nin-imagenet": architectures.nin, "alexnet-imagenet": architectures.alexnet}
_TORCHVISION = ("alexnet", "vgg11", "vgg13", "vgg16", "vgg19", "resnet18", "resnet34")
ARCHITECTURES = (*_TORCHVISION, *_OURS)
_USUAL_SIZE = 224


def read_state_dict(path: Path, architecture: str | None) -> Draft:
    weights = _tensors(path)
    fitting = [name for name in ARCHITECTURES if _fitted(name, weights)]
    if architecture not in fitting:
        verdict = (
            f"Its names and shapes fit: {', '.join(fitting)}."
            if fitting
            else f"They fit none of: {', '.join(ARCHITECTURES)}."
        )
        problem = (
            f"are not those of {architecture}" if architecture else "do not say their architecture"
        )
        raise InputError(f"The weights in {path.name} {problem}. {verdict}")
    classes = _fitted(architecture, weights)
    if architecture in _OURS:
        parts = ("weight", "bias")
        links = (
            Link(each, {p: weights[key] for p in parts if (key := f"{each.name}.{p}") in weights})
            for each in _OURS[architecture](classes)
        )
        return Draft(tuple(links), _USUAL_SIZE)
    module = _empty(architecture, classes)
    module.load_state_dict(weights, strict=False, assign=True)
    return Draft(read_module(module, _USUAL_SIZE).links, _USUAL_SIZE)


def _tensors(path: Path) -> dict[str, Tensor]:
    try:
        is_safe = path.suffix.lower() == ".safetensors"
        stored = load_file(path) if is_safe else torch.load(path, "cpu", weights_only=True)
    except pickle.UnpicklingError:
        raise InputError(
            f"{path.name} is damaged, or holds pickled code, which is never run. "
            "Save the model's state_dict() instead."
        ) from None
    except Exception as error:  # each format has its own exceptions for a bad file
        raise InputError(f"{path.name} is cut short or damaged.") from error
    if isinstance(stored, Mapping):
        stored = stored.get("state_dict", stored)
    if not isinstance(stored, Mapping) or not all(isinstance(w, Tensor) for w in stored.values()):
        raise InputError(f"{path.name} does not hold a state dict: names with their tensors.")
    # DataParallel adds the prefix.
    return {
        str(key).removeprefix("module."): w for key, w in stored.items() if w.is_floating_point()
    }


def _empty(architecture: str, classes: int) -> nn.Module:
    with torch.device("meta"):
        if architecture in _OURS:
            return nn.ModuleDict({each.name: each.build() for each in _OURS[architecture](classes)})
        options = {"init_weights": False} if architecture.startswith("vgg") else {}
        module: nn.Module = get_model(architecture, num_classes=classes, **options)
        return module


def _fitted(architecture: str, weights: Mapping[str, Tensor]) -> int:
    """The number of classes if the names and shapes are the architecture's, or else 0."""

    def shapes(classes: int) -> dict[str, torch.Size]:
        state = _empty(architecture, classes).state_dict()
        return {key: w.shape for key, w in state.items() if w.is_floating_point()}

    expected = shapes(1)
    if expected.keys() != weights.keys() or not (classes := weights[[*expected][-1]].numel()):
        return 0
    return classes if shapes(classes) == {key: w.shape for key, w in weights.items()} else 0
