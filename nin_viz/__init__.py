"""See what Local Response Normalization and Network in Network do to a photo."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nin_viz.analysis.porting.diff import diff as diff
    from nin_viz.errors import InputError as InputError
    from nin_viz.images.decode import load_image as load_image
    from nin_viz.images.edits import Edits as Edits
    from nin_viz.images.samples import load_sample as load_sample
    from nin_viz.models.catalogue import load_model as load_model
    from nin_viz.models.folders import save_model as save_model
    from nin_viz.models.importers.files import import_model as import_model
    from nin_viz.norms.batch import BatchNorm as BatchNorm
    from nin_viz.norms.group import GroupNorm as GroupNorm
    from nin_viz.norms.local_context import LocalContextNorm as LocalContextNorm
    from nin_viz.norms.local_contrast import LocalContrastNorm as LocalContrastNorm
    from nin_viz.norms.lrn import LRN as LRN
    from nin_viz.norms.within_channel import WithinChannelLRN as WithinChannelLRN
    from nin_viz.render.notebook import show_heatmaps as show_heatmaps
    from nin_viz.render.notebook import show_maps as show_maps

# Imported on first use, so that `nin-viz --help` does not wait for torch.
_MODULES = {
    "InputError": "errors",
    "LRN": "norms.lrn",
    "load_image": "images.decode",
    "load_model": "models.catalogue",
    "diff": "analysis.porting.diff",
    "import_model": "models.importers.files",
    "save_model": "models.folders",
    "Edits": "images.edits",
    "load_sample": "images.samples",
    "BatchNorm": "norms.batch",
    "GroupNorm": "norms.group",
    "LocalContextNorm": "norms.local_context",
    "LocalContrastNorm": "norms.local_contrast",
    "WithinChannelLRN": "norms.within_channel",
    "show_heatmaps": "render.notebook",
    "show_maps": "render.notebook",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
