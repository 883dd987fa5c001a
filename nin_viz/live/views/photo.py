"""The photo as a canvas, with whatever is laid over it."""

from typing import Literal
from weakref import WeakKeyDictionary

from markupsafe import Markup
from PIL import Image
from torch import Tensor

from nin_viz.analysis.runs import per_run
from nin_viz.images.decode import Photo
from nin_viz.images.edits import UNEDITED
from nin_viz.images.inputs import Box
from nin_viz.live.views.base import Drawing, View
from nin_viz.models.run import Run
from nin_viz.render import overlays, stills
from nin_viz.render.colours import Scale
from nin_viz.render.markup import tag

_PREVIEW_SIDE = 720
_PREVIEWS: WeakKeyDictionary[Photo, bytes] = WeakKeyDictionary()


class EditedPhoto(View):
    kind: Literal["photo"] = "photo"
    stream = "maps"

    def draw(self, drawing: Drawing) -> Markup:
        return photo_canvas(drawing, "The photo as the network gets it")


def photo_canvas(drawing: Drawing, label: str, **layers: object) -> Markup:
    photo = drawing.stage.photo
    if photo not in _PREVIEWS:
        image = Image.fromarray(photo.pixels)
        image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
        _PREVIEWS[photo] = stills.file_bytes(image, "JPEG")
    height, width = photo.pixels.shape[:2]
    paint = {
        "painter": "photo",
        "photo": drawing.pictures.jpeg(_PREVIEWS[photo]),
        "crop": drawing.stage.as_trained.seen.crop,
    }
    if drawing.stage.scene.edits != UNEDITED:
        paint["edited"] = drawing.pictures.jpeg(_input_jpeg(drawing.stage.as_trained))
    return tag(
        "canvas.photo",
        role="img",
        aria_label=label,
        style=f"--shape:{width / height:.4f}",
        data_paint=paint | layers,
    )


@per_run
def _input_jpeg(run: Run) -> bytes:
    return stills.file_bytes(Image.fromarray(run.seen.pixels), "JPEG")


def overlay(drawing: Drawing, values: Tensor, extent: Box, scale: Scale) -> dict[str, object]:
    height, width = drawing.stage.as_trained.seen.pixels.shape[:2]
    # The browser's own smoothing covers the last factor of two.
    pixels = overlays.spread(values, extent, (height // 2, width // 2))
    picture = drawing.pictures.indexed(scale.indices(pixels), scale.palette)
    return {"picture": picture, "opacity": drawing.stage.scene.opacity, "smooth": True}
