"""The photo as a canvas, with whatever is laid over it."""

from weakref import WeakKeyDictionary

from markupsafe import Markup
from torch import Tensor

from nin_viz.images.decode import Photo
from nin_viz.images.inputs import Box
from nin_viz.live.views.base import Drawing
from nin_viz.render import overlays
from nin_viz.render.colours import Scale
from nin_viz.render.markup import tag

_PREVIEWS: WeakKeyDictionary[Photo, bytes] = WeakKeyDictionary()


def photo_canvas(drawing: Drawing, label: str, **layers: object) -> Markup:
    photo = drawing.stage.photo
    if photo not in _PREVIEWS:
        _PREVIEWS[photo] = overlays.preview_jpeg(photo)
    height, width = photo.pixels.shape[:2]
    paint = {
        "painter": "photo",
        "photo": drawing.pictures.jpeg(_PREVIEWS[photo]),
        "crop": drawing.stage.as_trained.seen.crop,
    }
    return tag(
        "canvas.photo",
        role="img",
        aria_label=label,
        style=f"--shape:{width / height:.4f}",
        data_paint=paint | layers,
    )


def overlay(drawing: Drawing, values: Tensor, extent: Box, scale: Scale) -> dict[str, object]:
    height, width = drawing.stage.as_trained.seen.pixels.shape[:2]
    # The browser's own smoothing covers the last factor of two.
    pixels = overlays.spread(values, extent, (height // 2, width // 2))
    picture = drawing.pictures.indexed(scale.indices(pixels), scale.palette)
    return {"picture": picture, "opacity": drawing.stage.scene.opacity, "smooth": True}
