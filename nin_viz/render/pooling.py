"""A diagram of the cells that a normalization pools."""

from markupsafe import Markup

from nin_viz.norms.batch import BatchNorm
from nin_viz.norms.kinds import KINDS, Norm
from nin_viz.render.markup import tag

_CHANNELS = 11
_SIDE, _PITCH, _SMALLEST = 20, 24, 3


def pooling_diagram(norm: Norm, shape: tuple[int, ...]) -> Markup:
    """Adjacent maps of a layer of this (C, H, W), around a cell in the middle one."""
    count, height, width = shape
    shown = range(max(0, count // 2 - _CHANNELS // 2), count)[:_CHANNELS]
    own = shown[len(shown) // 2]
    pooled = norm.pooled_channels(own, count)
    rows, columns = (height, width) if isinstance(norm, BatchNorm) else norm.pooled_patch
    patch = [
        min(_SIDE, max(_SMALLEST, _SIDE * share)) for share in (columns / width, rows / height)
    ]
    shapes = []
    for place, channel in enumerate(shown):
        shapes.append(_centred("map", place, _SIDE, _SIDE))
        if channel in pooled:
            shapes.append(_centred("pooled", place, *patch))
        if channel == own:
            shapes.append(_centred("own", place, _SMALLEST, _SMALLEST))
        shapes.append(tag("text", str(channel), x=(place + 0.5) * _PITCH, y=_PITCH + 8))
    more = f" It pools {len(pooled)} channels." if len(pooled) > len(shown) else ""
    return tag(
        "div.pooling",
        tag("svg", shapes, viewBox=f"0 0 {_CHANNELS * _PITCH} {_PITCH + 10}", aria_hidden="true"),
        tag("p.quiet", KINDS[norm.kind].pools + more),
    )


def _centred(style: str, place: int, width: float, height: float) -> Markup:
    x, y = (place + 0.5) * _PITCH - width / 2, (_PITCH - height) / 2
    return tag(
        f"rect.{style}", x=f"{x:.1f}", y=f"{y:.1f}", width=f"{width:.1f}", height=f"{height:.1f}"
    )
