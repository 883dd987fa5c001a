"""The photo as a canvas, with whatever is laid over it."""

from typing import Literal
from weakref import WeakKeyDictionary

from markupsafe import Markup
from PIL import Image

from nin_viz.analysis.runs import per_run
from nin_viz.images.decode import Photo
from nin_viz.images.edits import UNEDITED
from nin_viz.live.views.base import Drawing, View
from nin_viz.models.run import Run
from nin_viz.render import stills
from nin_viz.render.markup import tag
from nin_viz.render.overlays import Overlay

_PREVIEW_SIDE, _OVERLAY_SIDE = 720, 256
_PREVIEWS: WeakKeyDictionary[Photo, dict[str, bytes]] = WeakKeyDictionary()


class EditedPhoto(View):
    kind: Literal["photo"] = "photo"
    stream = "maps"

    def draw(self, drawing: Drawing) -> Markup:
        return photo_canvas(drawing, "The photo as the network gets it")


def photo_canvas(
    drawing: Drawing, label: str, overlay: Overlay | None = None, points: str = "", **marks: object
) -> Markup:
    """A click or a drag on it sets the scene's field named by `points`."""
    stage = drawing.stage
    height, width = stage.photo.pixels.shape[:2]
    mode = "L" if overlay and overlay.greys_photo else "RGB"
    paint = {
        "painter": "photo",
        "photo": drawing.pictures.jpeg(_preview(stage.photo, mode)),
        "crop": stage.as_trained.seen.crop,
        "points": points,
    }
    if stage.scene.edits != UNEDITED:
        paint["edited"] = drawing.pictures.jpeg(_input_jpeg(stage.as_trained, mode))
    if overlay:
        paint["overlay"] = _layer(drawing, overlay)
    return tag(
        "canvas.photo",
        role="img",
        tabindex=0 if points else None,
        aria_label=label,
        style=f"--shape:{width / height:.4f}",
        data_paint=paint | marks,
        data_points=points or None,
    )


def _layer(drawing: Drawing, overlay: Overlay) -> dict[str, object]:
    height, width = drawing.stage.as_trained.seen.pixels.shape[:2]
    # Where there are no sharp edges, the browser's own smoothing covers the last factor of two.
    side = _OVERLAY_SIDE // 2 if overlay.smooth and not overlay.threshold else _OVERLAY_SIDE
    zoom = side / (height * width) ** 0.5
    indices = overlay.indices((max(1, round(height * zoom)), max(1, round(width * zoom))))
    picture = drawing.pictures.indexed(indices, overlay.scale.palette)
    return {"picture": picture, "opacity": overlay.opacity, "smooth": overlay.smooth}


def _preview(photo: Photo, mode: str) -> bytes:
    made = _PREVIEWS.setdefault(photo, {})
    if mode not in made:
        image = Image.fromarray(photo.pixels)
        image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
        made[mode] = stills.file_bytes(image.convert(mode), "JPEG")
    return made[mode]


@per_run
def _input_jpeg(run: Run, mode: str) -> bytes:
    return stills.file_bytes(Image.fromarray(run.seen.pixels).convert(mode), "JPEG")
