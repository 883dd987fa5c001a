"""Small SVG charts that are redrawn on every frame of a drag."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from nin_viz.render.markup import Content, tag
from nin_viz.render.numbers import number


@dataclass(frozen=True)
class Axes:
    """Data coordinates over a unit square that the page stretches, with its ticks as text."""

    x: tuple[float, float]
    y: tuple[float, float]

    def line(self, style: str, xs: Iterable[float], ys: Iterable[float]) -> Markup:
        return tag(f"polyline.{style}", points=" ".join(map(self._point, xs, ys, strict=True)))

    def bars(self, style: str, values: Sequence[float], width: float) -> Markup:
        """One at each whole number from 0."""
        outline = [
            self._point(index + side * width / 2, height)
            for index, value in enumerate(values)
            if value
            for side, height in ((-1, 0), (-1, value), (1, value), (1, 0))
        ]
        return tag(f"polygon.{style}", points=" ".join(outline))

    def band(self, style: str, start: float, stop: float) -> Markup:
        corners = map(
            self._point, (start, start, stop, stop), (*self.y, *self.y[::-1]), strict=True
        )
        return tag(f"polygon.{style}", points=" ".join(corners))

    def dot(self, x: float, y: float) -> Markup:
        return self.line("dot", (x, x), (y, y))

    def chart(self, label: str, across: tuple[float, str, float], *shapes: Content) -> Markup:
        """`across` is written under it: the first value, the title and the last value."""
        left, x_title, right = number(across[0]), across[1], number(across[2])
        return tag(
            "div.plot",
            tag("div.y", (tag("span", number(end)) for end in self.y[::-1])),
            tag(
                "svg",
                shapes,
                viewBox="0 0 1000 1000",
                preserveAspectRatio="none",
                role="img",
                aria_label=label,
            ),
            tag("div.x", tag("span", left), tag("span", x_title), tag("span", right)),
        )

    def _point(self, x: float, y: float) -> str:
        across = (x - self.x[0]) / (self.x[1] - self.x[0])
        down = (self.y[1] - y) / (self.y[1] - self.y[0])
        return f"{1000 * across:.1f},{1000 * min(max(down, -9), 9):.0f}"


def key(*entries: tuple[str, str]) -> Markup:
    """A legend, from each entry's style and text."""
    return tag("div.key", (tag("span", tag(f"i.{style}"), text) for style, text in entries))
