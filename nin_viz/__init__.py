"""See what Local Response Normalization and Network in Network do to a photo."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nin_viz.errors import InputError as InputError
    from nin_viz.images.decode import load_image as load_image
    from nin_viz.models.catalogue import load_model as load_model
    from nin_viz.norms.lrn import LRN as LRN

# Imported on first use, so that `nin-viz --help` does not wait for torch.
_MODULES = {
    "InputError": "errors",
    "LRN": "norms.lrn",
    "load_image": "images.decode",
    "load_model": "models.catalogue",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
