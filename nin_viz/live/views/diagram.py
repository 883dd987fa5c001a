"""The network as a chain of clickable layers, with this photo's maps flowing through it."""

import math
from typing import Literal

from markupsafe import Markup
from torch import Tensor
from torch.nn import functional

from nin_viz.analysis.feature_maps import high_value
from nin_viz.analysis.runs import per_run
from nin_viz.live.views.base import Drawing, View
from nin_viz.live.views.photo import photo_canvas
from nin_viz.models.geometry import Grid, grids, parameter_count
from nin_viz.models.layers import Layer, Normalize, ReLU, Windowed
from nin_viz.models.run import Run
from nin_viz.norms.kinds import KINDS
from nin_viz.render.colours import maps_scale
from nin_viz.render.markup import tag


class Diagram(View):
    kind: Literal["diagram"] = "diagram"
    stream = "classes"

    def draw(self, drawing: Drawing) -> Markup:
        layers = drawing.stage.scene.card.layers
        height, width = drawing.stage.original.seen.pixels.shape[:2]
        placed = grids(drawing.stage.scene.card)
        photo = photo_canvas(drawing, "The photo")
        nodes = [
            tag("div.node", tag("strong", "input"), photo, tag("small", f"3 × {height}×{width}"))
        ]
        for layer, following in zip(layers, (*layers[1:], None), strict=True):
            if not isinstance(layer, ReLU):
                nodes.append(
                    _node(
                        drawing, layer, following if isinstance(following, ReLU) else layer, placed
                    )
                )
        return tag("div.diagram", nodes)


def _node(drawing: Drawing, layer: Layer, last: Layer, placed: dict[str, Grid]) -> Markup:
    """A layer together with the ReLU after it, which is then `last`."""
    stage = drawing.stage
    run, scene = stage.run(), stage.scene
    maps = run.activations[last.name]
    channel, end = _thumbnail_choice(stage.original, last.name)
    scale = maps_scale(end, bool(maps.amin() < 0))
    picture = drawing.pictures.indexed(scale.indices(_thumbnail(maps, channel)), scale.palette)
    grid, weights = placed.get(last.name), parameter_count(layer)
    count, rows, columns = maps.shape
    over = "over " * run.pools_positions_up_to(last.name)
    return tag(
        f"button.node.{layer.kind}",
        tag("strong", layer.name),
        tag("canvas", aria_hidden="true", data_paint={"painter": "thumbnail", "picture": picture}),
        tag("small", _operation(run, layer) + (", ReLU" if last is not layer else "")),
        tag("small", f"{count} × {rows}×{columns}"),
        tag("small", f"{weights:,} params" if weights else "no params"),
        tag("small", f"sees {over}{grid.field} px" if grid else "sees everything"),
        aria_pressed=str(scene.shown_layer in (layer.name, last.name)).lower(),
        data_set={"layer": last.name},
    )


def _operation(run: Run, layer: Layer) -> str:
    if isinstance(layer, Windowed):
        stride = f" /{layer.stride}" if layer.stride > 1 else ""
        pool = {"max-pool": "max ", "average-pool": "mean "}.get(layer.kind, "")
        return f"{pool}{layer.kernel}×{layer.kernel}{stride}"
    if isinstance(layer, Normalize):
        return KINDS[run.norm_at(layer.name).kind].title + ", inserted" * layer.inserted
    return {"dense": "dense", "residual": "residual block"}.get(layer.kind, "mean of each map")


def _thumbnail(maps: Tensor, channel: int) -> Tensor:
    """One channel, or all units in rows where there are no positions."""
    if maps[0].numel() > 1:
        return maps[channel]
    side = math.ceil(len(maps) ** 0.5)
    return functional.pad(maps.flatten(), (0, -len(maps) % side)).view(-1, side)


@per_run
def _thumbnail_choice(run: Run, layer: str) -> tuple[int, float]:
    maps = run.activations[layer]
    channel = int(maps.mean((1, 2)).argmax())
    return channel, high_value(_thumbnail(maps, channel))
