"""A normalization's settings in words, and its formula with one cell's numbers."""

from markupsafe import Markup
from torch import Tensor

from nin_viz.norms.kinds import KINDS, Norm, parameter_values
from nin_viz.norms.lrn import LRN, Divisive
from nin_viz.render.markup import joined, tag
from nin_viz.render.numbers import number
from nin_viz.scene import Cell

_MOST_TERMS = 7


def settings_text(norm: Norm) -> str:
    values = parameter_values(norm)
    return ", ".join(
        f"{each.symbol} = {number(values[each.name], 6)}"
        if each.symbol
        else f"{each.name.replace('_', ' ')}: {'yes' if values[each.name] else 'no'}"
        for each in KINDS[norm.kind].parameters
    )


def general_formula(norm: Norm) -> Markup:
    if isinstance(norm, Divisive):
        return joined(("after = before / (k + α Σ before²)", tag("sup", "β")))
    return joined("after = γ (before − mean) / spread")


def values_in_window(norm: Divisive, maps: Tensor, cell: Cell) -> Tensor:
    """The values whose squares are summed for one cell."""
    channel, row, column = cell
    channels = norm.pooled_channels(channel, len(maps))
    reach = int(norm.pooled_patch[0]) // 2
    rows, columns = (slice(max(0, at - reach), at + reach + 1) for at in (row, column))
    return maps[channels.start : channels.stop, rows, columns].flatten().double()


def worked_formula(
    norm: Norm, before: Tensor, cell: Cell, after: float, rescaling: float
) -> list[Markup]:
    """Its lines. `after` is the run's own value, which includes the `rescaling`."""
    value = float(before[cell])
    if isinstance(norm, Divisive):
        lines = _divisive(norm, value, values_in_window(norm, before, cell))
    else:
        statistics = norm.statistics(before[None].double())
        mean, spread = (float(each.expand(1, *before.shape)[0][cell]) for each in statistics)
        lines = [joined(f"= {_n(norm.scale)} × ({_n(value)} − {_n(mean)}) / {_n(spread)}")]
    result = tag("strong", _n(after))
    if rescaling in (0, 1):
        return [*lines, joined(("= ", result))]
    kept = f"= {_n(after / rescaling)}, × {_n(rescaling)} to keep the strength = "
    return [*lines, joined((kept, result))]


def _divisive(norm: Divisive, value: float, window: Tensor) -> list[Markup]:
    total = float(window.square().sum())
    base = norm.k + norm.alpha * total
    terms = " + ".join(
        f"{_n(each)}²" if each >= 0 else f"({_n(each)})²" for each in window.tolist()
    )
    if len(window) > _MOST_TERMS:
        terms = f"the squares of {len(window)} {'channels' if isinstance(norm, LRN) else 'cells'}"
    power = tag("sup", _n(norm.beta))
    return [
        tag("small", f"Σ = {terms} = {_n(total)}"),
        joined((f"after = {_n(value)} / ({_n(norm.k)} + {_n(norm.alpha)} × {_n(total)})", power)),
        joined((f"= {_n(value)} / {_n(base)}", power, f" = {_n(value)} / {_n(base**norm.beta)}")),
    ]


def _n(value: float) -> str:
    return number(value, 4)
