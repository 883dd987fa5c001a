"""A small perceptron's units and strongest connections, as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from nin_viz.render.markup import tag
from nin_viz.render.numbers import number

_WIDTH, _HEIGHT, _TOP = 560, 264, 42
_NODE_WIDTH, _NODE_HEIGHT = 128, 26


@dataclass(frozen=True)
class Column:
    title: str
    detail: str
    units: Sequence[int]
    values: Sequence[float]
    # For each unit, what each of the previous column's units adds to it.
    terms: Sequence[Sequence[float]] = ()


def perceptron_diagram(columns: Sequence[Column]) -> Markup:
    shapes = []
    for place, column in enumerate(columns):
        x = place * (_WIDTH - _NODE_WIDTH) / (len(columns) - 1)
        if column.terms:
            shapes += _connections(
                column, x - (_WIDTH - _NODE_WIDTH) / (len(columns) - 1) + _NODE_WIDTH, x
            )
        middle = x + _NODE_WIDTH / 2
        shapes += [
            tag("text.title", column.title, x=middle, y=14),
            tag("text", column.detail, x=middle, y=32),
        ]
        for row, (unit, value) in enumerate(zip(column.units, column.values, strict=True)):
            y = _height_of(row, len(column.units))
            box = {
                "x": x + 1,
                "y": y - _NODE_HEIGHT / 2,
                "width": _NODE_WIDTH - 2,
                "height": _NODE_HEIGHT,
            }
            label = f"#{unit} → ", tag("tspan", number(value))
            shapes += [tag("rect", rx=6, **box), tag("text", label, x=middle, y=y + 4.5)]
    return tag(
        "svg.perceptron",
        shapes,
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label="The block's strongest units at this position, and what each adds to the next",
    )


def _connections(column: Column, start: float, stop: float) -> list[Markup]:
    largest = max(abs(term) for terms in column.terms for term in terms) or 1.0
    return [
        tag(
            "line.adds" if term > 0 else "line.subtracts",
            x1=start,
            y1=_height_of(source, len(terms)),
            x2=stop,
            y2=_height_of(row, len(column.terms)),
            stroke_width=f"{6 * abs(term) / largest:.2f}",
        )
        for row, terms in enumerate(column.terms)
        for source, term in enumerate(terms)
    ]


def _height_of(row: int, count: int) -> float:
    return round(_TOP + (row + 0.5) * (_HEIGHT - _TOP) / count, 1)
