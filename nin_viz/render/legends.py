"""Colour bars for the page."""

from markupsafe import Markup

from nin_viz.render.colours import ABOVE, LEVELS, Scale
from nin_viz.render.markup import tag
from nin_viz.render.numbers import number, percent

_STOPS = 13


def colour_bar(scale: Scale, clipped: float) -> Markup:
    """The page's CSS lays it upright or flat. The caps show the colours of clipped values."""
    palette = scale.palette
    stops = (palette.css(1 + i * (LEVELS - 1) // (_STOPS - 1)) for i in range(_STOPS))
    ticks = (scale.start, (scale.start + scale.end) / 2, scale.end)
    caps = [0, ABOVE] if palette.signed else [ABOVE]
    return tag(
        "div.colour-bar",
        tag(
            "div.ramp",
            tag("i.gradient", style=f"--stops:{','.join(stops)}"),
            tag("div.ticks", (tag("span", number(tick)) for tick in ticks)),
        ),
        tag(
            "div.clipped",
            (tag("i", style=f"background:{palette.css(index)}") for index in caps),
            tag("span", percent(clipped)),
            tag("span", "clipped"),
        ),
    )
